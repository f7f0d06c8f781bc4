"""The `runs/` folder, where each step leaves its output for the next."""

import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager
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
    if not path.exists():
        raise AsciicamError(f"{path.parent} has no {path.name}: name a folder that the trainer made")
    with reading(path):
        record: dict[str, Any] = json.loads(path.read_text(encoding="utf-8-sig"))
        version = record.pop("format", None)
    if version != FORMAT:
        raise AsciicamError(f"{path} has format {version}, but this trainer reads {FORMAT}: upgrade asciicam")
    return record


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever goes wrong inside is damage to that file or folder."""
    try:
        yield
    except AsciicamError, ModuleNotFoundError, PermissionError:
        raise
    except Exception as error:  # JSON, numpy, zipfile, HDF5 and Keras each have their own kinds
        cause = " ".join(str(error).split())[:120]
        raise AsciicamError(f"{path} is damaged ({cause}); make it again, or remove it") from None
