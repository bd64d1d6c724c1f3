"""Headless Chromium from PATH, driven through playwright-core."""
import json
import os
import shutil
import subprocess
from pathlib import Path

import packages

PLAYWRIGHT = "1.64.1"
WIDE = {"width": 1440, "height": 900}
COMPACT = {"width": 390, "height": 844}


class Chromium:
    def __init__(self):
        program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
        assert program, "chromium is not on PATH"
        modules = packages.install("playwright-core", PLAYWRIGHT, os.environ["PATH"]).parent
        self.process = subprocess.Popen(
            ["node", Path(__file__).with_name("drive.mjs"), modules, program], text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def do(self, selector, method, *args):
        """Calls a method of Playwright's locator, or with no selector, of its page."""
        print(json.dumps([selector, method, *args]), file=self.process.stdin, flush=True)
        result = json.loads(self.process.stdout.readline())
        assert "error" not in result, result["error"]
        return result.get("value")

    def settle(self):
        """Some events, such as a dialog's `close`, come only with the next frame."""
        self.evaluate("""(async () => {
            for (const next of [setTimeout, requestAnimationFrame, setTimeout])
                await new Promise((done) => next(done));
        })()""")
        self.do("[aria-busy] >> nth=0", "waitFor", {"state": "detached"})

    def open(self, address, viewport=WIDE, **options):
        self.do(None, "open", address, {"viewport": viewport, **options})
        self.do("main > * >> visible=true >> nth=0", "waitFor")
        self.settle()

    def click(self, selector):
        self.do(selector, "click")
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.do(None, "key", key)
        self.settle()

    def search(self, query):
        self.do("[type=search]", "fill", query)
        self.press("Enter")

    def move(self, *steps):
        """Each is goBack, goForward or reload."""
        for step in steps:
            self.do(None, step)
            self.settle()

    def wait_for(self, selector):
        self.do(f"{selector} >> nth=0", "waitFor", {"state": "attached"})

    def in_view(self, selector):
        return self.do(None, "inView", selector)

    def texts(self, selector):
        return self.do(selector, "allTextContents")

    def evaluate(self, script):
        return self.do(None, "evaluate", script)

    def close(self):
        self.process.stdin.close()
        self.process.wait(30)
        self.process.stdout.close()
