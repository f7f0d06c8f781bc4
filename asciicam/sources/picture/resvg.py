"""SVG to PNG, by resvg. It runs no scripts and has no network code, but would read the files that a drawing links to.

This runs in a process of its own, which starts quickly because nothing here imports NumPy or Pillow.
"""

import base64
import os
import re
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

CSS_DPI = 96
NAMESPACE = "http://www.w3.org/2000/svg"
INSIDE = re.compile(r"\s*(#[^/\\]*$|data:[\w/+.;= -]*,)")  # a link to an element, or to data in the link itself
# resvg leaves out text whose font is missing, unless it has the one that it is told to use for serif.
FALLBACK_FONT = Path(__file__).parents[2] / "fonts" / "Hack-Regular.ttf"
FALLBACK_FAMILY = "Hack"
# Stated outright, because resvg has other defaults for a drawing within a drawing.
TEXT_DEFAULTS = {"font-family": "Times New Roman, Liberation Serif, Times", "font-size": "16"}


class Part(NamedTuple):
    """Of a drawing that is stretched to the size `whole`."""

    whole: tuple[int, int]
    view_box: tuple[float, float, float, float]


class Drawn(NamedTuple):
    png: bytes
    unlinked: bool  # whether something was left out, because it is in another file


def draw(svg: bytes, box: tuple[int, int], part: Part | None = None) -> Drawn:
    """The whole as large as fits the box, or a part that fills it. Raises ValueError with the reason."""
    import resvg_py

    try:
        root = ElementTree.fromstring(svg)
        unlinked = _remove_outside_links(root)
        if "}" not in root.tag:
            root.set("xmlns", NAMESPACE)  # as when it was cut out of a web page
        root.attrib = TEXT_DEFAULTS | root.attrib
        markup = ElementTree.tostring(root, encoding="unicode")
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(str(error)) from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    png = resvg_py.svg_to_bytes(
        _framed(markup, box, part) if part else markup,
        width=box[0],
        height=box[1],
        dpi=CSS_DPI,
        resources_dir=os.devnull,
        skip_system_fonts=root.find(".//{*}text") is None,
        font_files=[str(FALLBACK_FONT)],
        serif_family=FALLBACK_FAMILY,
    )
    return Drawn(png, unlinked)


def _framed(markup: str, size: tuple[int, int], part: Part) -> str:
    """A drawing of that size, which holds the other as an image, so that its own lengths and styles stay."""
    width, height = part.whole
    box = " ".join(map(str, part.view_box))
    link = "data:image/svg+xml;base64," + base64.b64encode(markup.encode()).decode()
    return (
        f'<svg xmlns="{NAMESPACE}" width="{size[0]}" height="{size[1]}" viewBox="{box}" preserveAspectRatio="none">'
        f'<image width="{width}" height="{height}" preserveAspectRatio="none" href="{link}"/>'
        "<text/></svg>"  # without one, resvg loads no fonts
    )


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
