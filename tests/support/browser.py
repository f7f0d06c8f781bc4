"""Headless Chromium, driven over a pair of pipes. It can find no host, so it contacts nothing."""

import base64
import io
import json
import os
import select
import shutil
import signal
import subprocess

import numpy as np
from PIL import Image

from tests.support.scripted import PATIENCE, until

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # which root cannot have
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-crash-reporter",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ^NOTFOUND",
]
WINDOW = {"width": 1000, "height": 700, "deviceScaleFactor": 1, "mobile": False}


class Browser:
    def __init__(self, home):
        # It takes commands on descriptor 3, and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", CHROMIUM, *FLAGS, f"--user-data-dir={home}"]
        self._process = subprocess.Popen(
            [*command, "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            env={"PATH": os.environ["PATH"], "HOME": str(home)},
            start_new_session=True,
        )
        self._unread = b""
        self._session = {}
        self.events = []
        tab = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", **tab, flatten=True)
        self.send("Emulation.setDeviceMetricsOverride", **WINDOW)
        self.send("Runtime.enable")
        self.send("Network.enable")

    def close(self):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()

    def send(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        while "id" not in (answer := self._receive()):
            self.events.append(answer)
        assert "result" in answer, answer
        return answer["result"]

    def open(self, path):
        self.events.clear()
        self.send("Page.navigate", url=path.as_uri())
        until(lambda: self.evaluate("document.readyState + location") == f"complete{path.as_uri()}")
        self.evaluate("document.fonts.ready")

    def evaluate(self, script):
        answer = self.send("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def text(self, selector):
        return self.evaluate(f"document.querySelector({selector!r}).innerText")

    def box(self, selector):
        return self.evaluate(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")

    def click(self, selector, across=0.5):
        box = self.box(selector)
        place = {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def press(self, *keys):
        for key in keys:
            typed = {"text": key} if len(key) == 1 else {}
            self.send("Input.dispatchKeyEvent", type="keyDown", key=key, **typed)
            self.send("Input.dispatchKeyEvent", type="keyUp", key=key)

    def screenshot(self):
        picture = base64.b64decode(self.send("Page.captureScreenshot")["data"])
        return np.array(Image.open(io.BytesIO(picture)).convert("RGB"))

    def trouble(self):
        """Errors in scripts since the page was opened, and requests for anything but the page itself."""
        errors = [event for event in self.events if event["method"] == "Runtime.exceptionThrown"]
        requests = [event["params"] for event in self.events if event["method"] == "Network.requestWillBeSent"]
        urls = [request["request"]["url"] for request in requests if request["type"] != "Document"]
        return errors + [url for url in urls if not url.startswith("data:")]

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], PATIENCE)[0], "the browser does not answer"
            chunk = self._process.stdout.read(1 << 20)
            assert chunk, "the browser has gone"
            self._unread += chunk
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)
