"""What the command makes of each source: its style, the frame that stands for it, and its excerpt."""

import cv2
import numpy as np
import pytest
from PIL import Image

from asciicam import Renderer
from asciicam.outputs.raster.raster import rasterise
from tests.support.drawn import pictures_in
from tests.support.films import srt
from tests.support.media import asciicam, disc, fails_with, opened, write_clip

PHOTO = cv2.resize(np.random.default_rng(0).integers(0, 256, (18, 32, 3), np.uint8), (320, 180))
PANE = {"FZF_PREVIEW_COLUMNS": "40", "FZF_PREVIEW_LINES": "20", "COLORTERM": "truecolor", "NO_COLOR": ""}


@pytest.fixture
def saved(tmp_path):
    def save(picture, name="in.png"):
        Image.fromarray(picture).save(tmp_path / name)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ([], {"style": "glow"}),
        (["--style", "auto", "--color", "256"], {"style": "glow", "color": "256"}),
        (["--background", "light"], {"style": "comic", "background": "light"}),
        (["--color", "16"], {"color": "16"}),
        (["--charset", "|-"], {"charset": "|-"}),
        (["--trim"], {"trim": True}),
        (["--unicode", "--tint", "amber"], {"style": "glow", "unicode": True, "tint": "amber"}),
    ],
)
def test_the_style_of_a_saved_photo(saved, tmp_path, options, settings):
    asciicam(saved(PHOTO), "--cols", 40, *options, "-o", tmp_path / "out.png")
    assert np.array_equal(
        pictures_in(tmp_path / "out.png")[0], rasterise(Renderer(40, **settings).render(PHOTO), (10, 20))
    )


def test_plain_text_stays_in_lines_and_a_preview_does_not(saved, tmp_path):
    photo, lines = saved(PHOTO), Renderer(40).render(PHOTO)
    asciicam(photo, "--cols", 40, "-o", tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == asciicam(photo, "--cols", 40, "--print").stdout == lines.text
    assert asciicam(photo, "--cols", 40, "--color", "truecolor").stdout == lines.ansi()
    assert asciicam(photo, "--print", env=PANE).stdout == Renderer(40, "glow").render(PHOTO).ansi()
    assert "38;2;" in asciicam(photo, "--tint", "green", env={"NO_COLOR": ""}).stdout


def test_drawings_and_logos_are_told_from_photos(saved):
    def is_artwork(picture, name="in.png"):
        with opened(saved(picture, name)) as source:
            return source.is_artwork(80)

    paper = np.full((240, 320, 3), 255, np.uint8)
    logo = cv2.circle(paper.copy(), (100, 120), 70, (220, 30, 30), -1, cv2.LINE_AA)
    cut_out = np.dstack([cv2.resize(PHOTO, (320, 240)), disc(ground=0, ink=255)[..., 0]])
    on_paper = np.where(cut_out[..., 3:], cut_out[..., :3], paper)
    assert is_artwork(logo) and is_artwork(logo, "logo.jpg") and is_artwork(cut_out) and is_artwork(disc())
    assert not is_artwork(PHOTO) and not is_artwork(on_paper)


def test_the_viewer_chooses_for_each_input_until_the_user_does(terminal, saved):
    viewer = terminal(saved(PHOTO), saved(disc(), "logo.png")).until("1/2  glow")
    viewer.type("\x1b]11;rgb:ffff/ffff/ffff\x1b\\")
    viewer.until("1/2  comic").type(">")
    viewer.until("2/2  lines").type("ttt<")
    viewer.until("1/2  shaded").type("ug")
    viewer.until("shaded  unicode  green").until(lambda: any("⠁" <= char <= "⣿" for char in viewer.text)).type("gg")
    viewer.until(lambda: "green" not in viewer.text and "amber" not in viewer.text)


def test_a_terminal_without_utf_8_gets_letters(terminal, saved):
    viewer = terminal(saved(disc()), "--unicode", env={"LC_ALL": "C"}).until("need a terminal").until("___")
    assert "?" not in "".join(viewer.picture)


@pytest.mark.parametrize("through_pipe", [False, True])
def test_a_preview_is_never_the_black_that_a_film_opens_on(tmp_path, through_pipe):
    film = write_clip(tmp_path / "a.mkv", [disc() * 0] * 20 + [disc()] * 30)
    (tmp_path / "a.srt").write_text(srt((0, 0.5, "early"), (0.7, 2, "later")))
    source, data = ("-", {"input": film.read_bytes()}) if through_pipe else (film, {})
    text = asciicam(source, "--print", "--subs", tmp_path / "a.srt", **data).stdout
    assert "___" in text and "later" in text
    assert not asciicam(source, "--print", "--start", 0, **data).stdout.strip()


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_start_and_end_take_a_percentage(tmp_path, name):
    pictures = [disc(60 + 4 * n) for n in range(50)]
    if name == "a.mp4":
        write_clip(tmp_path / name, pictures)
    else:
        first, *rest = map(Image.fromarray, pictures)
        first.save(tmp_path / name, save_all=True, append_images=rest, duration=40)
    by_share = asciicam(tmp_path / name, "--start", "50%", "--end", "80%").stdout
    assert by_share == asciicam(tmp_path / name, "--start", 1, "--end", 1.6).stdout and by_share.count("\f") == 14
    fails_with(asciicam(tmp_path / name, "--start", 1, "--end", "10%"), "later than --start")


def test_a_percentage_needs_a_length(tmp_path):
    stream = write_clip(tmp_path / "a.ts", [disc()] * 9).read_bytes()
    fails_with(asciicam("-", "--start", "10%", input=stream), "how long")
    fails_with(asciicam("--demo", "--start", "101%"), "to 100", status=2)


def test_the_viewer_starts_at_a_percentage(terminal):
    terminal("--demo", "--start", "50%", "--end", "51%").until("0:06 ")


@pytest.mark.parametrize("suffix", [".png", ".svg", ".mp4", ".gif"])
@pytest.mark.parametrize("cols", [80, 100])
def test_a_height_gives_the_pictures_own_width(saved, tmp_path, suffix, cols):
    output = (tmp_path / "out").with_suffix(suffix)
    asciicam(saved(PHOTO), "--height", 1080, "--cols", cols, "--style", "painted", "-o", output)
    [picture] = pictures_in(output)
    assert picture.shape == (1080, 1920, 3)
    assert min(edge.mean() for edge in (picture[0], picture[-1], picture[:, 0], picture[:, -1])) > 60
