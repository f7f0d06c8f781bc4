import argparse
import compileall
import os
from pathlib import Path

import asciicam
from benchmarks import calls, devices, everyday, features, jobs, library, viewer
from benchmarks.footage import Footage

TABLES = {
    "chafa": library.beside_chafa,
    "columns": library.by_columns,
    "machine": viewer.whole_machine,
    "rate": viewer.at_full_speed,
    "waits": viewer.waits,
    "people": viewer.with_people,
    "features": features.through_each_interface,
    "piping": jobs.piping,
    "cores": jobs.on_cores,
    "saving": jobs.saving,
    "printing": everyday.printing,
    "batches": everyday.batches,
    "calls": calls.in_a_call,
    "devices": devices.on_each_device,
    "auto": devices.handing_over,
}

parser = argparse.ArgumentParser(
    "python -m benchmarks", description="Needs Debian's libchafa0, mpv, timg, tmux, xterm and xvfb."
)
parser.add_argument("--footage", type=Path, help="a video with real motion (default: a moving view of a photo)")
parser.add_argument("--seated", type=Path, help="a video of a person before a fixed camera, for the viewer's table")
parser.add_argument("--only", nargs="+", choices=TABLES, default=TABLES)
args = parser.parse_args()
os.environ["XDG_CONFIG_HOME"] = os.devnull  # not the developer's own defaults, but the time to look for them
os.environ.pop("ASCIICAM_CONFIG", None)
compileall.compile_dir(asciicam.__path__[0], quiet=True)  # as installing does, whatever PYTHONDONTWRITEBYTECODE says
for name in args.only:
    for number, row in enumerate(TABLES[name](Footage(args.footage, args.seated))):
        print("| " + " | ".join(row) + " |" + ("" if number else "\n|" + "---|" * len(row)), flush=True)
    print()
