"""Files as people have them: upright, in proportion, in the right colours, whatever their name or state."""

import shutil
import struct
import zlib
from fractions import Fraction

import av
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps

from asciicam import AsciicamError, Renderer
from tests.support.media import (
    asciicam,
    corners,
    disc,
    fails_with,
    frames_of,
    number_of,
    numbered,
    opened,
    piped,
    quadrants,
    write_clip,
)
from tests.support.systems import posix_only


def assert_shows(path, expected, tolerance=8):
    image = frames_of(path)[0].image
    assert image.size == expected.shape[1::-1]
    assert abs(corners(image) - expected[[0, -1]][:, [0, -1]]).max() <= tolerance
    luma = image.planes((8, 8), None).luma[1::5, 1::5]
    assert luma.argmax() == expected[[0, -1]][:, [0, -1]].sum(axis=2).argmax()


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("suffix", ["jpg", "tiff", "webp"])
def test_exif_orientations(tmp_path, orientation, suffix):
    picture = Image.fromarray(quadrants())
    picture.getexif()[0x0112] = orientation
    picture.save(
        path := tmp_path / f"photo.{suffix}",
        exif=picture.getexif(),
        **({} if suffix == "tiff" else {"quality": 95}),
    )
    assert_shows(path, np.array(ImageOps.exif_transpose(picture)))


@pytest.mark.parametrize(
    ("mode", "suffix"),
    [("CMYK", "jpg"), ("P", "gif"), ("P", "png"), ("RGB", "bmp"), ("RGB", "ppm"), ("RGB", "avif")],
)
def test_picture_modes(tmp_path, mode, suffix):
    Image.fromarray(quadrants()).convert(mode, palette=Image.Palette.ADAPTIVE).save(path := tmp_path / f"a.{suffix}")
    assert_shows(path, quadrants())


def test_heic(tmp_path):
    pillow_heif.from_pillow(Image.fromarray(quadrants())).save(tmp_path / "IMG_1.HEIC", quality=95)
    assert_shows(tmp_path / "IMG_1.HEIC", quadrants())


@pytest.mark.parametrize("suffix", ["png", "pgm", "tiff"])
def test_sixteen_bits_are_not_clipped(tmp_path, suffix):
    Image.fromarray(disc()[..., 0].astype(np.uint16) * 257).save(path := tmp_path / f"deep.{suffix}")
    assert np.array_equal(frames_of(path)[0].image.pixels, disc())


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_animations_keep_their_frames_and_delays(tmp_path, suffix):
    first, *rest = (Image.fromarray(numbered(10 * index)) for index in range(3))
    first.save(
        path := tmp_path / f"a.{suffix}",
        save_all=True,
        append_images=rest,
        duration=[50, 300, 120],
        lossless=True,
    )
    assert [(number_of(f), round(f.time, 3)) for f in frames_of(path)] == [(0, 0), (10, 0.05), (20, 0.35)]
    assert [number_of(frame) for frame in frames_of(path, 0.2)] == [10, 20]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_phone_video_is_upright(tmp_path, degrees, mirrored):
    path = write_clip(
        tmp_path / "a.mov", [quadrants()], setup=lambda video: video.set_display_rotation(degrees, mirrored)
    )
    turned = np.rot90(quadrants(), degrees // 90)
    assert_shows(path, turned[:, ::-1] if mirrored else turned)


@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuv444p", "yuv420p10le", "yuv422p16le", "bgr0"])
@pytest.mark.parametrize(("colourspace", "colour_range"), [(1, 1), (5, 2)])
def test_video_colours_at_an_odd_size(tmp_path, pix_fmt, colourspace, colour_range):
    def tag(video):
        video.codec_context.colorspace, video.codec_context.color_range = colourspace, colour_range

    picture = quadrants(97, 65)
    assert_shows(write_clip(tmp_path / "a.mkv", [picture], codec="ffv1", pix_fmt=pix_fmt, setup=tag), picture, 4)


@pytest.mark.parametrize(("transfer", "paper_white"), [(16, 148), (18, 191)])
def test_hdr_is_not_washed_out(tmp_path, transfer, paper_white):
    def tag(video):
        video.codec_context.color_trc, video.codec_context.colorspace = transfer, 9

    picture = (quadrants() * (paper_white / 235)).astype(np.uint8)
    shown = corners(frames_of(write_clip(tmp_path / "a.mp4", [picture], pix_fmt="yuv420p10le", setup=tag))[0].image)
    assert shown[1, 1].min() > 195 and shown[0, 0, 0] > 5 * shown[0, 0, 1:].max()


@pytest.mark.parametrize(("primaries", "expected"), [(1, (200, 100, 60)), (12, (215, 93, 46)), (9, (242, 77, 46))])
def test_video_with_a_wide_gamut_is_converted(tmp_path, primaries, expected):
    def tag(video):
        video.codec_context.color_primaries = primaries

    path = write_clip(tmp_path / "a.mp4", [np.full((48, 64, 3), (200, 100, 60), np.uint8)], setup=tag)
    assert corners(frames_of(path)[0].image)[0, 0].tolist() == pytest.approx(expected, abs=6)


def grey_picture(codec, pix_fmt):
    encoder = av.CodecContext.create(codec, "w")
    encoder.width, encoder.height, encoder.pix_fmt = 64, 48, pix_fmt
    [packet] = encoder.encode(av.VideoFrame.from_ndarray(np.full((48, 64, 3), 55, np.uint8), "rgb24"))
    return bytes(packet)


@pytest.mark.parametrize(("codec", "pix_fmt"), [("exr", "gbrpf32le"), ("sunrast", "bgr24")])
def test_a_picture_that_ffmpeg_reads_is_still(tmp_path, codec, pix_fmt):
    data = grey_picture(codec, pix_fmt)
    (tmp_path / "picture").write_bytes(data)
    with piped(data) as pipe, opened(pipe) as from_pipe, opened(tmp_path / "picture") as from_file:
        assert from_pipe.still and from_file.still


def test_such_pictures_one_after_another_all_play():
    with piped(grey_picture("dpx", "rgb24") * 3) as pipe:
        assert len(frames_of(pipe)) == 3


def test_linear_light_is_not_drawn_dark(tmp_path):
    (tmp_path / "a.exr").write_bytes(grey_picture("exr", "gbrpf32le"))
    image = frames_of(tmp_path / "a.exr")[0].image
    assert corners(image)[0, 0].tolist() == pytest.approx([128] * 3, abs=3)
    assert image.planes((8, 8), None).luma.mean() == pytest.approx(128, abs=3)


def test_pixels_that_are_not_square(tmp_path):
    def stretch(video):
        video.codec_context.sample_aspect_ratio = Fraction(2)

    assert frames_of(write_clip(tmp_path / "a.mp4", [quadrants()], setup=stretch))[0].image.size == (192, 64)


def test_transparent_video_is_blank_there(tmp_path):
    picture = np.dstack([np.full((240, 320, 3), 200, np.uint8), disc(ground=0, ink=255)[..., 0]])
    path = write_clip(tmp_path / "a.webm", [picture], codec="libvpx-vp9", pix_fmt="yuva420p")
    rows = Renderer(40, "shaded").render(frames_of(path)[0].image).text.splitlines()
    assert rows[7][:5] == "     " and rows[7][20] != " "


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_seeking_is_exact_with_uneven_frames_and_a_late_start(tmp_path, suffix):
    times = np.cumsum(np.random.default_rng(0).choice([0.02, 0.04, 0.6], 40))
    path = write_clip(
        tmp_path / f"a.{suffix}",
        [numbered(n) for n in range(40)],
        list(times + (5 if suffix == "ts" else -times[0])),
    )
    assert [frame.time for frame in frames_of(path)] == pytest.approx(times - times[0], abs=0.002)
    for index in (0, 1, 9, 10, 11, 25, 39):
        assert [number_of(f) for f in frames_of(path, times[index] - times[0] + 0.01)] == list(range(index, 40))
    assert [number_of(frame) for frame in frames_of(path, 999)] == [39]


def test_a_raw_stream_with_no_timestamps_can_be_sought(tmp_path):
    path = write_clip(tmp_path / "a.h264", [numbered(n) for n in range(30)])
    assert [number_of(frame) for frame in frames_of(path, 1.01)] == [25, 26, 27, 28, 29]


def test_repeated_timestamps_lose_no_frame(tmp_path):
    with av.open(path := tmp_path / "a.mkv", "w") as output:
        video = output.add_stream("ffv1", 25, width=64, height=48)
        for index in range(6):
            [packet] = video.encode(av.VideoFrame.from_ndarray(numbered(index), "rgb24"))
            packet.pts = packet.dts = index // 2 * 2
            output.mux(packet)
    frames = frames_of(path)
    assert [number_of(frame) for frame in frames] == list(range(6))
    assert (np.diff([frame.time for frame in frames]) > 0).all()


def test_size_and_timestamps_may_start_over_mid_stream(tmp_path):
    wide, tall = (write_clip(tmp_path / f"{w}.ts", [quadrants(w, 64)] * 40).read_bytes() for w in (128, 32))
    (tmp_path / "both.ts").write_bytes(wide + tall)
    heights = [frame.count("\n") for frame in asciicam(tmp_path / "both.ts", "--cols", 16).stdout.split("\f\n")]
    assert heights == [4] * 40 + [16] * 40
    assert frames_of(tmp_path / "both.ts")[-1].time == pytest.approx(79 / 25, abs=0.05)


def with_streams(path, *streams):
    """Each stream is a codec, a width, and whether it is cover art."""
    with av.open(path, "w") as output:
        audio = output.add_stream("aac", 48000, layout="mono")
        videos = [output.add_stream(codec, 25, width=width, height=64) for codec, width, _ in streams]
        for video, (codec, _, cover) in zip(videos, streams, strict=True):
            video.cctx.pix_fmt = "rgb24" if codec == "png" else "yuv420p"
            video.disposition = av.stream.Disposition.attached_pic if cover else av.stream.Disposition.default
        for video in videos:
            output.mux(video.encode(av.VideoFrame.from_ndarray(quadrants(video.cctx.width), "rgb24")) + video.encode())
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 4800), np.int16), "s16", "mono")
        silence.sample_rate = 48000
        output.mux(audio.encode(silence) + audio.encode())
    return path


def test_the_largest_stream_plays_and_cover_art_does_not(tmp_path):
    path = with_streams(tmp_path / "a.mp4", ("libx264", 32, False), ("libx264", 96, False), ("png", 200, True))
    assert frames_of(path)[0].image.size == (96, 64)
    fails_with(asciicam(with_streams(tmp_path / "song.mp4", ("png", 200, True))), "sound but no video")


@pytest.mark.parametrize(
    "name",
    [
        "12:30 take.mp4",
        "100%d.png",
        "[red].png",
        "видео 日本.MP4",
        "wrong.txt",
        *(pytest.param(name, marks=posix_only("such names")) for name in ("a\x1b[2J\n.gif", "concat:a|b", "\udcff")),
    ],
)
def test_a_name_is_only_a_name(tmp_path, monkeypatch, clip, name):
    monkeypatch.chdir(tmp_path)
    shutil.copy(clip, name)
    assert len(frames_of(name)) == 50
    Image.fromarray(quadrants()).save(name, "PNG")
    assert_shows(name, quadrants())


def test_tags_that_are_not_utf_8(tmp_path):
    path = write_clip(tmp_path / "a.mkv", [disc()], setup=lambda video: video.metadata.update(title="cafe noir"))
    path.write_bytes(path.read_bytes().replace(b"cafe noir", b"caf\xe9 noir"))
    assert len(frames_of(path)) == 1


def test_what_is_no_medium_gives_one_line(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("Shopping list\n" * 200)
    fails_with(asciicam(tmp_path / "empty.mp4"), "is empty")
    (tmp_path / "nothing").mkdir()
    fails_with(asciicam(tmp_path / "nothing"), "nothing")
    fails_with(asciicam(tmp_path / "notes.txt"), "not a video or a picture")
    fails_with(asciicam(tmp_path / "gone\x1b[2J.mp4"), "cannot open", "gone\\x1b[2J.mp4")


@pytest.mark.parametrize("suffix", ["mkv", "mp4", "gif"])
def test_a_truncated_video_plays_what_is_there_and_says_so(tmp_path, suffix):
    pictures, path = [disc(60 + 4 * n) for n in range(50)], tmp_path / f"a.{suffix}"
    if suffix == "gif":
        Image.fromarray(pictures[0]).save(path, save_all=True, append_images=map(Image.fromarray, pictures[1:]))
    else:
        write_clip(path, pictures, options={"movflags": "+faststart"} if suffix == "mp4" else {})
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    done = asciicam(path, "--cols", 20)
    assert done.returncode == 0 and 15 < done.stdout.count("\f") < 45
    assert "damaged: skipped" in done.stderr and done.stderr.count("\n") == 1


def test_a_damaged_tiff_gives_one_line(tmp_path):
    Image.fromarray(disc()).save(path := tmp_path / "a.tiff")
    samples_per_pixel = struct.pack("<HHI", 277, 3, 1)
    path.write_bytes(path.read_bytes().replace(samples_per_pixel + b"\x03\0", samples_per_pixel + b"\0\x08"))
    fails_with(asciicam(path), "a.tiff")


def test_flipped_bits_give_frames_or_a_clear_error(tmp_path, clip):
    rng, outcomes = np.random.default_rng(0), set()
    for _ in range(30):
        data = np.fromfile(clip, np.uint8)
        data[rng.integers(len(data), size=20)] ^= 0x55
        data.tofile(tmp_path / "a.mp4")
        try:
            outcomes.add(bool(frames_of(tmp_path / "a.mp4", notify=outcomes.add)))
        except AsciicamError:
            outcomes.add("refused")
    assert True in outcomes and any("broken packet" in str(outcome) for outcome in outcomes)


@posix_only("a limit on memory")
def test_sizes_past_the_limits_are_refused_in_little_memory(tmp_path):
    def capped():
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    Image.new("L", (1, 60000)).save(tmp_path / "tall.png")
    fails_with(asciicam(tmp_path / "tall.png", preexec_fn=capped), "1 x 60000", "limit")
    png = bytearray((tmp_path / "tall.png").read_bytes())
    png[16:24] = struct.pack(">II", 60000, 60000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "huge.png").write_bytes(png)
    fails_with(asciicam(tmp_path / "huge.png", preexec_fn=capped), "60000 x 60000", "210 megapixels")
