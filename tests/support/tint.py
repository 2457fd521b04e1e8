"""Asks Tint, Chromium's WGSL compiler, for its verdict on shaders."""

_COMPILE = """
const device = window.tintDevice ??= await (await navigator.gpu.requestAdapter()).requestDevice();
device.pushErrorScope("validation");
const infos = await Promise.all(texts.map((code) => device.createShaderModule({ code }).getCompilationInfo()));
await device.popErrorScope();
return infos.map(({ messages }) =>
    messages.filter((each) => each.type == "error").map((each) => [each.lineNum, each.message]));
"""


def tint_errors(browser, folder, texts):
    """For each text, the line and the message of each error, on a device with default limits and no features."""
    if not browser.run("return Boolean(window.tintDevice)"):
        (folder / "index.html").write_text("<!doctype html>")
        browser.open(browser.url_of(folder) + "index.html")  # WebGPU is offered only to a page with a secure origin
    return browser.run(_COMPILE, texts=list(texts))
