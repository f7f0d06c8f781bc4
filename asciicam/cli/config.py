"""The user's own defaults, from a TOML file whose keys are the options' names. Only the command reads it."""

import os
import re
from argparse import Action, ArgumentParser, ArgumentTypeError
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from asciicam import options
from asciicam.errors import UsageError

VARIABLE = "ASCIICAM_CONFIG"
MAX_BYTES = 100_000
# The other options say what to do in one run, or suit one source only.
KEYS = (
    *("style", "unicode", "tint", "color", "background", "charset", "without"),
    *("detail", "cell-aspect", "mirror", "spaced", "edges", "model", "device"),
    *("cols", "size", "fill", "zoom", "follow", "cutout", "trim"),
    *("fps", "loop", "mute", "volume", "subs", "subs-delay"),
    *("height", "font", "transparent"),
)


def path() -> Path:
    if named := os.environ.get(VARIABLE):
        return Path(os.devnull if named == "/dev/null" else named)  # as scripts write it on any system
    from platformdirs import user_config_path

    return user_config_path("asciicam", appauthor=False, roaming=True) / "config.toml"


def read(parser: ArgumentParser) -> dict[str, Any]:
    """By the names that `parser` gives them, and checked as it checks the command line."""
    file = path()
    actions = {flag.removeprefix("--"): action for action in parser._actions for flag in action.option_strings}
    values = {}
    for key, value in _load(file).items():
        try:
            action = _action(key, value, actions)
            values[action.dest] = _located(key, _converted(value, action), file.parent)
        except ArgumentTypeError as error:
            raise UsageError(f"{file}: {key} {error}") from None
    if {"cols", "size"} <= values.keys():
        raise UsageError(f"{file}: cols and size both set the width, so keep one of them")
    return values


def _load(file: Path) -> dict[str, Any]:
    try:
        with open(file, "rb") as opened:
            data = opened.read(MAX_BYTES + 1)
    except OSError as error:
        if os.environ.get(VARIABLE):
            raise UsageError(f"cannot read {file}, which {VARIABLE} names: {error.strerror}") from None
        if not file.exists():
            return {}
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise UsageError(f"{file} is over the limit of {MAX_BYTES // 1000} kB")
    return _parsed(file, data) if data else {}


def _parsed(file: Path, data: bytes) -> dict[str, Any]:
    import tomllib

    from asciicam.sources.encoding import unicode_text

    try:
        text = unicode_text(data)
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise UsageError(f"{file} is not UTF-8, so save it as that") from None
    except (ValueError, RecursionError) as error:
        # Quoting the line names its key.
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else text.strip().rpartition("\n")[2]
        advice = 'write TOML, such as style = "shaded"'
        raise UsageError(f"{file}: cannot read `{line.strip()[:80]}`: {error}; {advice}") from None


def _action(key: str, value: Any, actions: dict[str, Action]) -> Action:
    name = key.replace("_", "-")
    if name in KEYS:
        return actions[name]
    if isinstance(value, dict):
        raise ArgumentTypeError("is a table, and the keys must stand under no heading")
    if name in actions and name.startswith("no-"):
        raise ArgumentTypeError(f"is not a key; write {name.removeprefix('no-')} = false")
    if name in actions:
        raise ArgumentTypeError(f"cannot be a default; give --{name} on the command line")
    raise ArgumentTypeError(f"is not an option{_suggestion(name, KEYS) or ', which are ' + ', '.join(KEYS)}")


def _converted(value: Any, action: Action) -> Any:
    if action.nargs == 0:
        if not isinstance(value, bool):
            raise ArgumentTypeError(f"must be true or false, without quotes, not {value!r}")
        return value
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if action.choices and text not in action.choices:
        choices = list(action.choices)
        raise ArgumentTypeError(f"must be one of {', '.join(choices)}, not {text}{_suggestion(text, choices)}")
    if type(value) not in (str, int, float):
        raise ArgumentTypeError(f"must be a number or text in quotes, not {text}")
    converted = action.type(text) if callable(action.type) else text
    if action.dest == "subs" and not isinstance(converted, str):
        raise ArgumentTypeError('can only be "off" or a language here, since a file or a track suits one video')
    return converted


def _located(key: str, value: Any, folder: Path) -> Any:
    """No shell expands `~` here, and a relative path must mean the same wherever the command runs."""
    if key not in ("font", "model"):
        return value
    place = folder / os.path.expanduser(value)  # noqa: PTH111 - a Path would raise for an unknown user
    if key == "model" and value in ("auto", *options.SHIPPED_MODELS):
        return value
    if not place.exists():
        raise ArgumentTypeError(f"names {place}, which is not there")
    return type(value)(place)


def _suggestion(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    closest = get_close_matches(word.lower(), list(known), 1)
    return f" (did you mean {closest[0]}?)" if closest else ""
