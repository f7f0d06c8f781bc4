"""A picture is the same by name, pipe and URL, in its true colours, whatever is wrong beside its pixels."""

import base64
import gzip
import io
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from asciicam import AsciicamError, Renderer
from asciicam.sources.picture.picture import load_picture
from tests.support import servers
from tests.support.media import (
    asciicam,
    corners,
    disc,
    frames_of,
    number_of,
    numbered,
    opened,
    piped,
    quadrants,
    write_clip,
)

SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:l="http://www.w3.org/1999/xlink" viewBox="0 0 20 10">{}</svg>'
RED_HALF = SVG.format('<rect width="10" height="10" fill="red"/>')
UNCOMPRESSED = struct.pack("<HHIH", 259, 3, 1, 1)  # a TIFF's tag


def encoded(pixels, kind, mode=None, **options):
    picture = Image.fromarray(pixels)
    file = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(picture).save(file, **options)
    else:
        picture.convert(mode or picture.mode).save(file, kind, **options)
    return file.getvalue()


def animated(kind, **options):
    later = [Image.fromarray(numbered(index)) for index in (10, 20)]
    return encoded(numbered(0), kind, save_all=True, append_images=later, duration=100, **options)


@pytest.fixture
def read(tmp_path):
    """The frames of some bytes, and in `read.notices` what was said about them."""

    def frames(data):
        (tmp_path / "input").write_bytes(data)
        return frames_of(tmp_path / "input", notify=frames.notices.append)

    frames.notices = []
    return frames


@pytest.fixture(params=["name", "pipe", "url", "url of unknown length"])
def by_route(request, tmp_path, read):
    def frames(data):
        if request.param == "name":
            return read(data)
        if request.param == "pipe":
            with piped(data) as name:
                return frames_of(name)
        with servers.http(tmp_path) as server:
            sized = request.param == "url"
            server.special["/a"] = lambda web: web.reply_with_range(data) if sized else web.reply(200, data)
            return frames_of(f"{server.url}/a")

    frames.is_url = request.param.startswith("url")
    return frames


@pytest.mark.parametrize(
    "kind", ["AVIF", "TIFF", "HEIF", "TGA", "JPEG", "BMP", "QOI", "JPEG2000", "ICO", "PCX", "SGI", "DDS"]
)
def test_a_still_by_every_route(by_route, kind):
    picture = quadrants(256, 256)
    [frame] = by_route(encoded(picture, kind, **({"tile_size": 128} if kind == "HEIF" else {})))
    assert frame.image.size == (256, 256)
    assert abs(corners(frame.image) - picture[::255, ::255]).max() < 10


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "GIF", "AVIF"])
def test_an_animation_by_every_route(by_route, kind):
    frames = by_route(animated(kind, lossless=True))
    assert [(number_of(frame), round(frame.time, 3)) for frame in frames] == [(0, 0), (10, 0.1), (20, 0.2)]


def test_a_piped_animation_can_loop_and_a_piped_picture_is_still():
    with piped(animated("WEBP", loop=0)) as name, opened(name, print) as source:
        assert source.loops and source.seekable and not source.still
        assert len(list(source.read())) == len(list(source.read())) == 3
    with piped(encoded(disc(), "PNG")) as name, opened(name, print) as source:
        assert source.still


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "PPM", "BMP", "QOI"])
def test_pictures_one_after_another_are_a_video(by_route, kind):
    frames = by_route(b"".join(encoded(numbered(index), kind) for index in range(5)))
    assert [number_of(frame) for frame in frames] == list(range(5))


def test_a_photo_with_pictures_attached_is_a_still(read):
    assert len(read(encoded(disc(), "MPO", save_all=True, append_images=[Image.fromarray(disc())]))) == 1
    assert len(read(encoded(disc(), "JPEG") + encoded(quadrants(), "JPEG"))) == 1


def icc_profile(space, tags):
    """A version 2 profile with XYZ or Lab as its connection space."""
    tags = {b"wtpt": xyz(0.9642, 1, 0.8249), **tags}
    table = struct.pack(">I", len(tags))
    body = b""
    for name, value in tags.items():
        table += struct.pack(">4sII", name, 132 + 12 * len(tags) + len(body), len(value))
        body += value + bytes(-len(value) % 4)
    kind = b"prtrCMYKLab " if space == b"CMYK" else b"mntr" + space + b"XYZ "
    header = struct.pack(">I4xI12s12x4s28x", 128 + len(table + body), 0x2100000, kind, b"acsp") + tags[b"wtpt"][8:]
    return header.ljust(128, b"\0") + table + body


def xyz(*values):
    return struct.pack(">4s4x3i", b"XYZ ", *(round(value * 65536) for value in values))


def gamma(exponent):
    return struct.pack(">4s4xIH", b"curv", 1, round(exponent * 256))


ADOBE_RGB = icc_profile(
    b"RGB ",
    {
        b"rXYZ": xyz(0.60974, 0.31111, 0.01947),
        b"gXYZ": xyz(0.20528, 0.62567, 0.06087),
        b"bXYZ": xyz(0.14919, 0.06322, 0.74457),
        **dict.fromkeys([b"rTRC", b"gTRC", b"bTRC"], gamma(2.2)),
    },
)


def flat(*colour):
    return np.full((64, 64, len(colour)), colour, np.uint8).squeeze()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF"])
def test_adobe_rgb_is_converted(read, kind):
    [frame] = read(encoded(flat(100, 160, 60), kind, icc_profile=ADOBE_RGB, quality=98))
    assert frame.image.pixels[9, 9].tolist() == pytest.approx((53, 161, 49), abs=5)


def test_a_profile_keeps_transparency_and_serves_palettes_and_grey(read):
    [frame] = read(encoded(flat(100, 160, 60, 77), "PNG", icc_profile=ADOBE_RGB))
    assert frame.image.pixels[9, 9].tolist() == pytest.approx((53, 161, 49, 77), abs=2)
    [frame] = read(encoded(flat(102, 153, 51), "PNG", "P", icc_profile=ADOBE_RGB))
    assert frame.image.pixels[9, 9, 0] < 75
    [frame] = read(encoded(flat(55), "PNG", icc_profile=icc_profile(b"GRAY", {b"kTRC": gamma(1)})))
    assert frame.image.pixels[9, 9].tolist() == pytest.approx((128,) * 3, abs=2)


def test_cmyk_is_converted_by_its_profile(read):
    """In this press, any cyan prints as mid grey."""
    ramp = bytes(range(256))
    grid = bytes([255, 128, 128, 0, 128, 128] * 4 + [128, 128, 128, 0, 128, 128] * 4)
    identity = struct.pack(">9i", *(np.eye(3, dtype=int).ravel() << 16))
    table = struct.pack(">4s4x3Bx", b"mft1", 4, 3, 2) + identity + ramp * 4 + grid + ramp * 3
    [frame] = read(encoded(flat(0, 255, 255), "JPEG", "CMYK", icc_profile=icc_profile(b"CMYK", {b"A2B0": table})))
    assert frame.image.pixels[9, 9].tolist() == pytest.approx((119,) * 3, abs=3)


@pytest.mark.parametrize("profile", [b"junk", icc_profile(b"GRAY", {b"kTRC": gamma(1)}), "sRGB"], ids=range(3))
def test_a_profile_that_is_broken_unsuitable_or_srgb_changes_nothing(read, profile):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes() if profile == "sRGB" else profile
    assert np.array_equal(read(encoded(quadrants(), "PNG", icc_profile=profile))[0].image.pixels, quadrants())


def with_code_points(kind, colour, primaries, transfer):
    data = encoded(flat(*colour), kind, quality=98, color_primaries=primaries, transfer_characteristics=transfer)
    if kind == "PNG":
        return with_chunk(data, b"cICP", bytes([primaries, transfer, 0, 1]))
    at = data.index(b"colrnclx") + 8
    return data[:at] + struct.pack(">HH", primaries, transfer) + data[at + 4 :]


@pytest.mark.parametrize("kind", ["PNG", "AVIF", "HEIF"])
def test_display_p3_that_is_stated_by_number(read, kind):
    [frame] = read(with_code_points(kind, (200, 100, 60), primaries=12, transfer=13))
    assert frame.image.pixels[9, 9].tolist() == pytest.approx((215, 93, 46), abs=5)


@pytest.mark.parametrize("kind", ["PNG", "HEIF"])
def test_an_hdr_picture_is_tone_mapped(read, kind):
    [frame] = read(with_code_points(kind, (148, 148, 148), primaries=9, transfer=16))
    assert corners(frame.image).min() > 195


def test_a_profile_in_a_videos_frames_does_not_crash():
    done = asciicam("-", "--cols", 20, input=encoded(disc(), "PNG", icc_profile=ADOBE_RGB) * 3)
    assert (done.returncode, done.stdout.count("\f")) == (0, 2)
    assert done.stderr.count("has an ICC profile") == 1


def turned(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return encoded(quadrants(), kind, exif=exif)


OPENED_BY_THE_CALLER = {
    **{f"turned {kind}": lambda kind=kind: turned(kind, 6) for kind in ("JPEG", "PNG", "TIFF", "WEBP", "AVIF")},
    "mirrored": lambda: turned("JPEG", 2),
    "junk EXIF": lambda: with_junk_exif("WEBP"),
    "Adobe RGB": lambda: encoded(flat(100, 160, 60), "JPEG", icc_profile=ADOBE_RGB),
    "Adobe RGB with alpha": lambda: encoded(flat(100, 160, 60, 200), "PNG", icc_profile=ADOBE_RGB),
    "CMYK": lambda: encoded(quadrants(), "JPEG", "CMYK"),
    "16 bits": lambda: encoded(disc()[..., 0].astype(np.uint16) * 257, "PNG"),
    "12 bits": lambda: encoded(disc()[..., 0].astype(np.uint16) * 16, "TIFF"),
    "real values": lambda: encoded(disc()[..., 0].astype(np.float32) / 255, "TIFF"),
}


@pytest.mark.parametrize("case", OPENED_BY_THE_CALLER)
def test_a_pillow_image_is_drawn_as_its_file_is_and_left_unchanged(read, case):
    def drawn(picture):
        frame = Renderer(24, "shaded").render(picture)
        return frame.text, frame.colours.tolist()

    data = OPENED_BY_THE_CALLER[case]()
    picture = Image.open(io.BytesIO(data))
    assert drawn(picture) == drawn(picture) == drawn(read(data)[0])
    untouched = Image.open(io.BytesIO(data))
    untouched.load()
    assert (picture.mode, picture.size, picture.info) == (untouched.mode, untouched.size, untouched.info)
    assert picture.tobytes() == untouched.tobytes()


@pytest.mark.parametrize("mode", Image.MODES)
def test_every_mode_of_pillow_is_drawn_unless_it_is_empty(mode):
    assert Renderer(24, "shaded").render(Image.new(mode, (96, 64))).glyphs.shape == (8, 24)
    with pytest.raises(ValueError, match="a picture must be"):
        Renderer(24, "shaded").render(Image.new(mode, (0, 0)))


def long_notes():
    notes = PngImagePlugin.PngInfo()
    notes.add_text("History", "one more edit; " * 100_000, zip=True)
    return notes


def with_chunk(png, kind, data, checksum=None, at=33):
    checksum = zlib.crc32(kind + data) if checksum is None else checksum
    return png[:at] + struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum) + png[at:]


def with_junk_exif(kind):
    exif = Image.Exif()
    exif[0x010E] = "careless"
    return encoded(quadrants(), kind, exif=exif.tobytes()).replace(b"MM\0*\0\0\0\x08", b"careless")


FAULTS = {
    **{f"EXIF in {kind}": lambda kind=kind: with_junk_exif(kind) for kind in ("PNG", "WEBP", "JPEG", "AVIF", "HEIF")},
    **{
        f"last byte of {kind}": lambda kind=kind: encoded(quadrants(), kind)[:-1]
        for kind in ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "PPM", "TGA", "QOI")
    },
    "last byte of progressive JPEG": lambda: encoded(quadrants(), "JPEG", progressive=True)[:-1],
    "end marker of JPEG": lambda: encoded(quadrants(), "JPEG")[:-2],
    "end chunk of PNG": lambda: encoded(quadrants(), "PNG")[:-14],
    "cut XMP in WEBP": lambda: encoded(quadrants(), "WEBP", xmp=b"x" * 99)[:-50],
    "long text": lambda: encoded(quadrants(), "PNG", pnginfo=long_notes()),
    "long profile": lambda: encoded(quadrants(), "PNG", icc_profile=bytes(2_000_000)),
    "bad checksum": lambda: with_chunk(encoded(quadrants(), "PNG"), b"tEXt", b"a\0b", checksum=0),
    "short chunk at the end": lambda: with_chunk(encoded(quadrants(), "PNG"), b"pHYs", b"\0", at=-12),
    "short segment": lambda: b"\xff\xd8\xff\xe2\0\x0eICC_PROFILE\0" + encoded(quadrants(), "JPEG")[2:],
}


@pytest.mark.parametrize("fault", FAULTS)
def test_whole_pixels_are_drawn_whatever_is_wrong_beside_them(read, fault, recwarn):
    [frame] = read(FAULTS[fault]())
    assert abs(corners(frame.image) - quadrants()[::63, ::95]).max() < 30
    assert not read.notices and not recwarn


def test_an_animation_keeps_its_frames_despite_its_metadata(read):
    assert len(read(with_chunk(animated("PNG"), b"pHYs", b"\0", at=-12))) == 3
    assert len(read(animated("GIF")[:-1])) == 3
    assert not read.notices


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "BMP"])
def test_half_a_picture_is_not_passed_off_as_whole(read, kind):
    data = encoded(np.random.default_rng(0).integers(256, size=(64, 64, 3), dtype=np.uint8), kind)
    try:
        read(data[: len(data) // 2])
    except AsciicamError as refusal:
        read.notices.append(str(refusal))
    [said] = read.notices
    assert "input is damaged" in said and "\n" not in said


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        *((kind, {}) for kind in ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "PPM", "QOI")),
        ("GIF", {"interlace": False}),
        ("JPEG", {"progressive": True}),
        ("HEIF", {"tile_size": 64}),
    ],
    ids=str,
)
def test_a_photo_that_lacks_its_last_pixels_is_drawn_with_a_notice(read, kind, options):
    grain = np.random.default_rng(0).integers(20, size=(192, 256, 3), dtype=np.uint8)
    data = encoded(quadrants(256, 192) + grain, kind, **options)
    [whole] = read(data)
    [frame] = read(data[:-60])
    assert abs(corners(frame.image) - corners(whole.image)).max() < 10
    assert read.notices == ["input is damaged: a part of the picture may be missing"]


def test_a_picture_with_no_pixels_left_is_refused(read):
    png = encoded(quadrants(), "PNG")
    compressed_tiff = encoded(disc(width=640, height=480), "TIFF", compression="tiff_lzw")
    for data in (png[: png.index(b"IDAT") + 6], compressed_tiff[:-10]):
        with pytest.raises(AsciicamError, match=r"cannot be (decoded|read)"):
            read(data)


def test_an_avif_that_only_ffmpeg_reads_is_drawn(by_route):
    data = encoded(quadrants(), "AVIF").replace(b"ispe", b"free")  # early encoders left the size out
    [frame] = by_route(data)
    assert abs(corners(frame.image) - quadrants()[::63, ::95]).max() < 10


def test_a_photo_of_200_megapixels_is_drawn(read):
    file = io.BytesIO()
    Image.linear_gradient("L").resize((16384, 12288), Image.Resampling.NEAREST).save(file, "JPEG")
    [frame] = read(file.getvalue())
    assert frame.image.size == (16384, 12288)
    assert frame.image.planes((4, 4), None).luma[:, 0].tolist() == pytest.approx([32, 96, 160, 224], abs=2)


@pytest.mark.parametrize("bits", [10, 12, 14, 16])
@pytest.mark.parametrize("suffix", [".tiff", ".png"])
@pytest.mark.parametrize("colour", [False, True])
def test_sensor_data_in_sixteen_bits_fills_the_range(read, bits, suffix, colour):
    picture = quadrants() if colour else disc()
    levels = np.round(picture / 255 * (2**bits - 1)).astype(np.uint16)
    [frame] = read(cv2.imencode(suffix, levels[..., ::-1] if colour else levels[..., 0])[1].tobytes())
    assert abs(frame.image.pixels - picture.astype(int)).max() <= 1


@pytest.mark.parametrize("gap", [np.nan, np.inf, -3.4e38])
@pytest.mark.parametrize("colour", [False, True])
def test_a_gap_in_real_valued_data_is_black(read, gap, colour):
    levels = disc(ink=255).astype(np.float32) / 100
    levels[0, 0] = gap
    uncompressed = [cv2.IMWRITE_TIFF_COMPRESSION, 1]
    [frame] = read(cv2.imencode(".tiff", levels if colour else levels[..., 0], uncompressed)[1].tobytes())
    assert frame.image.pixels[(0, 5, 120), (0, 5, 160), 0].tolist() == [0, 40, 255]


@pytest.mark.parametrize(
    ("dtype", "offset", "gain", "stray"),
    [(np.float32, 5000, 0.1, 5004), (np.uint16, 7000, 2, 7080), (np.uint16, 0, 16, 65535), (np.float32, 0, 1, -9999)],
    ids=["heights", "temperatures", "a hot pixel", "an unnamed gap"],
)
def test_data_that_uses_little_of_its_scale_is_not_blank(read, dtype, offset, gain, stray):
    levels = (offset + gain * disc()[..., 0].astype(float)).astype(dtype)
    levels[0, 0] = stray
    [frame] = read(encoded(levels, "TIFF"))
    assert frame.image.pixels[(5, 120), (5, 160), 0].tolist() == [0, 255]


def test_a_map_may_name_the_value_of_its_gaps(read):
    levels = disc(ink=255)[..., 0].astype(np.int32)
    levels[:20] = -9999
    [frame] = read(encoded(levels, "TIFF", tiffinfo={42113: "-9999"}))
    assert frame.image.pixels[(0, 30, 120), (0, 5, 160), 0].tolist() == [0, 40, 255]


def test_further_pages_are_mentioned(read):
    assert len(read(animated("TIFF"))) == 1
    assert read.notices == ["input holds several pictures, of which only the main one is drawn"]


def test_signed_data_keeps_what_is_below_zero(read):
    [frame] = read(encoded(np.int32([[-1000, 0, 1000]]), "TIFF"))
    assert frame.image.pixels[0, :, 0] == pytest.approx([0, 128, 255], abs=1)


@pytest.mark.parametrize(
    "data",
    [
        RED_HALF.encode(),
        gzip.compress(RED_HALF.encode()),
        RED_HALF.encode("utf-16"),
        f'\ufeff<?xml version="1.0"?>\n<!-- <html> -->\n<!DOCTYPE svg [<!ENTITY a "b">]>{RED_HALF}'.encode(),
    ],
    ids=["plain", "gzipped", "UTF-16", "with a prologue"],
)
def test_svg(by_route, data):
    [frame] = by_route(data)
    assert frame.image.size == (2000, 1000)
    assert frame.image.pixels[500, (500, 1500)].tolist() == [[255, 0, 0, 255], [0, 0, 0, 0]]


def test_svg_text_is_drawn_without_its_font(read):
    [frame] = read(SVG.format('<text y="9" font-size="9" font-family="No Such Font">Hi</text>').encode())
    assert frame.image.pixels[..., 3].any()


def test_svg_draws_what_it_embeds_and_loads_nothing_else(read, tmp_path, monkeypatch):
    def data_url(kind, data):
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    def image(target, attribute="href"):
        return SVG.format(f'<image width="20" height="10" {attribute}="{target}"/>').encode()

    monkeypatch.chdir(tmp_path)
    private = tmp_path / "private.png"
    private.write_bytes(encoded(quadrants(), "PNG"))
    assert read(image(data_url("png", private.read_bytes())))[0].image.pixels.any() and not read.notices
    with servers.http(tmp_path) as server:
        for drawing in (
            image(private),
            image(private.name, "l:href"),
            image(private.as_uri()),
            image(f"{server.url}/private.png"),
            image(data_url("svg+xml", image(private))),
            SVG.format(
                f'<filter id="f"><feImage href="{private}"/></filter><rect width="9" height="9" filter="url(#f)"/>'
            ).encode(),
        ):
            assert not read(drawing)[0].image.pixels.any()
    assert not server.requests and "links to other files" in read.notices[0]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"\xff\x0a" + bytes(99), "JPEG XL"),
        (b"\0\0\0\x0cJXL \r\n\x87\n" + bytes(99), "JPEG XL"),
        (with_chunk(encoded(quadrants(), "PNG"), b"CgBI", b"\x50\0\x20\x06", at=8), "Apple's CgBI"),
        (b"\0\0\0\x18ftypcrx " + bytes(99), "raw photo"),
        (b"FUJIFILMCCD-RAW 0201" + bytes(99), "raw photo"),
        (b"II\xbc\x01" + bytes(99), "JPEG XR"),
        (b"gimp xcf v011\0" + bytes(99), "GIMP"),
        (encoded(quadrants(), "TIFF").replace(UNCOMPRESSED, UNCOMPRESSED[:-2] + b"\x47\x88"), "TIFF picture that"),
        (encoded(quadrants(), "HEIF").replace(b"hvc", b"vvc"), "HEIF picture that"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\n<!DOCTYPE HTML><html><svg/></html>", "web page"),
        (b"<svg><g></svg>", "SVG that cannot be drawn"),
        (b"", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_drawn_is_named(by_route, data, words):
    with pytest.raises(AsciicamError, match=words) as refusal:
        by_route(data)
    assert "damaged" not in str(refusal.value) and "\n" not in str(refusal.value)


def test_a_dash_manifest_is_named_unless_it_has_a_url_for_yt_dlp_to_try(by_route):
    with pytest.raises(AsciicamError, match="yt-dlp" if by_route.is_url else "a DASH stream") as refusal:
        by_route(b'<?xml version="1.0"?><MPD xmlns="urn:mpeg:dash:schema:mpd:2011"/>')
    assert "damaged" not in str(refusal.value) and "\n" not in str(refusal.value)


def test_an_oversized_picture_is_refused_by_every_route(by_route):
    with pytest.raises(AsciicamError, match=r"20000 x 20000.*210 megapixels"):
        by_route(b"P5 20000 20000 255\n" + bytes(99))


def test_the_trainers_reader_takes_pictures_only(tmp_path):
    (tmp_path / "a.gif").write_bytes(animated("GIF"))
    assert np.array_equal(load_picture(tmp_path / "a.gif").pixels, numbered(0))
    with pytest.raises(AsciicamError, match="not a picture"):
        load_picture(write_clip(tmp_path / "a.mp4", [disc()]))


def test_reading_leaves_the_settings_of_the_process_alone(tmp_path):
    (tmp_path / "a.heic").write_bytes(encoded(quadrants(), "HEIF"))
    (tmp_path / "a.jpg").write_bytes(encoded(quadrants(), "JPEG")[:-2])
    program = """
import importlib, logging, os, pkgutil, ssl, sys, warnings
import av, cv2, requests
from PIL import Image, ImageFile, PngImagePlugin
import asciicam.sources as sources

def settings():
    pillow = Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES, PngImagePlugin.MAX_TEXT_CHUNK
    pillow += ("HEIF" in Image.OPEN,)
    return pillow, warnings.filters[:], logging.getLogger("PIL").handlers[:], dict(os.environ), ssl.SSLContext

before = settings()
for module in pkgutil.walk_packages(sources.__path__, "asciicam.sources."):
    importlib.import_module(module.name)
for name in sys.argv[1:]:
    sources.opening.open_source(sources.inputs.named(name), print)
assert settings() == before
"""
    subprocess.run([sys.executable, "-c", program, tmp_path / "a.heic", tmp_path / "a.jpg"], check=True)
