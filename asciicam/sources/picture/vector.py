"""SVG, drawn by resvg. It runs no scripts and has no network code, but would read the files that a drawing links to."""

import base64
import io
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from xml.etree import ElementTree

import numpy as np
import resvg_py
from PIL import Image

from asciicam.arrays import Array, Size
from asciicam.errors import AsciicamError, Notify
from asciicam.image import WHOLE, ArrayImage, Planes, Window
from asciicam.options import MAX_ZOOM
from asciicam.sources import probe
from asciicam.sources.io.content import Content
from asciicam.sources.source import surplus

SIDE = 2000  # pixels on the longer side, whatever size it states
CSS_DPI = 96
NAMESPACE = "http://www.w3.org/2000/svg"
INSIDE = re.compile(r"\s*(#[^/\\]*$|data:[\w/+.;= -]*,)")  # a link to an element, or to data in the link itself
# resvg leaves out text whose font is missing, unless it has the one that it is told to use for serif.
FALLBACK_FONT = files("asciicam") / "fonts" / "Hack-Regular.ttf"
FALLBACK_FAMILY = "Hack"
# Stated outright, because resvg has other defaults for a drawing within a drawing.
TEXT_DEFAULTS = {"font-family": "Times New Roman, Liberation Serif, Times", "font-size": "16"}


@dataclass(frozen=True)
class VectorImage(ArrayImage):
    """Its pixels are those of the whole. A window that has too few of them is drawn by itself."""

    markup: str = ""
    has_text: bool = False

    @property
    def resolution(self) -> Size:
        return self.size[0] * MAX_ZOOM, self.size[1] * MAX_ZOOM

    def planes(self, detail: Size, grid: Size | None, window: Window = WHOLE) -> Planes:
        if window != WHOLE and surplus(self.size, detail, window) < 1:
            with suppress(ValueError):  # resvg gives up on what is too large for it
                return ArrayImage(_drawn(self._framed(detail, window), detail, self.has_text)).planes(detail, grid)
        return super().planes(detail, grid, window)

    def _framed(self, size: Size, window: Window) -> str:
        """A drawing of that size, which holds this one as an image, so that its own lengths and styles stay."""
        width, height = self.size
        left, top, right, bottom = window
        box = f"{left * width} {top * height} {(right - left) * width} {(bottom - top) * height}"
        link = "data:image/svg+xml;base64," + base64.b64encode(self.markup.encode()).decode()
        return (
            f'<svg xmlns="{NAMESPACE}" width="{size[0]}" height="{size[1]}" viewBox="{box}" preserveAspectRatio="none">'
            f'<image width="{width}" height="{height}" preserveAspectRatio="none" href="{link}"/>'
            "<text/></svg>"  # without one, resvg loads no fonts
        )


def draw_svg(content: Content, notify: Notify) -> VectorImage:
    try:
        root = ElementTree.fromstring(probe.whole_text(content))
        unlinked = _remove_outside_links(root)
        if "}" not in root.tag:
            root.set("xmlns", NAMESPACE)  # as when it was cut out of a web page
        root.attrib = TEXT_DEFAULTS | root.attrib
        markup = ElementTree.tostring(root, encoding="unicode")
        has_text = root.find(".//{*}text") is not None
        pixels = _drawn(markup, (SIDE, SIDE), has_text)
    except (ElementTree.ParseError, LookupError, ValueError, RecursionError) as error:
        raise AsciicamError(f"{content.name} is an SVG that cannot be drawn ({error}); correct or export it") from None
    if unlinked:
        notify(f"{content.name} links to other files, which are left out; embed them to have them drawn")
    return VectorImage(pixels, markup=markup, has_text=has_text)


def _drawn(markup: str, box: Size, has_text: bool) -> Array:
    """As large as fits the box."""
    png = resvg_py.svg_to_bytes(
        markup,
        width=box[0],
        height=box[1],
        dpi=CSS_DPI,
        resources_dir=os.devnull,
        skip_system_fonts=not has_text,
        font_files=[str(FALLBACK_FONT)],
        serif_family=FALLBACK_FAMILY,
    )
    return np.asarray(Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA"))


def _remove_outside_links(root: ElementTree.Element) -> bool:
    """Whether any of them was for something to be drawn."""
    unlinked = False
    for element in root.iter():
        for name, target in element.items():
            if _local_name(name) == "href" and not INSIDE.match(target):
                del element.attrib[name]
                unlinked |= _local_name(element.tag) in ("image", "feImage", "use")
    return unlinked


def _local_name(name: str) -> str:
    return name.rpartition("}")[2]
