"""`asciicam --completion`. The script stands alone, so pressing Tab starts no Python."""

from argparse import ArgumentParser

import shtab

PATHS = {"sources", "output", "font", "subs", "model"}


def script(parser: ArgumentParser, shell: str) -> str:
    for action in parser._actions:
        if action.dest in PATHS:
            vars(action)["complete"] = shtab.FILE
    text = shtab.complete(parser, shell)
    if shell == "zsh":
        # As shtab writes it, only the first source is completed. A rule for them all must keep its stand-in out.
        text = text.replace('"(*)::', '"*:').replace("_defaults_added=0", "_defaults_added=1")
    return text
