"""A cue's words without its markup, and without anything that could drive a terminal."""

import html
import re
import unicodedata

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
OVERRIDE = re.compile(r"(?<!\\)(\{[^{}]*\})")
DRAWING_SCALE = re.compile(r"\\p(\d+)")  # what follows is a shape, until the scale is 0 again
ASS_ESCAPE = re.compile(r"\\[Nnh{}]")
ASS_ESCAPES = {r"\N": "\n", r"\n": " ", r"\h": " ", r"\{": "{", r"\}": "}"}
ASS_FIELDS_BEFORE_TEXT = 8
# A terminal's: CSI, a string such as OSC up to its terminator, or a short one such as that terminator.
ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\x9c]*|[ -/]*[0-~])")
UNSEEN = ("Cc", "Cf", "Cs")  # Unicode's categories of controls, formatting such as bidi overrides, and surrogates
JOINERS = "\u200c\u200d"  # Persian and emoji are spelled with these


def from_tagged(text: str) -> str:
    """SubRip and WebVTT."""
    text = TAG.sub("", RUBY_TEXT.sub("", BREAK.sub("\n", text)))
    return _plain(ENTITY.sub(lambda entity: html.unescape(entity[0]), text.replace(r"\h", " ")))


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
    return unicodedata.normalize("NFC", "\n".join(filter(None, lines)))


def _visible(line: str) -> str:
    if line.isprintable():
        return line
    line = ESCAPE_SEQUENCE.sub("", line)
    return "".join(char for char in line if char == "\t" or char in JOINERS or unicodedata.category(char) not in UNSEEN)
