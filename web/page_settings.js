// The page's side panel: the look's controls and parameters, the visitor's changes, and the timings. page.js follows it.

const edits = new Map(); // the visitor's values, oldest first, since the last to be set wins
let rows = [];

function edit(name, value) {
  edits.delete(name);
  if (value !== undefined) edits.set(name, value);
  applyEdits();
}

function applyEdits() {
  if (finish) {
    finish.reset();
    for (const [name, value] of edits) finish.set(name, value);
    for (const row of rows) row.showState();
  }
  const settings = [...edits].map(([name, value]) => `${name}=${Array.isArray(value) ? `[${value}]` : value}`);
  $("arguments").value = settings.map((setting) => `--set ${quoted(setting)}`).join(" ");
  $("changes").hidden = !edits.size;
  $("copy").textContent = "Copy";
  redraw();
}

/** Quotes an argument of a command. Double quotes suit Windows too, but a POSIX shell expands some signs in them. */
function quoted(text) {
  if (/^[\w./=+-]+$/.test(text)) return text;
  return /^[\w./=+,[\] -]+$/.test(text) ? `"${text}"` : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Splits a name such as "tape.head_switching" into its node and a label, "Head switching". */
function nodeAndLabel(name) {
  const dot = name.lastIndexOf(".");
  const words = name.slice(dot + 1).replace(/(?<=[^_])_(?=[^_])/g, " ");
  return [name.slice(0, dot), words.replace(/^./, (first) => first.toUpperCase())];
}

function buildSettings() {
  rows = Object.keys(finish.parameters).map(parameterRow);
  const nodes = Map.groupBy(rows, ({ node }) => node);
  const controls = (nodes.get(CONTROLS) ?? []).map(({ row }) => row);
  $("controls").replaceChildren(...controls);
  $("controls-section").hidden = !controls.length;

  const open = !nodes.delete(CONTROLS);
  const fold = (title, members, properties) =>
    element("details", properties, element("summary", {}, element("bdi", {}, title)), ...members);
  const folds = [...nodes].map(([node, members]) =>
    fold(
      node,
      members.map(({ row }) => row),
      { open },
    ),
  );
  // The look's author was warned of these. A visitor can do nothing about them, so they are folded away.
  const reasons = Map.groupBy(Object.keys(finish.fixed), (name) => finish.fixed[name]);
  const losses = (manifest.left_out ?? []).filter((loss) => !loss.includes(" is fixed in the export"));
  const others = [
    ...[...reasons].map(([reason, names]) => fixedRow(names.join(", "), reason)),
    ...losses.map((loss) => element("p", { className: "row doc" }, loss.replace(/^the /, "The "))),
  ];
  if (others.length) folds.push(fold("Fixed in this export", others, { className: "fixed" }));
  $("nodes").replaceChildren(...folds);
  Object.assign($("parameters"), { hidden: !folds.length, open });

  $("note").textContent = `This look is made for pictures in ${manifest.color_space}.`;
  $("note").hidden = !manifest.color_space;
  $("settings").hidden = false;
}

function fixedRow(label, reason) {
  const name = element("span", { className: "name" }, element("bdi", {}, label));
  const why = element("p", { className: "doc" }, "Cannot be changed here, as ", element("bdi", {}, reason), ".");
  return element("div", { className: "row fixed" }, name, why);
}

/** Returns a parameter's row, with functions that show whether it has been changed, and its value at present. */
function parameterRow(name, index) {
  const parameter = finish.parameters[name];
  const [node, label] = nodeAndLabel(name);
  const id = `field-${index}`;
  const { field, below = [], show } = (FIELDS[parameter.kind] ?? numberField)(parameter, label, (to) => edit(name, to));
  const unit = parameter.unit ? [element("bdi", { className: "unit" }, parameter.unit)] : [];
  const undo = element("button", { className: "icon undo", title: "Reset", ariaLabel: `Reset ${label}` }, "↺");
  const row = element(
    "div",
    { className: "row" },
    element("label", { className: "name", htmlFor: id }, element("bdi", {}, label)),
    undo,
    ...unit,
    ...(field ? [Object.assign(field, { id })] : []),
    ...below,
    element("p", { className: "doc", id: `${id}-doc`, dir: "auto" }, parameter.doc ?? ""),
  );
  row.dataset.name = name;
  const inputs = row.querySelectorAll("input, select");
  for (const input of inputs) input.setAttribute("aria-describedby", `${id}-doc`);
  undo.onclick = () => (edit(name, undefined), inputs[0].focus());

  const showState = () => {
    const atKeys = new Set(parameter.keys?.map(([moment]) => String(finish.get(name, moment))));
    row.classList.toggle("changed", edits.has(name));
    row.classList.toggle("keyed", atKeys.size > 1); // a control that drives it may have replaced its keyframes
  };
  let shown;
  const showValue = () => {
    const value = finish.get(name, time);
    if (String(value) !== shown) show(value);
    shown = String(value);
  };
  return { node, row, showState, showValue };
}

// Each kind of field returns the element that follows the label, those below it, and a function that shows a value.

function numberField({ kind, range = [-Infinity, Infinity], slider, unit = "", value }, label, set) {
  const [min, max] = slider ?? (range.every(Number.isFinite) ? range : [0, 1]);
  const step = kind === "int" ? 1 : 10 ** Math.floor(Math.log10((max - min || 1) / 100));
  const field = element("input", { type: "number", step: kind === "int" ? 1 : "any", ariaLabel: label });
  const track = element("input", { type: "range", min, max, step, ariaLabel: label });
  let isTyping = false;
  const show = (to) => {
    const short = Number(to.toPrecision(Math.abs(to) < 1000 ? 3 : 7));
    withShare(track, (to - min) / (max - min)).value = value = to;
    track.ariaValueText = `${short} ${unit}`.trim();
    if (!isTyping) field.value = short;
  };
  track.oninput = () => set(clamp(track.valueAsNumber, ...range));
  field.oninput = () => (isTyping = true);
  field.onblur = () => ((isTyping = false), show(value));
  field.onchange = () => {
    const typed = kind === "int" ? Math.round(field.valueAsNumber) : field.valueAsNumber;
    isTyping = false;
    if (Number.isFinite(typed)) set((value = clamp(typed, ...range)));
    show(value);
  };
  return { field, below: [track], show };
}

function vectorField(parameter, label, set, letters = "XYZ") {
  let { value } = parameter;
  const parts = value.map((each, index) =>
    numberField({ ...parameter, value: each }, `${label} ${letters[index]}`, (to) =>
      set((value = value.with(index, to))),
    ),
  );
  const cells = parts.flatMap(({ field, below }, index) => [element("span", {}, letters[index]), ...below, field]);
  const show = (to) => (value = [...to]).forEach((each, index) => parts[index].show(each));
  return { below: [element("div", { className: "parts" }, ...cells)], show };
}

function colorField(parameter, label, set) {
  // The sRGB transfer function, from IEC 61966-2-1. A parameter holds linear values, and the picker encoded ones.
  const encode = (v) => (v <= 0.0031308 ? 12.92 * v : 1.055 * v ** (1 / 2.4) - 0.055);
  const decode = (v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
  const hex = (v) =>
    Math.round(255 * encode(clamp(v, 0, 1)))
      .toString(16)
      .padStart(2, "0");
  const linear = (code) =>
    clamp(Number(decode(parseInt(code, 16) / 255).toPrecision(4)), ...(parameter.range ?? [0, 1]));
  const field = element("input", { type: "color", oninput: () => set(field.value.match(/\w\w/g).map(linear)) });
  const { below, show } = vectorField(parameter, label, set, "RGB");
  return { field, below, show: (to) => (show(to), (field.value = `#${to.map(hex).join("")}`)) };
}

function switchField(_parameter, _label, set) {
  const field = element("input", { type: "checkbox", onchange: () => set(field.checked) });
  return { field, show: (to) => (field.checked = to) };
}

function choiceField({ choices }, _label, set) {
  const options = choices.map((word) => element("option", {}, word));
  const field = element("select", { onchange: () => set(choices[field.selectedIndex]) }, ...options);
  return { field, show: (to) => (field.selectedIndex = choices.indexOf(to)) };
}

const FIELDS = { bool: switchField, choice: choiceField, color: colorField, vec2: vectorField, vector: vectorField };

function showTimings() {
  const passes = finish?.timings();
  if (!passes) return;
  const ms = (value) => `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)} ms`;
  const total = passes.reduce((sum, pass) => sum + pass.ms, 0);
  const line = (pass) =>
    element(
      "tr",
      {},
      withShare(element("td", { dir: "auto" }, pass.name), pass.ms / total),
      element("td", {}, ms(pass.ms)),
    );
  $("timings").hidden = false;
  if ($("total").textContent === ms(total)) return;
  $("total").textContent = ms(total);
  $("passes").replaceChildren(...passes.map(line));
}
