"""Choosing how to run: in the viewer, into a pipe, or into a file. Each loads only what it needs."""

from argparse import Namespace
from typing import BinaryIO

from asciicam.cli import environment


def run(args: Namespace, output: BinaryIO) -> int:
    """Returns the exit status. `output` is the real standard output."""
    if args.info:
        from asciicam.cli.info import describe
        from asciicam.outputs.pipe import Pipe

        Pipe(output).append(describe(args.model, args.device, output.fileno()).encode(errors="replace"))
    elif args.output:
        from asciicam.cli.converting import to_file

        to_file(args)
    elif environment.is_screen(output.fileno()):
        from asciicam.cli.viewing import view

        return view(args, output.fileno())
    else:
        from asciicam.cli.converting import to_pipe

        to_pipe(args, output)
    return 0
