// The types of frameloom.js. WebGPU's own types come from TypeScript's DOM library, or from @webgpu/types.

/**
 * Loads a folder that `frameloom export` wrote, and builds its pipelines on a device. The default limits are enough.
 *
 * `folder` is its address, or a function that fetches one of its files by name, for a bundler or an archive.
 * The promise is rejected with a `FrameloomError` that names the cause if the export is missing, damaged or from a newer release.
 *
 * @example
 * const finish = await load(device, "./look/");
 * finish.set("tape.strength", 0.8);
 * finish.render({ source: video, target: context.getCurrentTexture(), time: video.currentTime });
 */
export function load(
  device: GPUDevice,
  folder: string | URL | ((name: string) => Response | Promise<Response>),
  options?: Options,
): Promise<Finish>;

/** What a bad export, value or texture raises. */
export class FrameloomError extends Error {}

export interface Options {
  /** What the alpha of a source texture means. "opaque" ignores it. The default is "straight". */
  sourceAlpha?: "straight" | "premultiplied" | "opaque";
  /** What the target receives. A canvas with `alphaMode: "premultiplied"` needs that. The default is "straight". */
  targetAlpha?: "straight" | "premultiplied";
}

/** A number, a switch, a choice's word, or the components of a vector or of a colour in linear RGB. */
export type Value = number | boolean | string | number[];

export interface Parameter {
  kind: "float" | "int" | "bool" | "choice" | "color" | "vec2" | "vector";
  /** The value that the preset gives it. */
  value: Value;
  doc: string;
  unit?: string;
  /** The limits of a number, or of each component. */
  range?: [number, number];
  /** The part of the range that a slider should cover. */
  slider?: [number, number];
  choices?: string[];
  /** Its keyframes. Each has a time in seconds, a value, and the interpolation to the next. */
  keys?: [number, Value, "linear" | "smooth" | "hold"][];
  /** For a control: the parameters that it sets, each with the ends that its range maps to, or null to pass it on. */
  drives?: Record<string, [Value, Value] | null>;
}

export interface Frame {
  /**
   * The picture to finish. If its size is not the target's, it is scaled and cropped to cover that.
   *
   * A texture needs the usage TEXTURE_BINDING. A float format holds linear light. A normalized one, a video, a canvas
   * and an image hold a finished sRGB picture, so tone mapping that is `hdr_only` leaves them alone.
   */
  source: GPUTexture | HTMLVideoElement | HTMLCanvasElement | OffscreenCanvas | HTMLImageElement | ImageBitmap | VideoFrame;
  /** A texture with the usage RENDER_ATTACHMENT. A normalized format receives sRGB, and a float one linear light. */
  target: GPUTexture;
  /** In seconds; the preset's by default. A step back, or of over a quarter of a second, drops the history. */
  time?: number;
  /** The seed of all noise; the preset's by default. */
  seed?: number;
  /** For an export with `--geometry`: metres along the view axis, in a float texture of the target's size. */
  depth?: GPUTexture;
  /** For an export with `--geometry`: view-space normals, in an rgba16float texture of the target's size. */
  normal?: GPUTexture;
}

export interface PassTime {
  name: string;
  /** The nodes that the pass draws. */
  nodes: string[];
  ms: number;
}

export interface Finish {
  /** The preset's name. */
  readonly name: string;
  /** All that `set` takes, by name. The preset's own controls are "controls.NAME". */
  readonly parameters: Readonly<Record<string, Parameter>>;
  /** The parameters and controls that this export cannot change, each with the reason. */
  readonly fixed: Readonly<Record<string, string>>;
  /** Sets a parameter or a control, in place of any keyframes. A colour may be "#rrggbb". Throws if it is not valid. */
  set(name: string, value: Value): void;
  /** Returns the value of a parameter or a control at a time, which is by default that of the last frame. */
  get(name: string, time?: number): Value;
  /** Gives every parameter the preset's value and keyframes again. */
  reset(): void;
  /** Submits one frame to the device's queue, at the size of its target. */
  render(frame: Frame): void;
  /** Makes the next frame start without history, as after a cut in the picture. */
  cut(): void;
  /** The GPU times of the newest timed frame. It is null until one arrives, or without the feature "timestamp-query". */
  timings(): PassTime[] | null;
  /** Frees the textures and buffers. */
  destroy(): void;
}
