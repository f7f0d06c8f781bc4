"""Languages as people, file names and containers name them: fr, fre, fra, French, pt-BR."""

import locale
import os
import re
from typing import NamedTuple

LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # the first that is set counts
TAG = re.compile(r"(?P<name>[^\W\d_]{2,})(?:[-_](?P<region>[a-z]{2,4}|419)\b)?", re.IGNORECASE)
LONGEST_CODE = 3  # letters
NORWEGIAN = {"nb": "no", "nn": "no"}  # locales name its written forms, and films mostly do not


class Language(NamedTuple):
    code: str
    region: str

    def likeness(self, other: Language | None) -> int:
        """0 for another language, and most for the same region too."""
        return 0 if other is None or other.code != self.code else 1 + (other.region == self.region)


def named(tag: str) -> Language | None:
    match = TAG.fullmatch(tag)
    return _language(match) if match else None


def mentioned(label: str) -> Language | None:
    """The first in a label such as "fre, Forced" or "2_English.SDH"."""
    return next(filter(None, map(_language, TAG.finditer(label))), None)


def of_the_user() -> Language | None:
    """Windows has no such variables, and calls its locales French_France and the like."""
    setting = next(filter(None, map(os.environ.get, LOCALE_VARIABLES)), None)
    return mentioned(setting or locale.setlocale(locale.LC_CTYPE))


def _language(tag: re.Match[str]) -> Language | None:
    from iso639 import Lang, is_language

    name = tag["name"].lower()
    if len(name) > LONGEST_CODE:
        name = locale.normalize(name).partition("_")[0]  # it knows such as Greek and Deutsch, which the standard lacks
    name = name.title() if len(name) > LONGEST_CODE else name
    code = Lang(name).pt1 if is_language(name) else ""
    # Only those with a code of two letters count. Nearly any three letters stand for some small language, as SDH does.
    return Language(NORWEGIAN.get(code, code), (tag["region"] or "").lower()) if code else None
