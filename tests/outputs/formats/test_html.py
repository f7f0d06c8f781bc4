"""The saved page and the saved SVG, in a real browser."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from asciicam import TextFrame
from asciicam.outputs.raster.raster import rasterise
from asciicam.render.text import shapes
from tests.support.browser import CHROMIUM, Browser
from tests.support.drawn import lettered, random_frame, written
from tests.support.scripted import until
from tests.support.systems import WINDOWS

pytestmark = pytest.mark.skipif(not CHROMIUM or WINDOWS, reason="needs Chromium, and a system that can hand it pipes")

FRAMES = [random_frame(seed) for seed in range(200)]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("browser"))
    yield browser
    browser.close()


@pytest.fixture
def browser(running):
    yield running
    assert not running.trouble()


def rows(browser):
    return browser.evaluate("Array.from(document.querySelector('pre').children, row => row.textContent)")


def shows(browser, frame):
    until(lambda: rows(browser) == frame.text.splitlines())


def test_it_plays_and_the_button_pauses_it(browser, tmp_path):
    browser.open(written(tmp_path / "a.html", FRAMES))
    until(lambda: rows(browser) in [frame.text.splitlines() for frame in FRAMES[2:]])
    browser.click("button")
    until(lambda: browser.text("button") == "Play")
    held, position = rows(browser), "document.querySelector('input').value"
    paused_at = browser.evaluate(position)
    browser.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert browser.evaluate(position) == paused_at
    browser.press(" ")  # once, though the button has the focus
    until(lambda: browser.text("button") == "Pause" and rows(browser) != held)


def test_it_shows_any_character(browser, tmp_path):
    frame = TextFrame(np.array([list(map(ord, "aé─\U0001d400"))], np.uint32))
    browser.open(written(tmp_path / "a.html", [frame]))
    shows(browser, frame)


def test_the_slider_and_the_keys_seek_either_way(browser, tmp_path):
    frames = [*FRAMES[:130], random_frame(1, cols=9, rows=3), *FRAMES[131:]]
    browser.open(written(tmp_path / "a.html", frames, seconds=1))
    browser.press("End")
    shows(browser, frames[-1])
    until(lambda: browser.text("time") == "3:20 / 3:20")
    for across in (0.75, 0.25):
        browser.click("input", across)
        position = browser.evaluate("document.querySelector('input').valueAsNumber")
        assert position == pytest.approx(200 * across, abs=3)
        shows(browser, frames[int(position)])
    for keys, index in [(["Home"], 0), (["ArrowRight"] * 26, 130), (["."], 131), (["ArrowLeft", ","], 125)]:
        browser.press(*keys)
        shows(browser, frames[index])


def test_a_caption_is_text_and_goes_with_its_frame(browser, tmp_path):
    caption = "</script><b>é 日\n<!-- $end &lt;"
    browser.open(written(tmp_path / "a.html", [replace(FRAMES[0], caption=caption), FRAMES[1]], seconds=100))
    until(lambda: browser.text("#caption") == caption)
    browser.press(".")
    until(lambda: browser.text("#caption") == "")


@pytest.mark.parametrize(("suffix", "selector"), [(".html", "pre"), (".svg", "svg")])
@pytest.mark.parametrize("unicode", [False, True])
def test_the_browser_draws_what_the_png_has(browser, tmp_path, suffix, selector, unicode):
    frame = random_frame(1, cols=40, rows=12, depth="256")
    if unicode:
        frame = replace(frame, glyphs=shapes.code_points(shapes.BLOCKS + shapes.BRAILLE[::3])[frame.glyphs - 32])
    browser.open(written(tmp_path / f"a{suffix}", [frame]))
    if suffix == ".html":
        shows(browser, frame)
        assert browser.box("nav")["height"] == 0  # one frame needs no controls
    box = {side: round(place) for side, place in browser.box(selector).items()}
    drawn = browser.screenshot()[box["top"] : box["bottom"], box["left"] : box["right"]]
    cells, wanted = (
        cv2.resize(p, frame.size, interpolation=cv2.INTER_AREA) for p in (drawn, rasterise(frame, (8, 16)))
    )
    assert np.mean(cv2.absdiff(cells, wanted)) < 8


@pytest.mark.parametrize("family", ["monospace", "serif"])
def test_an_svg_keeps_its_columns_in_any_font(browser, tmp_path, family):
    browser.open(written(tmp_path / "a.svg", [lettered("  i->  fi<W  &|")]))
    places = browser.evaluate(
        f"""{{ const text = document.querySelector("text"); text.style.fontFamily = "{family}";
        Array.from(text.textContent, (char, index) => [char, text.getStartPositionOfChar(index).x]) }}"""
    )
    assert [place for place in places if place[0] != " "] == [
        [char, 10 * col] for col, char in enumerate("  i->  fi<W  &|") if char != " "
    ]
