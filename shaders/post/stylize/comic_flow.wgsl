// A newsprint comic: flat tones in Oklab, a 45° screen of dots that shades each toward the next darker, and ink lines.
#import post/stylize/ink
#import post/stylize/paint

const COMIC_SCREEN_PITCH = 9.0;  // the distance between dots, in pixels at 1080p
const COMIC_TONES = vec2f(0.3, 0.94);  // the Oklab lightness of the darkest tone and of the lightest
const COMIC_INK = vec3f(0.004);

fn comic_flow(color: vec3f, pixel: Pixel, params: ComicParams, abstracted: texture_2d<f32>, field: texture_2d<f32>) -> vec3f {
    var paint = paint_at(abstracted, pixel);
    paint.lab *= 1.035;  // which the dots take back
    let step = (COMIC_TONES.y - COMIC_TONES.x) / f32(params.levels - 1);
    let tone = paint_tone(paint, COMIC_TONES.x, COMIC_TONES.y, f32(params.levels), 0.01);

    // The dots grow as the picture gets darker than its tone.
    let place = place_of(pixel);
    let from_dot = length(fract(vec2f(place.x + place.y, place.x - place.y) * 0.7071 / COMIC_SCREEN_PITCH) - 0.5);
    let radius = 0.46 * sqrt(saturate(2.0 * (tone - paint.lab.x) / step));
    let pitch = scaled(pixel, COMIC_SCREEN_PITCH);
    let sharp = saturate(0.5 + (radius - from_dot) * pitch) * saturate(radius * pitch);
    // A screen of under four pixels would alias, and so becomes the tint that it averages to.
    let in_dot = mix(3.1416 * radius * radius, sharp, ramp(2.5, 4.0, pitch));
    // Pale colours are printed stronger, and a dot is a second layer of the same ink.
    let saturation = 1.05 + (0.4 + 1.2 * in_dot * params.dots) * saturate(1.0 - length(paint.lab.yz) / 0.15);
    let page = toned(paint.lab, tone * (1.0 - in_dot * params.dots * min(1.9 * step / tone, 1.0)), saturation);

    let lines = ink_at(field, pixel, params.thickness * vec2f(1.0, 0.7));
    return inked(page, COMIC_INK, saturate(params.ink * max(lines.outer, lines.inner)));
}
