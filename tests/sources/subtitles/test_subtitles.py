"""Subtitles are the right plain text at the right time, and the chosen sound is the one that plays."""

import math
import threading
import unicodedata
from contextlib import ExitStack

import pytest
from av.stream import Disposition
from hypothesis import given
from hypothesis import strategies as st

import asciicam
from asciicam import AsciicamError
from asciicam.sources.source import Sound
from asciicam.sources.subtitles import cues, external, languages, markup
from asciicam.sources.tracks import Track
from asciicam.sources.video import embedded as inner
from tests.support import servers
from tests.support.films import ASS_HEADER, pitch, srt, write_film
from tests.support.media import number_of, piped

CUES = [(1, 3, "Grüße, 世界"), (4, 50, "a long one"), (20, 22, "over it"), (52, 53, "a < b {so}")]
SHOWN = {0: "", 1: "Grüße, 世界", 2: "Grüße, 世界", 3: "", 21: "a long one\nover it", 45: "a long one", 50: ""}
LANGUAGES = [(440, {"language": "eng"}), (880, {"language": "fra", "title": "Com\x1b[2Jments"})]


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    tracks = [("srt", CUES, {"language": "deu"}), ("srt", [(0, 9, "signs")], {"disposition": Disposition.forced})]
    return write_film(tmp_path_factory.mktemp("film") / "film.mkv", 55, tracks, LANGUAGES)


@pytest.fixture
def bare(tmp_path):
    return write_film(tmp_path / "film.mkv", 3)


@pytest.fixture(params=["whole", "by looking back"])
def size(request, monkeypatch):
    if request.param != "whole":
        monkeypatch.setattr(inner, "MEASURED_BYTES", 0)
        monkeypatch.setattr(inner, "REMOTE_BYTES", 1)


def caption_after_seek(video, time):
    frame = next(video.frames(time))
    assert number_of(frame) == time
    video.source.subtitles.wait()
    return video.source.subtitles.at(frame.time)


@pytest.mark.parametrize("origin", [0, 100])
@pytest.mark.parametrize(("codec", "suffix"), [("srt", "mkv"), ("ass", "mkv"), ("webvtt", "webm")])
def test_cues_are_right_after_any_seek(tmp_path, size, codec, suffix, origin):
    picture = "libvpx" if suffix == "webm" else "libx264"
    path = write_film(tmp_path / f"a.{suffix}", 55, [(codec, CUES, {})], origin=origin, video_codec=picture)
    for time, text in SHOWN.items():
        with asciicam.open(path, subs=1) as video:
            assert caption_after_seek(video, time) == text


@given(st.lists(st.integers(0, 54), min_size=1, max_size=4))
def test_seeks_in_any_order(film, size, times):
    with asciicam.open(film, subs=1) as video:
        for time in times:
            assert caption_after_seek(video, time) == "\n".join(text for a, b, text in CUES if a <= time < b)


def test_an_mp4s_cues(tmp_path):
    path = write_film(tmp_path / "a.mp4", 55, [("mov_text", [(0, 40, "<i>é</i>"), (40, 45, "a < b {so}")], {})])
    with asciicam.open(path, subs=1) as video:
        assert [caption_after_seek(video, time) for time in (44, 39, 50)] == ["a < b {so}", "é", ""]


@pytest.mark.parametrize(("codec", "suffix"), [("srt", "mkv"), ("mov_text", "mp4")])
def test_a_tracks_cue_of_no_length_is_not_shown(tmp_path, codec, suffix):
    path = write_film(tmp_path / f"a.{suffix}", 4, [(codec, [(0, 1, "one"), (1, 1, "none")], {})])
    with asciicam.open(path, subs=1) as video:
        assert [caption_after_seek(video, time) for time in (0, 2)] == ["one", ""]


def test_a_track_chosen_after_a_seek_shows_its_cue(film, size):
    with asciicam.open(film) as video:
        assert caption_after_seek(video, 45) == ""
        video.source.subtitles.choose(0)
        video.source.subtitles.wait()
        assert video.source.subtitles.at(45) == "a long one"


@pytest.mark.parametrize("route", ["pipe", "url", "url of unknown length"])
def test_tracks_by_every_route(film, route, size):
    with ExitStack() as held:
        server = held.enter_context(servers.http(film.parent))
        server.special["/unsized"] = lambda handler: handler.reply(200, film.read_bytes())
        name = server.url + ("/film.mkv" if route == "url" else "/unsized")
        name = held.enter_context(piped(film.read_bytes())) if route == "pipe" else name
        video = held.enter_context(asciicam.open(name, subs=1, audio=2))
        items = list(video.source.read(21, sound=True))
        video.source.subtitles.wait()
        assert video.source.subtitles.at(21) == SHOWN[21]
        assert pitch([item for item in items if isinstance(item, Sound)]) == 880


def test_closing_ends_the_search(film):
    asciicam.open(film, subs=1).close()
    for thread in threading.enumerate():
        if thread.name == "asciicam-subtitles":
            thread.join(10)
            assert not thread.is_alive()


def test_tracks_are_labelled_and_the_sound_changes_with_the_next_read(film):
    with asciicam.open(film, subs="auto") as video:
        source = video.source
        assert source.sound_tracks == [Track("eng"), Track(r"fra, Com\x1b[2Jments")]
        assert (source.subtitles.tracks, source.subtitles.chosen) == ([Track("deu"), Track("forced")], 1)
        assert source.sound_track == 0
        for source.sound_track, hertz in enumerate((440, 880)):
            assert pitch([item for item in source.read(50, sound=True) if isinstance(item, Sound)]) == hertz


def test_a_missing_track_is_an_error_that_lists_the_others(film, bare):
    with pytest.raises(AsciicamError, match=r"no sound track 3; it has 1 \(eng\), 2 \(fra"):
        asciicam.open(film, audio=3)
    with pytest.raises(AsciicamError, match="no subtitle tracks"):
        asciicam.open(bare, subs=1)
    with pytest.raises(ValueError, match="from 1"):
        asciicam.open(film, audio=0)
    with piped(film.read_bytes()) as name, asciicam.open(name, subs=3) as video:  # noqa: SIM117
        with pytest.raises(AsciicamError, match="no subtitle track 3"):
            next(iter(video))


def test_a_track_of_pictures_is_named_as_such(tmp_path):
    path = write_film(tmp_path / "a.mkv", 3, [("dvbsub", [], {"language": "eng", "disposition": Disposition.default})])
    with asciicam.open(path, subs="auto") as video:
        assert video.source.subtitles.tracks == [Track("eng (pictures)", text=False)]
        assert video.source.subtitles.chosen is None
    with pytest.raises(AsciicamError, match="pictures, not text"):
        asciicam.open(path, subs=1)


def test_microdvd_counts_in_the_videos_frames(bare):
    bare.with_suffix(".sub").write_text("{2}{3}third")
    with asciicam.open(bare, subs=1) as video:
        assert [video.source.subtitles.at(time) for time in (1, 2)] == ["", "third"]


def test_files_beside_a_video(bare):
    for name in ("film.en.srt", "film.SRT", "film.2.srt", "film.2.mkv", "filmed.srt", "film.txt"):
        bare.with_name(name).write_text(srt((0, 1, name)))
    with asciicam.open(bare, subs="auto") as video:
        assert [track.label for track in video.source.subtitles.tracks] == ["film.SRT", "film.en.srt"]
        assert video.source.subtitles.at(0.5) == "film.SRT"
    with asciicam.open(bare) as video:
        assert video.source.subtitles.at(0.5) == ""
    with asciicam.open(bare, subs=bare.with_name("film.SRT")) as video:
        assert len(video.source.subtitles.tracks) == 2 and video.source.subtitles.at(0.5) == "film.SRT"


@pytest.fixture(scope="module")
def polyglot(tmp_path_factory):
    tracks = {
        "English": {"language": "eng", "disposition": Disposition.default},
        "French signs": {"language": "fre", "title": "Forced"},
        "French": {"language": "fre"},
        "Norwegian": {"language": "nor"},
    }
    subtitles = [("srt", [(0, 1, words)], settings) for words, settings in tracks.items()]
    return write_film(tmp_path_factory.mktemp("film") / "film.mkv", 1, subtitles).read_bytes()


@pytest.mark.parametrize(
    ("locale", "subs", "files", "shown"),
    [
        ("fr_CA.UTF-8", "auto", [], "French"),
        ("nb_NO", "auto", [], "Norwegian"),
        ("ja_JP.UTF-8", "auto", [], "English"),
        ("C.UTF-8", "auto", [], "English"),
        ("fr_FR", "auto", ["film.de.srt"], "French"),
        ("fr_FR", "auto", ["film.srt"], "film.srt"),
        ("French_France.1252", "auto", ["film.srt", "film.en.srt", "film.fra.sdh.srt"], "film.fra.sdh.srt"),
        ("pt_BR.UTF-8", "auto", ["film.pt.srt", "film.pt_BR.srt"], "film.pt_BR.srt"),
        ("en_GB", "fr", [], "French"),
        ("en_GB", "FRA", [], "French"),
        ("en_GB", "el", ["Subs/2_Dutch.srt", "Subs/3_Greek.srt"], "Subs/3_Greek.srt"),
        ("en_GB", "german", ["film.ger.forced.srt", "film.v2.deu.srt"], "film.v2.deu.srt"),
        ("en_GB", "fr", ["fr"], "fr"),
    ],
)
def test_the_users_language_wins(polyglot, tmp_path, monkeypatch, locale, subs, files, shown):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(languages.LOCALE_VARIABLES[0], locale)
    (tmp_path / "Subs").mkdir()
    (tmp_path / "film.mkv").write_bytes(polyglot)
    for name in files:
        (tmp_path / name).write_text(srt((0, 1, name)))
    with asciicam.open("film.mkv", subs=subs) as video:
        assert caption_after_seek(video, 0) == shown


def test_a_missing_language_is_an_error_that_lists_the_tracks(film):
    with pytest.raises(AsciicamError, match=r"no subtitles in it; it has 1 \(deu\)"):
        asciicam.open(film, subs="it")


@pytest.mark.parametrize("delay", [2, -19, -40])
def test_a_delay_shifts_them_even_to_before_their_packets(film, size, delay):
    with asciicam.open(film, subs=1, subs_delay=delay) as video:
        subtitles = video.source.subtitles
        subtitles.wait()
        for frame in video.source.read():
            assert subtitles.at(frame.time) == "\n".join(text for a, b, text in CUES if a <= frame.time - delay < b)


TEXTS = {
    "srt": srt((1, 2, "<i>Déjà</i> vu,\n世界"), (2, 3, "next")),
    "vtt": "WEBVTT\n\nNOTE no\n\nid\n00:01.000 --> 00:02.000 line:0\n<v A>Déjà vu,\n世界\n\n"
    "00:02.000 --> 00:03.000\nnext",
    "ass": ASS_HEADER + "Dialogue: 0,0:00:02.00,0:00:03.00,S,,0,0,0,,next\n"
    "Comment: 0,0:00:01.00,0:00:02.00,S,,0,0,0,,no\n"
    r"Dialogue: 0,0:00:01.00,0:00:02.00,S,,0,0,0,,{\i1}Déjà vu,\N世界",
}
SAVINGS = {
    "plain": str.encode,
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "stray blanks": lambda text: ("\n\n" + text.replace("\n\n", "\n\n\n").replace("\n", " \n")).encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("kind", TEXTS)
def test_files_as_people_save_them(tmp_path, kind, saving):
    (tmp_path / "named wrongly.srt").write_bytes(SAVINGS[saving](TEXTS[kind]))
    script = external.FileScript(tmp_path / "named wrongly.srt")
    script.load()
    assert [script.at(time) for time in (0.9, 1, 2, 3)] == ["", "Déjà vu,\n世界", "next", ""]


def loaded(path, text):
    path.write_text(text, "utf-8")
    script = external.FileScript(path)
    script.load()
    return script


def test_a_line_of_spaces_is_part_of_a_webvtt_cue(tmp_path):
    text = (
        "WEBVTT\nKind: captions\n\n00:00:00.000 --> 00:00:02.000 align:start\n \nfirst<00:00:01.000><c> words</c>\n\n"
    )
    text += "00:02.000 --> 00:04.000\na\n \nb\n\n00:04.000 --> 00:05.000\n \n \n\n"
    text += "id\n01:00:00.000 --> 01:00:01.000\n \nlast"
    script = loaded(tmp_path / "a.vtt", text)
    assert [script.at(time) for time in (0, 2, 4, 3600)] == ["first words", "a\nb", "", "last"]


JUNK = [
    *(
        "",
        " ",
        "7",
        "words",
        "NOTE",
        "STYLE",
        "WEBVTT",
        "-->",
        "\x1a",
        "{",
        "<v",
        "x" * 5000,
        "[Fonts]",
        "Dialogue: 0,x",
    ),
    *("00:01.000 --> soon", "00:00:01,000 --> 00:00:00,000", "00:01.000 -> 00:02.000", "9" * 30 + ":00:00.000 --> 1"),
    "Dialogue: 0,0:00:01.00,0:00:00.00,S,,0,0,0,,back",
]


@pytest.mark.parametrize("kind", TEXTS)
@given(st.lists(st.sampled_from(JUNK), max_size=6))
def test_nothing_malformed_costs_the_cues_after_it(tmp_path_factory, kind, junk):
    last = {
        "srt": srt((50, 51, "last")),
        "vtt": "00:50.000 --> 00:51.000\nlast",
        "ass": "Dialogue: 0,0:00:50.00,0:00:51.00,S,,0,0,0,,last",
    }
    text = "\n".join([TEXTS[kind], *junk, last[kind]])
    assert loaded(tmp_path_factory.getbasetemp() / "junk.txt", text).at(50) == "last"


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "no subtitles"),
        (b"just --> words", "no subtitles"),
        (srt(*[(n, n + 1, "x") for n in range(6)]).encode(), "limit of 5 subtitles"),
        (bytes(1001), "MB for subtitles"),
    ],
    ids=range(4),
)
def test_a_bad_file_is_named_and_stops_the_film_only_if_it_was_asked_for(bare, monkeypatch, data, words):
    monkeypatch.setattr(external, "MAX_CUES", 5)
    monkeypatch.setattr(external, "MAX_BYTES", 1000)
    bare.with_suffix(".srt").write_bytes(data)
    bare.with_suffix(".vtt").write_text(TEXTS["vtt"], "utf-8")
    said = []
    with asciicam.open(bare, subs="auto", notify=said.append) as video:
        assert len(list(video)) == 3 and video.source.subtitles.at(2) == "next"
    assert len(said) == 1 and words in said[0] and "film.srt" in said[0]
    with pytest.raises(AsciicamError, match=words):
        asciicam.open(bare, subs=bare.with_suffix(".srt"))


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ('<font color="#f00"><B>red</B></font><br/>{\\an8}up', "red\nup"),
        ("a < b > c, x<i and y>2, [music] <sighs> {aside} R&D", "a < b > c, x<i and y>2, [music] <sighs> {aside} R&D"),
        ("&lt;i&gt; &amp;amp;&nbsp;&#233;&#x202e;&#27;", "<i> &amp; é"),
        ("<v.loud Ann>one <00:00:01.500><c.a.b>two</c></v>", "one two"),
        ("<ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp>字<rt>ji</ruby>", "漢字"),
        ("\x1b]0;title\x07\x9b\u202eab\u2066\tc\u200d", "ab c\u200d"),
        ("\x1b[31mred\x1b[0m \x1b]8;;file:///a\x1b\\link\x1b]8;;\x1b\\\x1b(B [0m", "red link [0m"),
    ],
)
def test_tags(marked, plain):
    assert markup.from_tagged(marked) == plain


def test_ass_overrides_and_drawings():
    event = r"0,0,S,,0,0,0,,{\k20\pos(1,2)}a,{note}\hb{\p1}m 0 0 l 9 9{\p0}\N\{c\} < d"
    assert markup.from_ass(event) == "a, b\n{c} < d"


@given(st.lists(st.text(max_size=3) | st.sampled_from(["&#27;", "&rlm;", "\x1b", "\u202e", "\x85", "<i>", r"\N", "{"])))
def test_no_control_character_survives(parts):
    for clean in (markup.from_tagged, markup.from_ass):
        left = set(clean("".join(parts))) - set("\n" + markup.JOINERS)
        assert not {unicodedata.category(char) for char in left} & {"Cc", "Cf", "Zl", "Zp"}


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 30)), max_size=12), st.lists(st.integers(0, 60)))
def test_a_script_shows_what_covers_the_time_in_whatever_order_it_is_asked(spans, times):
    script = cues.Script(Track(""))
    added = []
    for start, length in spans:
        added.append(cues.Cue(start, start + length, f"{start}+{length}"))
        script.add(added[-1])
        for time in times:
            assert sorted(script.at(time).split()) == sorted({cue.text for cue in added if cue.start <= time < cue.end})


def test_a_cue_with_no_end_stays_until_the_next():
    script = cues.Script(Track(""))
    script.add(cues.Cue(1, math.inf, "one"))
    script.add(cues.Cue(3, math.inf, "two"))
    assert [script.at(time) for time in (2, 4, 60)] == ["one", "two", ""]
