"""SVG, drawn by resvg. It runs no scripts and has no network code, but would read the files that a drawing links to."""

import io
import os
import re
from importlib.resources import files
from xml.etree import ElementTree

import numpy as np
import resvg_py
from PIL import Image

from asciicam.errors import AsciicamError
from asciicam.render.image import ArrayImage
from asciicam.sources import formats
from asciicam.sources.base import Notify
from asciicam.sources.routes.content import Content

SIDE = 2000  # pixels on the longer side, whatever size it states
CSS_DPI = 96
NAMESPACE = "http://www.w3.org/2000/svg"
INSIDE = re.compile(r"\s*(#[^/\\]*$|data:[\w/+.;= -]*,)")  # a link to an element, or to data in the link itself
# resvg leaves out text whose font is missing, unless it has the one that it is told to use for serif.
FALLBACK_FONT = files("asciicam") / "fonts" / "Hack-Regular.ttf"
FALLBACK_FAMILY = "Hack"


def draw_svg(content: Content, notify: Notify) -> ArrayImage:
    try:
        root = ElementTree.fromstring(formats.whole_text(content))
        unlinked = _remove_outside_links(root)
        if "}" not in root.tag:
            root.set("xmlns", NAMESPACE)  # as when it was cut out of a web page
        png = resvg_py.svg_to_bytes(
            ElementTree.tostring(root, encoding="unicode"),
            width=SIDE,
            height=SIDE,
            dpi=CSS_DPI,
            resources_dir=os.devnull,
            skip_system_fonts=root.find(".//{*}text") is None,
            font_files=[str(FALLBACK_FONT)],
            serif_family=FALLBACK_FAMILY,
        )
    except (ElementTree.ParseError, LookupError, ValueError, RecursionError) as error:
        raise AsciicamError(f"{content.name} is an SVG that cannot be drawn ({error}); correct or export it") from None
    if unlinked:
        notify(f"{content.name} links to other files, which are left out; embed them to have them drawn")
    return ArrayImage(np.asarray(Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA")))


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
