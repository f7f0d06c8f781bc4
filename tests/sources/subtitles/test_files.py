"""Subtitle files as people have them."""

import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asciicam import AsciicamError
from asciicam.sources.subtitles import cues, external, markup
from asciicam.sources.subtitles.beside import files_of
from asciicam.sources.subtitles.external import FileScript
from tests.support.films import ASS_HEADER, srt


@pytest.fixture
def shown(tmp_path):
    def at(text, *times, encoding="utf-8", **options):
        (tmp_path / "a.txt").write_bytes(text.encode(encoding))
        script = FileScript(tmp_path / "a.txt", **options)
        script.load()
        return [script.at(time) for time in times]

    return at


def ass(*events):
    return ASS_HEADER + "".join(f"Dialogue: 0,0:00:0{a}.00,0:00:0{b}.00,S,,0,0,0,,{text}\n" for a, b, text in events)


def between(timing):
    return f"1\n00:00:01,000 --> 00:00:02,000\none\n\n2\n{timing}\ntwo\n\n3\n00:00:07,000 --> 00:00:08,000\n3\n"


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "Le bateau est déjà parti, et nous étions très en retard."),
        ("cp1251", "Паром ушёл, и мы долго ждали следующий."),
        ("gbk", "船已经开走了 我们还在岸边等着"),
        ("shift_jis", "船はもう出てしまいました"),
    ],
)
def test_old_encodings(shown, encoding, words):
    assert shown(srt((0, 1, words)), 0, encoding=encoding) == [words]


@pytest.mark.parametrize(
    "timing",
    [
        "00:00:04 --> 00:00:06",
        "00:04,000 --> 00:06,000",
        "0:04-->0:06",
        "0:0:3.5 --> 0:0:5.5 X1:10 X2:20",
        "00:00:04:000 --> 00:00:06:000",
        "00: 00: 04,000 -> 00: 00: 06,000",
        "00:00:04,000 \N{EM DASH}> 00:00:06,000",
        "2 00:00:04,000 --> 00:00:06,000",
        "00:00:04,000 --> 00:00:00,000",
    ],
)
def test_timings_as_people_write_them(shown, timing):
    assert shown(between(timing), 1, 3, 5, 7) == ["one", "", "two", "3"]


@pytest.mark.parametrize(
    "timing",
    ["00:00:04,000 --> 00:00:04,000", "00:00:04,000 --> soon", "NaN --> 00:00:06,000", "00:00:0l,000 --> 00:00:06,000"],
)
def test_a_cue_with_no_length_or_a_bad_timing_is_left_out(shown, timing):
    assert shown(between(timing), 1, 4, 5, 7) == ["one", "", "", "3"]


@pytest.mark.parametrize("words", ["1 --> 2", "10:30 -> 11:45", "Exit -->", "1984", "[1][2] notes"])
def test_words_that_are_a_little_like_a_timing(shown, words):
    assert shown(srt((0, 1, words), (1, 2, f"a\n\n{words}")), 0, 1) == [words, f"a\n{words}"]


FORMATS = {
    "MicroDVD": "{1}{1}10\n{10}{20}{y:i}R&D|two\n{30}{30}none\n{40}{50}last\n",
    "MicroDVD with no rate": "{30}{60}R&D|two\n{120}{150}last\n",
    "MPL2": "[10][20]/R&D|two\n[40][50]last\n",
    "SubViewer": "[INFORMATION]\n\n00:00:01.00,00:00:02.00\nR&D[br]two\n\n00:00:04.00,00:00:05.00\nlast\n",
    "SAMI": "<SAMI><STYLE><!-- .A {lang: en;} --></STYLE><BODY>\n<SYNC Start=1000><P Class=A>\nR&amp;D<br>\n"
    "two<P Class=B>&nbsp;\n<sync start=2000><P>&nbsp;\n<SYNC Start=4000><P><b>last</b></P></SYNC>\n</BODY></SAMI>",
    "ASS": ass((1, 2, r"R&D\Ntwo"), (3, 3, "none"), (4, 5, "last")),
}


@pytest.mark.parametrize("kind", FORMATS)
def test_formats(shown, kind):
    assert shown(FORMATS[kind], 0.9, 1, 2, 3, 4, frame_rate=30.0) == ["", "R&D\ntwo", "", "", "last"]


@given(st.lists(st.text("ab \n", min_size=1, max_size=200), max_size=70), st.integers(0, 70))
def test_no_signs_bury_the_dialogue_or_the_picture(shown, signs, place):
    events = [(1, 2, r"{\pos(1,2)}" + sign.replace("\n", r"\N")) for sign in signs]
    events.insert(place, (1, 2, "Go on."))
    [caption] = shown(ass(*events), 1)
    assert caption.startswith("Go on.") and caption.count("\n") < cues.SIGN_LINES
    assert len(caption) <= cues.SIGN_CHARACTERS


def test_a_sign_is_shown_and_the_syllables_of_a_song_are_not(shown):
    syllables = [(2, 3, rf"{{\move({n},1,{n},9)}}la{n}") for n in range(80)]
    text = ass((0, 3, r"{\pos(1,2)}Harbour office"), (1, 2, r"{\pos(9,9)}Exit"), *syllables, (1, 3, "Go on."))
    assert shown(text, 0, 1, 2) == ["Harbour office", "Go on.\nHarbour office\nExit", "Go on.\nHarbour office"]


@pytest.mark.parametrize(
    ("marked", "plain"),
    [("\u202bUSB שם\u202c", "\u200fUSB שם"), ("\u202eשם C++&lrm;", "שם C++\u200e"), ("\u202bUSB\u200f", "USB")],
)
def test_right_to_left_lines_keep_marks_of_direction_and_nothing_stronger(marked, plain):
    assert markup.from_tagged(marked) == plain


@pytest.mark.parametrize("filling", ["\n", "ab\r\n", "ab ", "<i>", "{a}"])
@pytest.mark.parametrize("head", [srt((0, 1, "a")), "WEBVTT\n\n00:00.000 --> 00:01.000\na", ass((0, 1, "a")).strip()])
def test_a_huge_cue_takes_memory_in_proportion(shown, monkeypatch, head, filling):
    shown(head, 0)  # the libraries load
    text = head + filling * (1_000_000 // len(filling))
    monkeypatch.setattr(external, "MAX_BYTES", len(text))  # a read reserves that much
    tracemalloc.start()
    try:
        assert shown(text, 0)[0].startswith("a")
        assert tracemalloc.get_traced_memory()[1] < 8 * len(text)
    finally:
        tracemalloc.stop()


def test_a_file_with_no_cue_is_refused(shown):
    with pytest.raises(AsciicamError, match="no subtitles in SubRip"):
        shown("<SAMI></SAMI>")


@pytest.mark.parametrize(
    ("others", "found"),
    [
        (["sample.mkv"], ["e1.smi", "SUBS/2_English.srt", "SUBS/e1.fr.srt", "SUBS/e10.srt", "SUBS/e1/3_Dutch.ass"]),
        (["e10.mkv"], ["e1.smi", "SUBS/e1.fr.srt", "SUBS/e1/3_Dutch.ass"]),
    ],
)
def test_files_in_a_subs_folder(tmp_path, others, found):
    (tmp_path / "SUBS/e1").mkdir(parents=True)
    strangers = ["e1.sub", "e1.idx", "SUBS/._e1.srt", "SUBS/2_English.srt", "SUBS/e10.srt"]
    for name in ["e1.mkv", *others, *found, *strangers]:
        (tmp_path / name).touch()
    assert sorted(files_of(tmp_path / "e1.mkv")) == sorted(tmp_path / name for name in found)
