"""Failures that users can act on, notices of lesser trouble, and text that is safe to show them."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote

# A path keeps only one of the two slashes. A URL with spaces in it runs on to the last word that may hold a secret.
_URL = re.compile(
    r"(?P<scheme>(?<![a-z0-9])[a-z0-9]+://|\b(?:https?|rtsps?):[/\\]+)(?P<rest>\S*(?:(?:(?!://).)*[?#@&]\S*)?)", re.I
)
_AUTHORITY_AND_PATH = re.compile(r"(?:(?P<user>[^/?#]*)@)?(?P<host>[^/?#]*)(?P<path>[^?#]*)")
_HOST = re.compile(r"(?:\[[^\]]*\]|[^:]*)(?::\d*)?")
_SURELY_HOST = re.compile(r"(?:\[[^\]]*\]|localhost|[^:]*\.[^:]*)(?::\d*)?")
# What is left of a URL that was typed without its scheme, or saved as a file's name.
_BARE_SECRET = re.compile(r"\?[\w.%-]+=\S*?(?=:?(?:\s|$))|(?<![^\s'\"])[\w.-]+:[^\s/]+@(?=[\w.-]+(?:/|:\d))")

type Notify = Callable[[str], None]  # tells the user of something that stops nothing

OUT_OF_MEMORY = "out of memory; use fewer columns or a smaller picture"


class AsciicamError(Exception):
    """A failure whose message is one line: what went wrong, why, and what to do."""

    def __init__(self, message: str) -> None:
        super().__init__(redact(message))


class NoNetworks(AsciicamError):
    """Those that find people cannot be fetched, or cannot be run."""


class UsageError(AsciicamError):
    """The command's options ask for what cannot be done."""


def redact(text: str) -> str:
    """The text without the user name, password, query and fragment of any URL in it."""
    return _BARE_SECRET.sub("", _URL.sub(lambda url: url["scheme"] + _host_and_path(url["rest"]), text))


def printable(text: str) -> str:
    """Spell out control characters, so that a name or a title cannot drive the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def one_line(cause: object) -> str:
    """Of a library's message, which may run over several."""
    return " ".join(str(cause).split())


def safe_to_show(text: str) -> str:
    """With no control character, and no secret of a URL."""
    return redact(printable(text))


def shown_url(url: str) -> str:
    """Spaces are encoded first, or one would pass for the end of the URL."""
    return safe_to_show(re.sub(r"\s", lambda space: quote(space[0]), url))


def naming(source: str, message: str) -> str:
    """A message about one of several inputs, with that input's whole name in it."""
    name = safe_to_show(source)
    if name in message:
        return message
    last_part = re.split(r"[/\\]", name)[-1]
    return name + message.removeprefix(last_part) if message.startswith(f"{last_part} ") else f"{name}: {message}"


def log_notice(message: str) -> None:
    """Where a notice goes unless the caller says otherwise."""
    import logging

    logging.getLogger("asciicam").warning(redact(message))


def report(message: str, program: str = "asciicam") -> None:
    """One line on standard error, if that is still there."""
    with suppress(OSError):
        print(f"{program}: {safe_to_show(message)}", file=sys.stderr, flush=True)


@lru_cache(maxsize=16)
def report_once(message: str) -> None:
    """For a notice that each of many inputs would repeat."""
    report(message)


def _host_and_path(rest: str) -> str:
    parts = _AUTHORITY_AND_PATH.match(rest)
    assert parts  # every part is optional
    host = parts["host"]
    if "@" in rest[parts.end("host") :] and (parts["user"] or ":" in host):
        # A password may hold / ? or #, and then what looks like the host is a part of it.
        return host + parts["path"] if _SURELY_HOST.fullmatch(host) else "..."
    return host + parts["path"] if _HOST.fullmatch(host.rstrip(":;,')")) else "..."
