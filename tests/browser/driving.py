"""Starts real servers on loopback, and drives the dashboard as a visitor does."""

import os
import subprocess
import tempfile
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.support import PAIRLENS, free_port, is_listening, wait_until

expect.set_options(timeout=20_000)


class Server:
    def __init__(self, *files, command=None, folder=None, **environment):
        self.port = free_port()
        self.command = (
            [*command, f"--server.port={self.port}"]
            if command
            else [*PAIRLENS, "serve", *files, "--no-browser", f"--port={self.port}"]
        )
        self.environment, self.folder = os.environ | environment, folder
        self.address = f"http://127.0.0.1:{self.port}/"

    def start(self):
        self.log = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            self.command,
            env=self.environment,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=self.log,
            text=True,
        )
        wait_until(lambda: is_listening(self.port) or self.process.poll() is not None)
        return self

    def kill(self):
        """Returns what it logged."""
        self.process.kill()
        self.process.wait()
        self.log.seek(0)
        return self.log.read()


def main_of(page):
    return page.get_by_test_id("stMain")


def sees(page, text):
    expect(main_of(page)).to_contain_text(text)
    settle(page)


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator("[data-stale=true]")).to_have_count(0)


def parameters(page):
    return {name: values[-1] for name, values in parse_qs(urlsplit(page.url).query).items()}


def open_tab(page, name):
    page.locator("nav.tabs").get_by_role("link", name=name).click()
    expect(page.locator("nav.tabs [aria-current]")).to_have_text(name)
    settle(page)


def upload(page, files, place=0):
    """`files` is a dict of texts by name, or paths."""
    if isinstance(files, dict):
        files = [
            {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
            for name, text in files.items()
        ]
    expect(page.get_by_test_id("stFileUploaderDropzone").first).to_be_visible()
    settle(page)
    page.locator("input[type=file]").nth(place).set_input_files(files)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label)
    wanted = page.get_by_role("option", name=option, exact=True)

    def is_picked():
        """A list closes by itself if the page is still scrolling or unfolding."""
        if box.get_attribute("aria-expanded") != "true":
            box.click()
        try:
            wanted.click(timeout=2000)
        except PlaywrightTimeout:
            return False
        return True

    wait_until(is_picked, seconds=30)


def click_point(page, chart, symbol, place):
    """Clicks a little beside a point of a series, and returns the hint that it showed."""
    figure = page.get_by_role("figure", name=chart)
    series = figure.locator("text").filter(has_text=symbol)
    expect(series).to_be_attached()
    sees(page, "Each point is a query")
    # Figures above it, and the font, still move it as they arrive.
    page.wait_for_function(
        """() => document.fonts.status === "loaded" && [...document.querySelectorAll(
            ".stMain .stBidiComponent")].every(one => one.querySelector(".figure > *"))"""
    )
    figure.scroll_into_view_if_needed()
    glyph = series.evaluate(
        """(text, place) => {
            const {x, y, width, height} = text.getExtentOfChar(place);
            const middle = new DOMPoint(x + width / 2, y + height / 2);
            return middle.matrixTransform(text.getScreenCTM()).toJSON();
        }""",
        place,
    )
    page.mouse.move(glyph["x"] - 3, glyph["y"] + 3)
    expect(figure.locator(".pointer span")).to_be_visible()
    hint = figure.locator(".pointer span").inner_text()
    page.mouse.down()
    page.mouse.up()
    return hint


def pasted(page):
    page.evaluate(
        "document.body.appendChild(Object.assign(document.createElement('textarea'), "
        "{id: 'pad'})).focus()"
    )
    page.keyboard.press("ControlOrMeta+V")
    return page.evaluate("(pad => (pad.remove(), pad.value))(document.getElementById('pad'))")


def downloaded(page, label, place=0):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=label, exact=True).nth(place).click()
    return waiting.value.path().read_bytes()


def add_comment(page, words):
    page.get_by_role("textbox", name="Comment").fill(words)
    page.get_by_role("button", name="Add comment").click()
