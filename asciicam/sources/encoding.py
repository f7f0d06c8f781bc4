"""Text files as editors save them."""

import codecs
import re

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decoded(data: bytes) -> str:
    """In whatever encoding it seems to be."""
    from chardet import EncodingEra, detect

    eras = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC | EncodingEra.DOS
    guess = detect(data, encoding_era=eras, max_bytes=len(data) + 1, prefer_superset=True)
    return data.decode(guess["encoding"] or "utf-8", "replace")


def unicode_text(data: bytes, errors: str = "strict") -> str:
    """UTF-8, unless it is marked as UTF-16. `errors` is for bytes that are not UTF-8."""
    return data.decode("utf-16", "replace") if data.startswith(UTF16_MARKS) else data.decode("utf-8-sig", errors)


def lines(text: str) -> list[str]:
    return re.split(r"\r*\n|\r", text)
