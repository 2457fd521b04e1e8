"""Runs exports through frameloom.js in the browser, on textures, as a product does."""

import numpy as np

from frameloom.export.shaders import export_folder
from frameloom.paths import WEB

_HELPERS = """
globalThis.load = (await import(module)).load;
globalThis.deviceWith = async (...requiredFeatures) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice({ requiredFeatures });
    device.onuncapturederror = ({ error }) => errors.push(error.message);
    return device;
};
globalThis.errors = [];
globalThis.device = await deviceWith();
globalThis.textureOf = (format, size, bytes, on = device) => {
    const { TEXTURE_BINDING, RENDER_ATTACHMENT, COPY_SRC, COPY_DST } = GPUTextureUsage;
    const usage = TEXTURE_BINDING | RENDER_ATTACHMENT | COPY_SRC | COPY_DST;
    const texture = on.createTexture({ format, size, usage });
    if (bytes) on.queue.writeTexture({ texture }, bytes, { bytesPerRow: bytes.length / size[1] }, size);
    return texture;
};
globalThis.bytesOf = async (texture) => {
    const { width, height, format } = texture, row = width * (format === "rgba16float" ? 8 : 4);
    const bytesPerRow = 256 * Math.ceil(row / 256), usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
    const buffer = device.createBuffer({ size: bytesPerRow * height, usage }), encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    if (errors.length) throw Error(errors.splice(0).join());
    return new Uint8Array(buffer.getMappedRange()).filter((_, at) => at % bytesPerRow < row);
};
"""
_FORMATS = {"uint8": "rgba8unorm", "float16": "rgba16float", "float32": "rgba32float"}


class Product:
    """A page with frameloom.js's `load`, a `device` of the default limits, and `textureOf` and `bytesOf`."""

    def __init__(self, browser, folder):
        self.browser, self.run, self.folder = browser, browser.run, folder / "look"
        self.url = f"{browser.url_of(folder)}look/"
        if not browser.run("return 'deviceWith' in globalThis"):
            served = browser.url_of(WEB)
            browser.open(served)
            browser.run(_HELPERS, module=f"{served}frameloom.js")

    def export(self, document, size=(32, 18), **choices):
        export_folder(document, self.folder, size=size, **choices)
        return self

    def load(self, **options):
        """Makes the export the page's `finish`."""
        self.run("globalThis.finish = await load(device, url, options)", url=self.url, options=options)
        return self

    def set(self, name, value):
        self.run("finish.set(name, value)", name=name, value=value)

    def draw(self, pixels, size=None, *, source=None, target="rgba8unorm", **frame):
        """Draws a frame of an RGBA array, and returns the target's pixels."""
        shape = pixels.shape[1::-1]
        found = self.run(
            """const target = textureOf(formats[1], sizes[1]);
            finish.render({ source: textureOf(formats[0], sizes[0], pixels), target, ...frame });
            return bytesOf(target);""",
            pixels=pixels,
            formats=[source or _FORMATS[pixels.dtype.name], target],
            sizes=[shape, size or shape],
            frame=frame,
        )
        return found.view(np.float16 if target == "rgba16float" else np.uint8).reshape(*(size or shape)[::-1], 4)
