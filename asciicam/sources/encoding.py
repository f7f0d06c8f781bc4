"""Text files as editors save them."""

import codecs
import re

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decoded(data: bytes, errors: str = "strict") -> str:
    """UTF-8, unless it is marked as UTF-16. `errors` is for bytes that are not UTF-8."""
    return data.decode("utf-16", "replace") if data.startswith(UTF16_MARKS) else data.decode("utf-8-sig", errors)


def lines(text: str) -> list[str]:
    return re.split(r"\r*\n|\r", text)
