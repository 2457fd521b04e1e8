// The page's sample: balloons over a lake at sunrise, for highlights, shadows, strong colours and fine detail.

function sample() {
  const needed = Math.min($("view").clientWidth, ($("view").clientHeight * 16) / 9) * devicePixelRatio;
  const width = [160, 320, 640, 1280].find((each) => each >= needed) ?? 1920;
  const scale = width / 1600; // it is drawn in units of which 1600 by 900 fill the picture
  const [SHORE, SUN] = [600, 1090];
  const layer = () => {
    // This hint has paths drawn by the CPU, which is quicker than a GPU that is itself emulated.
    const options = { willReadFrequently: device.adapterInfo?.isFallbackAdapter };
    const pen = element("canvas", { width, height: (width * 9) / 16 }).getContext("2d", options);
    pen.scale(scale, scale);
    return pen;
  };
  const [land, above, pen] = [layer(), layer(), layer()];
  const noise = (n) => Math.abs(Math.sin(n * 12.9898) * 43758.5453) % 1;
  const shaded = (gradient, ...colors) => {
    colors.forEach((color, index) => gradient.addColorStop(index / (colors.length - 1), color));
    return gradient;
  };
  const downward = (top, bottom, ...colors) => shaded(pen.createLinearGradient(0, top, 0, bottom), ...colors);
  const fill = (on, style, path) => Object.assign(on, { fillStyle: style }).fill(new Path2D(path));
  const glow = (on, x, y, wide, tall, ...colors) => {
    on.save();
    on.transform(wide, 0, 0, tall, x, y);
    fill(on, shaded(on.createRadialGradient(0, 0, 0, 0, 0, 1), ...colors), "M-1-1H1V1H-1z");
    on.restore();
  };
  const pine = (x, y, tall) =>
    Array.from({ length: 9 }, (_, tier) => {
      const half = tall * (0.03 + 0.019 * tier) * (0.8 + 0.4 * noise(x + tier));
      return `M${x} ${y - tall * (1 - tier / 11)}l${half} ${tall / 5}l${-half} ${-tall / 40}l${-half} ${tall / 40}z`;
    }).join("") + `M${x} ${y - tall / 2}l${tall / 60} ${tall / 2}h${-tall / 30}z`;

  fill(land, downward(0, SHORE, "#1c4a8c", "#4f86bd", "#b5b4c4", "#ffc48c", "#ff9550"), "M0 0H1600V900H0z");
  glow(land, SUN, 370, 620, 380, "#ffe2a8e0", "#ffc07a50", "#ffb06000");
  for (let n = 1; n < 90; n++) {
    const [bank, color] = [n % 6, n % 3 ? "#ffe0c8" : "#8d7ca0"];
    const [x, y] = [bank * 300 - 100 + 420 * noise(n), 50 + 230 * noise(bank + 7) + 50 * noise(n + 0.3)];
    glow(land, x, y, 70 + 130 * noise(n + 0.6), 5 + 12 * noise(n + 0.9), `${color}70`, `${color}38`, `${color}00`);
  }
  glow(land, SUN, 370, 130, 130, "#fff", "#fffdf0", "#ffeab070", "#ffe0a020", "#ffe0a000");
  [
    ["#8d83ad", "#f5b592"],
    ["#5d6094", "#cf9a94"],
    ["#33466e", "#80799a"],
    ["#16323f", "#2b4c55"],
  ].forEach((colors, n) => {
    const ridge = (x) => {
      const waves = [1, 2.3, 4.9, 11, 23, 47].map(
        (rate) => Math.abs(Math.sin((x * rate) / 420 + n * 2.1 + rate)) / rate,
      );
      return 470 + 42 * n - (1.5 - waves.reduce((a, b) => a + b)) * (60 + Math.abs(x - SUN) / 5) * (1 - n / 4.5);
    };
    const outline = Array.from({ length: 401 }, (_, step) => `L${4 * step} ${ridge(4 * step)}`).join("");
    fill(land, downward(300 + 65 * n, SHORE, ...colors), `M0 900${outline}V900z`);
  });
  for (let n = 1; n < 260; n++) {
    const x = 1600 * noise(n);
    fill(
      land,
      ["#10282a", "#1c3d30", "#35522c"][n % 3],
      pine(x, SHORE + 3, (16 + Math.abs(x - 950) / 14) * (0.5 + noise(n + 0.5))),
    );
  }
  const bank = `M0 770Q210 770 470 900H0z${pine(50, 800, 520)}${pine(165, 815, 360)}${pine(255, 840, 220)}`;

  const balloon = (x, y, size, turn, colors) => {
    const edge = (a, b) => `M${a * 0.2} 1.3C${a * 0.5} .85 ${a} .5 ${a} 0C${a} -.6 ${a * 0.55} -1 0 -1
      C${b * 0.55} -1 ${b} -.6 ${b} 0C${b} .5 ${b * 0.5} .85 ${b * 0.2} 1.3z`;
    const across = (gore) => Math.sin(clamp((gore + turn) / 4, -2, 2) * (Math.PI / 4));
    above.save();
    above.transform(size, 0, 0, size, x, y);
    for (let gore = -10; gore < 10; gore++) fill(above, colors.at(gore % colors.length), edge(across(gore), 1));
    fill(
      above,
      shaded(above.createRadialGradient(0.55, -0.3, 0, 0.3, -0.1, 1.55), "#fff3d070", "#40203010", "#0c1038b8"),
      edge(-1, 1),
    );
    fill(above, "#2a1c18", "M-.2 1.3h.015l.1.25h-.015zM.2 1.3h-.015l-.1.25h.015z");
    fill(above, "#6b4226", "M-.11 1.53h.22l-.02.17h-.18z");
    fill(above, "#fff0b0", "M0 1.27q.07.16 0 .2q-.07-.04 0-.2");
    above.restore();
  };

  // Every movement repeats with the loop, and is smaller in a short one.
  const paint = (moment, seconds) => {
    const period = seconds / Math.ceil(seconds / 12);
    const swing = (phase, rate = 1) => Math.sin((2 * Math.PI * rate * moment) / period + phase);
    const drift = (phase) => (swing(phase) * period) / 10;
    const ripple = (phase) => swing(phase, Math.ceil(period / 2.5));
    above.drawImage(land.canvas, 0, 0, 1600, 900);
    balloon(900 + 14 * drift(4), 265 + 8 * drift(2), 26, drift(0), ["#1f9d55", "#f4f0dc"]);
    balloon(1340 + 30 * drift(2), 190 + 16 * drift(3), 62, drift(1), ["#0e8fb0", "#f7f3e6", "#1d4fa3", "#f7f3e6"]);
    balloon(580 + 60 * drift(0), 235 + 24 * drift(1.5), 135, 1.5 * drift(2), [
      "#d8232f",
      "#f47b20",
      "#fbc92b",
      "#f47b20",
    ]);
    pen.drawImage(above.canvas, 0, 0, 1600, 900);
    for (let depth = 0; depth < 300; depth += 1.5) {
      const shift = (0.5 + depth / 40) * (ripple(Math.sqrt(depth) * 6) + 0.6 * ripple(-depth * 0.37));
      const from = (SHORE - 3 - depth * 1.5) * scale;
      pen.drawImage(above.canvas, 0, from, width, 3 * scale, shift - 14, SHORE + depth, 1628, 1.5 + 1 / scale);
    }
    fill(pen, downward(SHORE, 900, "#17405a38", "#07243cb0"), `M0 ${SHORE}H1600V900H0z`);
    glow(pen, SUN, 752, 150, 135, "#fff2c8e8", "#ffcf8870", "#ffb87020", "#ffb87000");
    for (let n = 1; n < 110; n++) {
      const [depth, half] = [60 + 230 * noise(n), (4 + 20 * noise(n + 0.2)) * Math.max(0, ripple(n))];
      const x = SUN + (noise(n + 0.4) - noise(n + 0.7)) * (30 + depth / 2);
      fill(pen, "#ffeec8", `M${x - half} ${SHORE + depth}q${half} -3 ${2 * half} 0q${-half} 3 ${-2 * half} 0`);
    }
    fill(pen, "#071214", bank);
  };
  return { name: "Sample", image: pen.canvas, size: [width, pen.canvas.height], paint };
}
