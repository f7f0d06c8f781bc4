"""What all our networks have in common: a role, a name, and a device."""

from asciicam.inference.batches import Progress
from asciicam.inference.model import Model
from asciicam.inference.placement import Placement
from asciicam.options import Device


class Network:
    """A subclass raises ValueError, with the reason, for a model that is not what its metadata says."""

    def __init__(self, model: Model, name: str, role: str, device: Device) -> None:
        self.name = name
        self.role = role
        self.placement = Placement(model, device)
        self._model = model

    def rehearse(self, cells: int, progress: Progress) -> None:
        """Do the work of a busy frame of that many cells, if it can be told from their number."""

    @property
    def on_gpu(self) -> bool:
        return self.placement.session is not self._model.cpu

    @property
    def slow(self) -> bool:
        """Whether a frame can keep someone waiting."""
        return self._model.slow

    @property
    def device(self) -> str:
        """Where it really runs."""
        return self.placement.session.label
