"""What all our networks have in common: a role, a name, and a device."""

from abc import ABC, abstractmethod

from asciicam.inference.model import Model
from asciicam.inference.placement import Placement, Trial
from asciicam.options import Device


class Network(ABC):
    """Raises ValueError, with the reason, for a model that is not what its metadata says."""

    def __init__(self, model: Model, name: str, role: str, device: Device, light_work: bool) -> None:
        """With `light_work`, a frame asks so little that a fast model is done before a GPU would answer."""
        self.name = name
        self.role = role
        self._model = model
        self._check()
        self.placement = Placement(model, device)
        if device == "auto" and light_work and not model.slow:
            self.placement.passed_over["a GPU"] = "it has too little to do there, and would delay the start"
        elif device != "cpu":
            self.placement.race(self._trial())

    @property
    def slow(self) -> bool:
        """Whether a frame can keep someone waiting."""
        return self._model.slow

    @property
    def device(self) -> str:
        """Where it really runs."""
        return self.placement.session.label

    @abstractmethod
    def _check(self) -> None:
        """Warm the model up, and see that it takes and gives what it should."""

    @abstractmethod
    def _trial(self) -> Trial:
        """About a frame's worth of work."""
