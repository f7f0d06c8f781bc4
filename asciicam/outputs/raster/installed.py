"""The system's fonts, for captions in scripts that Hack lacks."""

import subprocess
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from PIL import ImageFont
from PIL.ImageFont import FreeTypeFont

from asciicam.outputs.raster.fonts import MEASURED_SIZE

ASKING_SECONDS = 20  # fontconfig may first have to list the fonts
# Where there is no fontconfig to ask. Pillow looks for these names in the system's folders.
WELL_KNOWN = (
    *("Arial Unicode.ttf", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc"),  # macOS
    *("arial.ttf", "msyh.ttc", "YuGothR.ttc", "malgun.ttf", "Nirmala.ttc", "Nirmala.ttf", "LeelawUI.ttf"),  # Windows
    *("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "wqy-zenhei.ttc"),
)


def candidates(characters: list[str]) -> Iterator[FreeTypeFont]:
    """Those that may have all of the characters, the likeliest first."""
    pattern = "monospace:charset=" + " ".join(f"{ord(char):x}" for char in characters)
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        command = ["fc-match", "--format", "%{index} %{file}", pattern]
        answer = subprocess.check_output(command, stderr=subprocess.DEVNULL, timeout=ASKING_SECONDS)
        index, _, path = answer.partition(b" ")
        yield FreeTypeFont(path, MEASURED_SIZE, int(index))
    yield from filter(None, map(_named, WELL_KNOWN))


@cache
def _named(name: str) -> FreeTypeFont | None:
    try:
        return ImageFont.truetype(name, MEASURED_SIZE)
    except OSError:
        return None
