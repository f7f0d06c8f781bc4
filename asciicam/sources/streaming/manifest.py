"""The text of HLS playlists: choosing a variant, and finding what each line refers to."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from asciicam.errors import AsciicamError

type Role = Literal["playlist", "segment", "key", "header"]

VARIANT = "#EXT-X-STREAM-INF"
RENDITION = "#EXT-X-MEDIA"
KEY = "#EXT-X-KEY"
DISCONTINUITY = "#EXT-X-DISCONTINUITY"
END = "#EXT-X-ENDLIST"
MAX_LINES = 1_000_000
LINE = re.compile(r"[^\s\0][^\r\n\0]*")
ROLES: dict[str, Role] = {RENDITION: "playlist", KEY: "key", "#EXT-X-MAP": "header"}
ATTRIBUTE = re.compile(r'([A-Z0-9-]+)=(?:"([^"]*)"|([^,]*))')
URI = re.compile(r'\bURI=(?:"[^"]*"|[^,]*)')
SOUND_CODEC = re.compile(r"\s*(mp4a|[ae]c-[34]|opus|flac|alac)", re.IGNORECASE)
NUMBER = re.compile(r"\d{1,12}(?:\.\d*)?")


class Entry(NamedTuple):
    text: str
    role: Role | None = None  # of what it refers to
    reference: str = ""
    start: float = 0.0  # of a segment, in seconds from the start of the playlist
    end: float = 0.0

    def referring_to(self, reference: str) -> str:
        return URI.sub(lambda _: f'URI="{reference}"', self.text) if self.text.startswith("#") else reference


class Variant(NamedTuple):
    """The lines of a master playlist that are about one quality."""

    description: str
    address: str
    sound: list[str]

    @property
    def alone(self) -> list[str]:
        """A master playlist that offers no other."""
        return ["#EXTM3U", self.description, self.address, *self.sound]


def split(text: str, name: str) -> list[str]:
    lines = [line[0].rstrip() for line in islice(LINE.finditer(text), MAX_LINES + 1)]
    if len(lines) > MAX_LINES:
        raise AsciicamError(f"{name} is over the limit of {MAX_LINES:,} lines for a playlist")
    return lines


def parse(lines: list[str]) -> Iterator[Entry]:
    role: Role = "segment"
    time = 0.0
    length = 0.0
    for line in lines:
        tag, _, value = line.partition(":")
        if not line.startswith("#"):
            yield Entry(line, role, line, time, time + length)
            time += length
            continue
        if tag == VARIANT:
            role = "playlist"
        elif tag == "#EXTINF":
            length = _numbers(value)[0]
        reference = attributes(line).get("URI", "") if tag in ROLES else ""
        yield Entry(line, ROLES[tag] if reference else None, reference)


def variants(lines: list[str]) -> list[Variant]:
    """The largest first."""
    found = []
    for index, line in enumerate(lines):
        if line.startswith(VARIANT) and (address := next((a for a in lines[index:] if a[0] != "#"), None)):
            found.append(Variant(line, address, _sound_of(line, lines)))
    return sorted(found, key=lambda variant: _quality(variant.description), reverse=True)


def has_drm(lines: list[str]) -> bool:
    """Whether it has keys, and none that is simply fetched."""
    keys = [attributes(line) for line in lines if line.startswith(KEY)]
    key_formats = {key.get("KEYFORMAT", "identity") for key in keys if key.get("METHOD") != "NONE"}
    return bool(key_formats) and "identity" not in key_formats


def changes_header(entries: list[Entry]) -> bool:
    """Whether a header comes after a segment."""
    roles = [entry.role for entry in entries]
    return "segment" in roles and "header" in roles[roles.index("segment") :]


def has_whole_segments(lines: list[str]) -> bool:
    """Whether FFmpeg takes each as it comes, with no length to keep to and no samples to decrypt."""
    return not any(line.startswith("#EXT-X-BYTERANGE") or "METHOD=SAMPLE-AES" in line for line in lines)


def attributes(line: str) -> dict[str, str]:
    return {name: quoted or plain for name, quoted, plain in ATTRIBUTE.findall(line)}


def _sound_of(variant: str, lines: list[str]) -> list[str]:
    """The default rendition in the variant's group, or else the first."""
    wanted = {"TYPE": "AUDIO", "GROUP-ID": attributes(variant).get("AUDIO")}
    group = [line for line in lines if line.startswith(RENDITION) and wanted.items() <= attributes(line).items()]
    return sorted(group, key=lambda line: attributes(line).get("DEFAULT") != "YES")[:1]


def _quality(variant: str) -> tuple[bool, float, float]:
    described = attributes(variant)
    size = _numbers(described.get("RESOLUTION", ""))
    sound_only = all(SOUND_CODEC.match(codec) for codec in described.get("CODECS", "").split(","))
    return not sound_only, size[0] * size[-1], _numbers(described.get("BANDWIDTH", ""))[0]


def _numbers(text: str) -> list[float]:
    return [float(number) for number in NUMBER.findall(text)] or [0.0]
