"""`asciicam --completion`. The script stands alone, so pressing Tab starts no Python."""

from argparse import ArgumentParser

import shtab

PATHS = {"sources", "output", "font", "subs", "model"}


def script(parser: ArgumentParser, shell: str) -> str:
    for action in parser._actions:
        if action.dest in PATHS:
            vars(action)["complete"] = shtab.FILE
    return shtab.complete(parser, shell)
