"""Choosing the device that a model runs on, and going back to the CPU if that fails."""

import math
import time
from collections.abc import Callable

import numpy as np

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from asciicam.inference import devices
from asciicam.inference.devices import RunFailed, Session, UnusableGpu
from asciicam.inference.model import Model
from asciicam.options import Device

AGREEMENT = 0.99  # a GPU must give the CPU's answer this often

Work = Callable[[Session], Array]


class Placement:
    """Starts on the CPU."""

    def __init__(self, model: Model, wanted: Device) -> None:
        self._model = model
        self._wanted = wanted
        self.session = model.cpu
        self.passed_over: dict[str, str] = {}  # why each GPU is not in use
        self.failure: str | None = None  # of a GPU that was in use

    def run(self, work: Work) -> Array:
        session = self.session
        try:
            return work(session)
        except RunFailed as failure:
            if session is self._model.cpu or self._wanted == "gpu":
                raise AsciicamError(f"the network failed on {session.label}: {failure}") from None
            self.failure = f"{session.label} failed ({failure}), so the CPU has taken over"
            self.session = self._model.cpu
            return self.run(work)

    def race(self, trial: Work) -> None:
        """Move to the first GPU that agrees with the CPU and beats it."""
        cpu = self._model.cpu
        seconds: dict[Session, float] = {}
        expected = None

        def fastest() -> Session:
            return min(seconds, key=seconds.__getitem__, default=cpu)

        for name, start in devices.likeliest_first(self._model.slow):
            if fastest() is not cpu:
                self.passed_over[name] = f"it would only delay the start, since {fastest().label} is fast enough"
                continue
            try:
                session = start(self._model.graph)
                if session.software and self._wanted == "auto":
                    raise UnusableGpu("its only adapter is software, which is no faster than the CPU")
                if session.software:
                    seconds[session] = math.inf  # a trial would take minutes to say the same
                    continue
                if expected is None:
                    expected, seconds[cpu] = _timed(trial, cpu)
                results, taken = _timed(trial, session)
                agreement = np.mean(results == expected)
                if agreement < AGREEMENT:
                    raise UnusableGpu(f"it gave only {agreement:.0%} of the CPU's answers")
                seconds[session] = taken
            except Exception as error:  # a driver can fail in any way
                self.passed_over[name] = devices.gist(error)

        if self._wanted == "gpu":
            seconds.pop(cpu, None)
            if not seconds:
                raise AsciicamError(f"no usable GPU ({self._reasons()}); or use --device cpu")
        self.session = fastest()
        for slower in seconds.keys() - {self.session, cpu}:
            self.passed_over[slower.label] = f"it is slower than {self.session.label} for this network"

    def _reasons(self) -> str:
        """Each once, under the first GPU that it was given for."""
        first_names: dict[str, str] = {}
        for name, reason in self.passed_over.items():
            first_names.setdefault(reason, name)
        return "; ".join(f"{name}: {reason}" for reason, name in first_names.items())


def _timed(work: Work, session: Session) -> tuple[Array, float]:
    """The second run, after the planning."""
    work(session)
    started = time.perf_counter()
    results = work(session)
    return results, time.perf_counter() - started
