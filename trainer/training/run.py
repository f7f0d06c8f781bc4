"""A training run on disk: its settings, how far it has come, and its best weights."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from asciicam.errors import AsciicamError
from trainer import storage
from trainer.data.dataset import FINDER, Description

if TYPE_CHECKING:
    import keras

RECORD = "run.json"


@dataclass(frozen=True)
class Settings:
    """The defaults are the published recipe's."""

    network: str
    data: list[str]  # folders; the first sets the length of an epoch
    epochs: int = 30
    batch_size: int = 1024
    learning_rate: float = 0.001
    schedule: str = "constant"
    minutes: float | None = None
    patience: int | None = None
    dropout: float = 0
    width: float = 1
    start_from: str | None = None
    head_only: bool = False
    training_size: int | None = None
    validation_size: int | None = None
    augment: bool = False
    mixed_precision: bool = False
    seed: int = 0


@dataclass
class Run:
    folder: Path
    settings: Settings
    data: list[Description]
    step: int = 0
    seconds: float = 0
    finished: bool = False
    history: list[dict[str, float]] = field(default_factory=list)

    @classmethod
    def open(cls, folder: Path) -> Run:
        record = storage.read_record(folder / RECORD)
        with storage.reading(folder / RECORD):
            record["settings"] = Settings(**record["settings"])
            record["data"] = [Description.from_record(about) for about in record["data"]]
            return cls(folder, **record)

    @classmethod
    def newest(cls) -> Run | None:
        """The newest run that has weights to show."""
        return next((run for run in cls.all() if run.best_weights.exists()), None)

    @classmethod
    def all(cls) -> list[Run]:
        return [cls.open(folder) for folder in storage.newest_first(RECORD)]

    @property
    def metric(self) -> str:
        return "F-score" if self.settings.network == FINDER else "accuracy"

    @property
    def score_key(self) -> str:
        """Of the validation score, in each entry of the history."""
        return f"validation_{self.metric}"

    @property
    def scores(self) -> list[float]:
        return [entry[self.score_key] for entry in self.history]

    @property
    def best_weights(self) -> Path:
        return self.folder / "model.keras"

    @property
    def checkpoint(self) -> Path:
        """The latest weights, with the optimiser's state."""
        return self.folder / f"step-{self.step}.weights.h5"

    def load_model(self) -> "keras.Model":
        import keras

        if not self.best_weights.exists():
            raise AsciicamError(f"{self.folder} has no weights yet: run the same `train` command to resume it")
        with storage.reading(self.best_weights):
            return keras.saving.load_model(self.best_weights, compile=False)

    def save(self) -> None:
        record = asdict(self)
        del record["folder"]
        storage.write_record(self.folder / RECORD, record)
