"""Drives headless Chromium through its DevTools protocol, and serves folders to it from the loopback address."""

import base64
import json
import os
import shutil
import subprocess
import threading
import time
from contextlib import ExitStack
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

import numpy as np
from websockets.sync.client import connect

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
# WebGPU on SwiftShader, which needs no display and no GPU. No host but the loopback address can be reached.
_FLAGS = [
    *"""--headless=new --enable-unsafe-webgpu --enable-features=Vulkan --use-webgpu-adapter=swiftshader
    --use-vulkan=swiftshader --use-angle=swiftshader --disable-background-networking --disable-component-update
    --no-first-run --no-proxy-server --disable-gpu-watchdog --disable-dev-shm-usage
    --remote-debugging-port=0""".split(),
    # These only save time: one process serves page after page, and Chromium starts none of its own pages.
    "--disable-site-isolation-trials",
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    "--disable-features=BackForwardCache,SpareRendererForSitePerProcess,RenderDocument,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_PATIENCE = 300  # seconds


def find_chromium():
    return next(filter(None, map(shutil.which, _NAMES)), None)


class PageError(Exception):
    """An exception that a script threw in the page."""


class Browser:
    """One Chromium with one tab."""

    def __init__(self, program, profile):
        self._folders, self._numbers = [], count()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler_for(self._folders))
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command = [program, *_FLAGS, *as_root, f"--user-data-dir={profile}", "about:blank"]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        address = "ws://127.0.0.1:{}{}".format(*self._wait_for_port(Path(profile, "DevToolsActivePort")))
        self._closing = ExitStack()
        options = {"max_size": None, "proxy": None, "ping_interval": None, "compression": None}
        self._socket = self._closing.enter_context(connect(address, **options))
        self._session, self.events = None, []
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", targetId=tab["targetId"], flatten=True)["sessionId"]
        self.call("Page.enable")

    def url_of(self, folder):
        """Serves a folder, and returns its address, which ends in a slash."""
        self._folders.append(Path(folder))
        return f"http://127.0.0.1:{self._server.server_port}/{len(self._folders) - 1}/"

    def open(self, url):
        """Goes to an address, and waits for its page to load."""
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not any(event["method"] == "Page.loadEventFired" for event in self.events):
            self.events.append(json.loads(self._socket.recv(_PATIENCE)))

    def run(self, body, **arguments):
        """Runs the body of an async JavaScript function in the page, with these arguments, and returns its result.

        An array arrives as a Uint8Array of its bytes. A Uint8Array that is returned, at any depth, comes back as one.
        """
        given = json.dumps(json.dumps(arguments, default=_encoded))
        script = f"""(async ({{{", ".join(arguments)}}}) => {{ {body} \n}})(
            JSON.parse({given}, (_, v) => v?.$bytes === undefined ? v
                : Uint8Array.from(atob(v.$bytes), (each) => each.charCodeAt(0)))
        ).then((result) => JSON.stringify(result ?? null, (_, v) => v instanceof Uint8Array
            ? {{ $bytes: btoa(Array.from(v, (byte) => String.fromCharCode(byte)).join("")) }} : v))"""
        answer = self.call("Runtime.evaluate", expression=script, awaitPromise=True)
        if "exceptionDetails" in answer:
            raise PageError(answer["result"].get("description", answer["exceptionDetails"]))
        return json.loads(answer["result"]["value"], object_hook=_decoded)

    def call(self, method, **params):
        """Calls a method of the DevTools protocol, and returns its result. Events collect in `events` meanwhile."""
        number, session = next(self._numbers), {"sessionId": self._session} if self._session else {}
        self._socket.send(json.dumps({"id": number, "method": method, "params": params, **session}))
        while (message := json.loads(self._socket.recv(_PATIENCE))).get("id") != number:
            self.events.append(message)
        if "error" in message:
            raise PageError(f"{method}: {message['error']}")
        return message["result"]

    def close(self):
        self._closing.close()
        self._process.terminate()
        self._process.wait()
        self._server.shutdown()
        self._server.server_close()

    def _wait_for_port(self, path):
        deadline = time.monotonic() + _PATIENCE
        while not (path.exists() and len(path.read_text().split()) == 2):
            if self._process.poll() is not None or time.monotonic() > deadline:
                self._process.kill()
                raise PageError(f"Chromium did not start. Its exit status is {self._process.wait()}.")
            time.sleep(0.02)
        return path.read_text().split()


def _handler_for(folders):
    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            number, _, rest = path[1:].partition("/")
            if not number.isdigit():  # such as the favicon
                return ""
            self.directory = str(folders[int(number)])
            return super().translate_path(f"/{rest}")

        def log_message(self, *_):
            pass

    return Handler


def _encoded(array):
    return {"$bytes": base64.b64encode(np.ascontiguousarray(array).tobytes()).decode()}


def _decoded(found):
    return np.frombuffer(base64.b64decode(found["$bytes"]), np.uint8) if "$bytes" in found else found
