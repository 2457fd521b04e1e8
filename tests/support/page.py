"""Uses the page of `frameloom export --web` as a visitor does, in the browser of `support.browser`."""

from base64 import b64decode
from contextlib import contextmanager
from io import BytesIO

import numpy as np
from PIL import Image

from .browser import PageError

# The page marks its canvas as busy until it shows what was last asked for, or has said why it cannot.
_SETTLE = """
    const $ = (id) => document.getElementById(id), deadline = performance.now() + 240_000;
    while ($("after").ariaBusy === "true") {
        if (performance.now() > deadline) throw new Error("The page is still busy.");
        await new Promise((resolve) => setTimeout(resolve, 4));
    }
    return $("failure").className ? `${$("failure-title").textContent}: ${$("failure-cause").textContent}` : "";
"""


@contextmanager
def opened_page(browser, url, *, time=0, window=(320, 480)):
    """Opens a page, paused at `time` unless that is None, and yields its `Page`.

    `url` is the address of its index.html, which may be a file's. A small window keeps the built-in sample small, and
    so quick to draw. A page that fails to start is yielded too, with its message in `failure`.
    """
    width, height = window
    browser.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
    try:
        browser.open(url if time is None else f"{url}#t={time!r}")
        yield Page(browser)
    finally:
        browser.open("about:blank")  # which frees the device, and stops a page that plays
        browser.call("Emulation.clearDeviceMetricsOverride")


class Page:
    """An open page. Each action waits for the frame that follows from it, and raises PageError if the page fails.

    Every action draws a frame: `pick` draws the file, without history, at the time that the page was opened at.
    """

    def __init__(self, browser):
        self.browser = browser
        self.failure = browser.run(_SETTLE)  # the message that is shown in place of the picture, if there is one

    def run(self, body, **arguments):
        """Runs JavaScript in the page, as `Browser.run` does. In it, `$` finds an element by its id."""
        return self.browser.run(f"const $ = (id) => document.getElementById(id); {body}", **arguments)

    def settle(self):
        self.failure = self.browser.run(_SETTLE)
        if self.failure:
            raise PageError(self.failure)

    def pick(self, path):
        """Chooses a picture or a clip in the file dialog."""
        self.run('window.picked = new Promise((resolve) => $("file").addEventListener("change", () => resolve()));')
        field = self.browser.call("Runtime.evaluate", expression='document.getElementById("file")')["result"]
        self.browser.call("DOM.setFileInputFiles", files=[str(path)], objectId=field["objectId"])
        self.run("await window.picked;")
        self.settle()

    def seek(self, time):
        """Pauses, and draws the frame at exactly this time. A step forward of up to 0.25 s keeps the history."""
        self.run(
            """if (time >= $("scrubber").min && time <= $("scrubber").max) {
                $("scrubber").value = time;
                $("scrubber").dispatchEvent(new Event("input"));
            } else await new Promise((resolve) => {
                addEventListener("hashchange", resolve);
                location.hash = `t=${time}&${performance.now()}`;
            });""",
            time=time,
        )
        self.settle()

    def pause(self):
        self.run('if ($("play").ariaLabel === "Pause") $("play").click();')
        self.settle()

    def click(self, element_id):
        self.run("$(id).click();", id=element_id)
        self.settle()

    def slide(self, name, value):
        """Moves the slider of a parameter, such as "controls.wear". It stops at its ends, and moves in steps."""
        self._enter(name, "[type=range]", [value], "input")

    def set(self, name, value):
        """Gives a parameter an exact value in its fields: a number, a list of them, a choice, a bool or "#rrggbb"."""
        if isinstance(value, str) and value.startswith("#"):
            self._enter(name, "[type=color]", [value], "input")
        else:
            values = list(value) if isinstance(value, list | tuple) else [value]
            self._enter(name, "[type=number], [type=checkbox], select", values, "change")

    def shown(self, name):
        """Returns what each field of a parameter shows, without its sliders."""
        return self.run(
            """const row = [...document.querySelectorAll(".row")].find((each) => each.dataset.name === name);
            return [...row.querySelectorAll("input:not([type=range]), select")].map(
                (field) => ({ checkbox: field.checked, number: field.valueAsNumber })[field.type] ?? field.value);""",
            name=name,
        )

    def text(self, element_id):
        return self.run("return $(id).textContent;", id=element_id)

    def pixels(self, canvas="after"):
        """Returns a canvas as RGBA bytes with straight alpha. It stores them premultiplied, which rounds colours."""
        address = self.run("return $(id).toDataURL();", id=canvas)  # drawImage reads a shown WebGPU canvas as blank
        return np.array(Image.open(BytesIO(b64decode(address.partition(",")[2]))).convert("RGBA"))

    def _enter(self, name, selector, values, event):
        self.run(
            """const row = [...document.querySelectorAll(".row")].find((each) => each.dataset.name === name);
            if (!row) throw new Error(`The page has no field for ${name}.`);
            values.forEach((value, index) => {
                const field = row.querySelectorAll(selector)[index];
                field[field.type === "checkbox" ? "checked" : "value"] = value;
                field.dispatchEvent(new Event(event));
            });""",
            name=name,
            selector=selector,
            values=values,
            event=event,
        )
        self.settle()
