"""A face's features as an ASCII artist would set them, at any width."""

from typing import NamedTuple


class Row(NamedTuple):
    """The filling is repeated to make up the width, on both sides of any middle."""

    left: str
    filling: str
    right: str
    middle: str = ""

    def spelled(self, width: int) -> str:
        spare = max(0, width - len(self.left + self.middle + self.right))
        return self.left + self.filling * (spare // 2) + self.middle + self.filling * (spare - spare // 2) + self.right


type Pattern = dict[int, Row]  # its rows, by how far each is below the feature's own
type Patterns = list[Pattern]  # the first that fits and can be written is used


def _only(char: str) -> Row:
    return Row("", " ", "", char)


DASHES = Row("", "-", "")
LEDGE = Row("", "_", "")
TOP = Row(".", "-", ".")
BOTTOM = Row("'", "-", "'")
NARROW_TOP = Row(" .", "-", ". ")
NARROW_BOTTOM = Row(" '", "-", "' ")
SIDES = Row("(", " ", ")")
BOWL = Row("'.", "_", ".'")
CUP = Row("\\", "_", "/")
FLARE = Row("\\", " ", "/")

# Shut, narrow, open and wide.
EYES: list[Patterns] = [
    [{0: DASHES}],
    [{0: Row("<", " ", ">", "o")}, {0: Row("-", " ", "-", "o")}, {0: _only("o")}],
    [{0: Row("(", " ", ")", "o")}, {0: _only("o")}],
    [{0: Row("(", " ", ")", "O")}, {0: _only("O")}],
]
LARGE_EYES: list[Patterns] = [
    [{0: Row("'-", ".", "-'")}],
    [{-1: Row(" ", "_", " "), 0: Row("<", " ", ">", "@")}],
    [{-1: NARROW_TOP, 0: Row("(", " ", ")", "@")}],
    [{-1: NARROW_TOP, 0: Row("(", " ", ")", "@"), 1: NARROW_BOTTOM}],
]
LAUGHING_EYE: Patterns = [{0: Row(".-", "^", "-.")}, {0: _only("^")}]

BRIDGE: Patterns = [{0: DASHES}]
LENS: Patterns = [{-1: TOP, 0: Row("|", " ", "|"), 1: BOTTOM}]
SMALL_LENS: Patterns = [{0: Row("[", " ", "]")}]

# Lowered, level and raised.
BROWS: list[Patterns] = [
    [{0: Row("", "=", "")}, {0: LEDGE}],
    [{0: Row("", "~", "")}, {0: DASHES}],
    [{0: Row("/", '"', "\\")}, {0: Row(".", "^", ".")}, {0: TOP}],
]

# Turned left or ahead, and turned right.
NOSES: list[Patterns] = [
    [{-1: _only("/"), 0: Row("(", "_", "")}],
    [{-1: _only("\\"), 0: Row("", "_", ")")}, {0: Row("", "_", ")")}],
]

# Shut, parted, open and wide open. Each is with no smile, a slight one and a broad one.
_GASP: Patterns = [{-1: NARROW_TOP, 0: SIDES, 1: NARROW_BOTTOM}, {0: TOP, 1: BOTTOM}]
MOUTHS: list[list[Patterns]] = [
    [[{0: DASHES}], [{0: Row("'-.", "_", ".-'")}, {0: BOTTOM}], [{0: CUP}, {0: BOWL}]],
    [[{0: Row("-", "=", "-")}], [{0: Row("'", "=", "'")}], [{-1: LEDGE, 0: CUP}, {0: Row("'", "=", "'")}]],
    [[{0: TOP, 1: BOTTOM}], [{0: TOP, 1: BOWL}], [{-1: LEDGE, 0: FLARE, 1: NARROW_BOTTOM}, {0: TOP, 1: BOWL}]],
    [_GASP, _GASP, [{-1: LEDGE, 0: FLARE, 1: Row(" \\", "_", "/ ")}, {-1: TOP, 0: SIDES, 1: BOWL}]],
]
POUT: Patterns = [{0: Row("(", "_", ")"), -1: Row(" ", "_", " ")}]

WHISKERS = ":'"
