"""The `asciicam` command: arguments to objects. Libraries load only once they are needed."""

import os
import signal
import sys
import traceback
from importlib import import_module
from typing import NoReturn

from asciicam.cli import quiet, tuning
from asciicam.cli.parsing import parse
from asciicam.errors import OUT_OF_MEMORY, AsciicamError, UsageError, redact, report
from asciicam.signals import exit_status


def main() -> NoReturn:
    tuning.before_loading()
    status = 1
    try:
        command = parse(sys.argv[1:])
        # Never closed, since that would flush it, and its reader may have gone or stopped reading.
        output = open(_keep_native_messages_out(), "wb")  # noqa: SIM115
        tuning.interrupt_on_signals()
        status = import_module(f"asciicam.cli.modes.{command.mode}").run(command, output)
    except UsageError as error:
        report(str(error))
        status = 2
    except AsciicamError as error:
        report(str(error))
    except MemoryError:
        report(OUT_OF_MEMORY)
    except BrokenPipeError:
        status = 0
    except KeyboardInterrupt as interruption:
        status = _status_after(interruption)
    except Exception as error:
        if isinstance(error.__cause__, KeyboardInterrupt):  # a native library that was loading wraps it
            status = _status_after(error.__cause__)
        else:
            _report_unexpected(error)
    # A thread may be stuck in a camera or a stream, and unloading the libraries only takes time.
    os._exit(status)


def _status_after(interruption: KeyboardInterrupt) -> int:
    [number] = interruption.args or [signal.SIGINT]
    return exit_status(number)


def _report_unexpected(error: Exception) -> None:
    from asciicam.cli.windows import missing_library

    if advice := missing_library(error):
        report(advice)
    else:
        print(redact(traceback.format_exc()), end="", file=sys.stderr, flush=True)


def _keep_native_messages_out() -> int:
    """Point descriptors 1 and 2, where native libraries print, at nothing. Returns the real output."""
    quiet.silence_native_errors()
    return 1 if os.name == "nt" else quiet.silence(1)  # a console on Windows tells its size only there
