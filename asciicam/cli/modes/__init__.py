"""Running in the mode that the command line chose. Each loads only what it needs."""

from argparse import Namespace
from typing import BinaryIO


def run(args: Namespace, output: BinaryIO) -> int:
    """Returns the exit status. `output` is the real standard output."""
    match args.mode:
        case "info":
            from asciicam.cli.modes.info import describe
            from asciicam.outputs.pipe import Pipe

            Pipe(output).append(describe(args, output.fileno()).encode(errors="replace"))
            return 0
        case "print":
            from asciicam.cli.modes.prompt import at_prompt

            return at_prompt(args, output)
        case "file":
            from asciicam.cli.modes.save import to_file

            return to_file(args)
        case "viewer":
            from asciicam.cli.modes.viewer import view

            return view(args, output.fileno())
        case "call":
            from asciicam.cli.modes.call import call

            return call(args)
        case _:
            from asciicam.cli.modes.stdout import to_pipe

            return to_pipe(args, output)
