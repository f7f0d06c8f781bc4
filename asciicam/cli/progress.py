"""A progress bar on standard error, for jobs that turn out to be long."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from asciicam.errors import safe_to_show
from asciicam.ui.terminal.environment import is_terminal

QUIET_SECONDS = 0.5  # a shorter job shows no bar
REFRESHES_PER_SECOND = 4


@contextmanager
def progress_bar(title: str, wanted: bool = True) -> Iterator[Callable[[float | None], None]]:
    """Gives a function to call with the share done, or with None if that is unknown."""
    if not (wanted and is_terminal(sys.stderr.fileno())):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
    )
    width = os.get_terminal_size(sys.stderr.fileno()).columns  # Rich would ask the silenced descriptors
    console = Console(file=sys.stderr, width=width or None)
    bar = Progress(*columns, console=console, transient=True, refresh_per_second=REFRESHES_PER_SECOND)
    task = bar.add_task(safe_to_show(title), total=None)
    started = monotonic()

    def update(share: float | None) -> None:
        if share is not None:
            bar.update(task, total=1, completed=share)
        if not bar.live.is_started and monotonic() - started > QUIET_SECONDS:
            with suppress(OSError):  # the job outlives a terminal that has hung up
                bar.start()

    try:
        yield update
    finally:
        if bar.live.is_started:
            with suppress(OSError):
                bar.stop()
