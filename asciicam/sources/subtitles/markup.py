"""A cue's words without its markup, and without anything that could drive a terminal."""

import html
import re
import unicodedata

from asciicam.sources.subtitles.cues import MAX_SHOWN_CHARACTERS

MAX_MARKED_CHARACTERS = 100_000  # that are read of one cue, markup and all
# Only what players take for a tag, so that "a < b" and "<sighs>" stay.
TAG = re.compile(
    r"""</?(?:[bicpus]|big|div|em|font|r[bpt]|ruby|small|span|strong|su[bp])(?:\.[^\s<>]*)?
        (?:\s+[\w-]+\s*=[^<>]*|\s*)>
      | </?(?:v|lang)(?:[.\s][^<>]*)?>
      | <\d[\d:]*\.\d+>  # a karaoke stamp
      | \{(?:\\|[cfsy]:)[^{}]*\}  # as in ASS and MicroDVD""",
    re.IGNORECASE | re.VERBOSE,
)
RUBY_TEXT = re.compile(r"<r[pt](?:\.[^<>]*)?>[^<]*", re.IGNORECASE)  # the small reading above a word
BREAK = re.compile(r"(?i:<br\s*/?>)|\\N")
ENTITY = re.compile(r"&#?\w{1,32};")
SAMI_LAYOUT = re.compile(r"<(?:p|sync)\b[^<>]*>|</(?:sync|body|sami)>|<!--.*?(?:-->|$)", re.IGNORECASE)
OVERRIDE = re.compile(r"(?<!\\)(\{[^{}]*\}|\{\\[^{}]*\Z)")
TYPESETTING = re.compile(r"\\(?:pos|move|org|i?clip|t)\s*\(|\\(?:[kK][fo]?|fr[xyz]?)-?\d")
DRAWING_SCALE = re.compile(r"\\p(\d+)")  # what follows is a shape, until the scale is 0 again
ASS_ESCAPE = re.compile(r"\\[Nnh{}]")
ASS_ESCAPES = {r"\N": "\n", r"\n": " ", r"\h": " ", r"\{": "{", r"\}": "}"}
ASS_FIELDS_BEFORE_TEXT = 8
# A terminal's: CSI, a string such as OSC up to its terminator, or a short one such as that terminator.
ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\x9c]*|[ -/]*[0-~])")
UNSEEN = ("Cc", "Cf", "Cs")  # Unicode's categories of controls, formatting such as bidi overrides, and surrogates
JOINERS = "\u200c\u200d"  # Persian and emoji are spelled with these
# Marks of direction. A line's embedding or isolate becomes one, which can neither reverse letters nor outlast the line.
LRM, RLM = "\u200e", "\u200f"
AS_MARKS = str.maketrans(dict.fromkeys("\u202a\u2066", LRM) | dict.fromkeys("\u202b\u2067\u061c", RLM))
RIGHT_TO_LEFT = ("R", "AL")  # among Unicode's classes of direction


def from_tagged(text: str) -> str:
    """SubRip and WebVTT."""
    text = TAG.sub("", RUBY_TEXT.sub("", BREAK.sub("\n", text)))
    return _plain(ENTITY.sub(lambda entity: html.unescape(entity[0]), text.replace(r"\h", " ")))


def from_sami(text: str) -> str:
    """As in HTML, the end of a line is only a space."""
    return from_tagged(SAMI_LAYOUT.sub("\n", text.replace("\n", " ")))


def is_sign(event: str) -> bool:
    """Whether an ASS event is placed or animated, as signs and karaoke are."""
    *fields, text = event.split(",", ASS_FIELDS_BEFORE_TEXT)
    effect = "".join(fields[ASS_FIELDS_BEFORE_TEXT - 1 :]).strip()
    return bool(effect or TYPESETTING.search(text))


def from_ass(event: str) -> str:
    """Of an event as FFmpeg gives it, which is without its times."""
    words = []
    drawing = False
    for index, part in enumerate(OVERRIDE.split(event.split(",", ASS_FIELDS_BEFORE_TEXT)[-1])):
        if index % 2 == 0:
            words.append("" if drawing else part)
        elif scales := DRAWING_SCALE.findall(part):
            drawing = bool(scales[-1].strip("0"))
    return _plain(ASS_ESCAPE.sub(lambda escape: ASS_ESCAPES[escape[0]], "".join(words)))


def _plain(text: str) -> str:
    lines = (" ".join(_visible(line).split()) for line in text.splitlines())
    return unicodedata.normalize("NFC", "\n".join(filter(None, lines)))[:MAX_SHOWN_CHARACTERS]


def _visible(line: str) -> str:
    if line.isprintable():
        return line
    line = ESCAPE_SEQUENCE.sub("", line)
    kept = "\t" + JOINERS
    if any(char.isalpha() and unicodedata.bidirectional(char) in RIGHT_TO_LEFT for char in line):
        line = line.translate(AS_MARKS)
        kept += LRM + RLM
    return "".join(char for char in line if char in kept or unicodedata.category(char) not in UNSEEN)
