"""The `runs/` folder, where each step leaves its output for the next."""

import itertools
import json
from pathlib import Path
from typing import Any

from asciicam.errors import AsciicamError

RUNS = Path("runs")
FORMAT = 1  # of data sets and training runs


def new_folder(kind: str) -> Path:
    """Make `runs/KIND-N`, with the next free number."""
    names = (RUNS / f"{kind}-{number}" for number in itertools.count(1))
    folder = next(name for name in names if not name.exists())
    folder.mkdir(parents=True)
    return folder


def newest_first(marker: str) -> list[Path]:
    """The folders that hold a file of that name."""
    markers = sorted(RUNS.glob(f"*/{marker}"), key=lambda path: path.stat().st_mtime_ns, reverse=True)
    return [path.parent for path in markers]


def write_record(path: Path, record: dict[str, Any]) -> None:
    """Replace a JSON file in one step, so that an interruption leaves the old one whole."""
    draft = path.with_suffix(".draft")
    draft.write_text(json.dumps({"format": FORMAT, **record}, indent=1) + "\n", encoding="utf-8")
    draft.replace(path)


def read_record(path: Path) -> dict[str, Any]:
    try:
        record: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    except FileNotFoundError:
        raise AsciicamError(f"{path.parent} has no {path.name}: name a folder that the trainer made") from None
    except ValueError as error:
        raise AsciicamError(f"{path} is damaged: {error}") from None
    if (version := record.pop("format", None)) != FORMAT:
        raise AsciicamError(f"{path} has format {version}, but this trainer reads {FORMAT}: upgrade asciicam")
    return record
