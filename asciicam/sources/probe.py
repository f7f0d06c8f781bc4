"""Telling what an input is. Only its content counts, never its name."""

import re
import zlib
from typing import Literal

from asciicam.errors import AsciicamError
from asciicam.sources import layouts
from asciicam.sources.encoding import unicode_text
from asciicam.sources.io.content import Content

# The formats of pictures are named as Pillow names its plugins. Whatever has no name here is for FFmpeg to try.
type PictureKind = Literal[
    "Avif", "Bmp", "Gif", "Heif", "Ico", "Jpeg", "Jpeg2K", "Png", "Ppm", "Psd", "Qoi", "Tga", "Tiff", "WebP"
]
type Kind = PictureKind | Literal["svg", "still", "playlist", "multipart", "sequence", "vob", "video"]
MOVING: tuple[Kind, ...] = ("playlist", "multipart", "sequence", "vob", "video")
FOR_FFMPEG: tuple[Kind, ...] = (*MOVING, "still")

SIGNATURE_BYTES = 24
MARKUP_BYTES = 1 << 16  # room for the comments and declarations before the first element
GZIP = b"\x1f\x8b"
MAX_TEXT_BYTES = 64_000_000  # of a playlist or an SVG

SIGNATURES: dict[Kind, bytes] = {
    "Jpeg": rb"\xff\xd8\xff",
    "Png": rb"\x89PNG",
    "Gif": rb"GIF8[79]a",
    "WebP": rb"RIFF....WEBP",
    "Avif": rb"....ftyp(avi[fs]|m[is]f1(....)+avi[fs])",
    "Heif": rb"....ftyp(hei|hev|m[is]f1)",
    "Tiff": rb"II[*+]\0|MM\0[*+]",
    "Bmp": rb"BM.{12}.\0\0\0",
    "Ppm": rb"P[1-6f]\s",
    "Jpeg2K": rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  ",
    "Psd": rb"8BPS",
    "Qoi": rb"qoif",
    "Ico": rb"\0\0\x01\0[^\0]\0",
    # TGA has no signature: this is a header with legal values, with a colour map or without.
    "Tga": rb".(\0[\x02\x03\x0a\x0b]\0{4}.|\x01[\x01\x09].{4}[\x10\x18\x20]).{8}[\x01\x08\x10\x18\x20][\0-\x3f]",
    # OpenEXR, DDS, SGI, Sun raster and PCX. Not DPX, since a pipe of those plays as it comes.
    "still": rb"v/1\x01|DDS \|\0|\x01\xda[\0\1][\1\2]|\x59\xa6\x6a\x95|\x0a[\0-\5]\x01[\1\2\4\x08]",
    "playlist": rb"(\xef\xbb\xbf)?#EXTM3U",
    "vob": rb"\0\0\x01\xba",
    "multipart": rb"\s*--",
}
UNSUPPORTED = "which is not supported; convert it to PNG first"
REFUSED_SIGNATURES = {
    rb"\xff\x0a|\0\0\0\x0cJXL ": f"a JPEG XL picture, {UNSUPPORTED}",
    rb"II\xbc": f"a JPEG XR picture, {UNSUPPORTED}",
    rb"\x89PNG.{8}CgBI": "Apple's CgBI variety of PNG, which is not supported; export it as a plain PNG first",
    rb"icns\0": f"an Apple icon file (ICNS), {UNSUPPORTED}",
    rb"gimp xcf ": f"a GIMP document, {UNSUPPORTED}",
    rb"\xabKTX ": f"a KTX texture, {UNSUPPORTED}",
    rb"\xd7\xcd\xc6\x9a": f"a Windows metafile, {UNSUPPORTED}",
    rb"%!PS|\xc5\xd0\xd3\xc6": f"a PostScript or EPS drawing, {UNSUPPORTED}",
    # Canon's CR3 and CRW, Fujifilm's RAF, Olympus's ORF, Panasonic's RW2 and Sigma's X3F.
    rb"....ftypcrx |II....HEAPCCDR|FUJIFILMCCD|IIR[OS]|MMOR|IIU\0|FOVb": "a raw photo; export it as JPEG first",
    rb"%PDF-": "a PDF document; export a page as a picture first",
    rb"PK\x03\x04": "a ZIP archive, or a document that is stored as one; unpack it, or export a picture first",
}
HTML_ELEMENTS = ("html", "head", "body", "meta", "title", "script", "link", "div", "p", "h1")
# A document type names the first element, too.
FIRST_ELEMENT = re.compile(r"(?>\s|<\?.*?\?>|<!--.*?-->)*+<(?:!doctype\s+)?(?:\w+:)?(\w+)", re.DOTALL | re.IGNORECASE)


class WebPage(AsciicamError):
    """It is refused, unless it came by URL and yt-dlp finds a video on it."""


def identify(content: Content) -> Kind:
    """Reads no more than it takes, as a live stream may be slow. Refuses by name what is known not to play."""
    head = content.span(0, SIGNATURE_BYTES)
    if not head:
        raise AsciicamError(f"{content.name} is empty; it may not have finished copying")
    if head.startswith(GZIP):
        head = _unzipped(content.span(0, MARKUP_BYTES), MARKUP_BYTES)
        return "playlist" if _signed(head) == "playlist" else _by_first_element(head, content.name)
    for signature, refusal in REFUSED_SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            raise AsciicamError(f"{content.name} is {refusal}")
    if found := _signed(head):
        return "sequence" if layouts.is_sequence(content, found) else found
    if unicode_text(head, "replace").lstrip()[:1] in ("<", ""):
        return _by_first_element(content.span(0, MARKUP_BYTES), content.name)
    return "video"


def whole_text(content: Content) -> bytes:
    """A playlist or an SVG, unpacked if it is gzipped."""
    data = content.span(0, MAX_TEXT_BYTES + 1)
    if data.startswith(GZIP):
        data = _unzipped(data, MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        limit = f"{MAX_TEXT_BYTES // 1_000_000} MB"
        raise AsciicamError(f"{content.name} is over the limit of {limit} for a playlist or an SVG")
    return data


def first_element(head: bytes) -> str | None:
    """Its name in lower case, if this is XML or HTML."""
    match = FIRST_ELEMENT.match(unicode_text(head, "replace"))
    return match[1].lower() if match else None


def _signed(head: bytes) -> Kind | None:
    return next((name for name, signature in SIGNATURES.items() if re.match(signature, head, re.DOTALL)), None)


def _by_first_element(head: bytes, name: str) -> Kind:
    element = first_element(head)
    if element in HTML_ELEMENTS:
        raise WebPage(f"{name} is a web page; name the address of the video or the picture itself")
    if element == "mpd":
        raise AsciicamError(
            f"{name} is a DASH stream, which is not supported; use its HLS (.m3u8) address if it has one"
        )
    return "svg" if element == "svg" else "video"


def _unzipped(data: bytes, most: int) -> bytes:
    try:
        return zlib.decompressobj(wbits=zlib.MAX_WBITS + 16).decompress(data, most)
    except zlib.error:
        return b""
