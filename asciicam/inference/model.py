"""An ONNX file, loaded on the CPU."""

import time
from pathlib import Path

from asciicam.arrays import Array
from asciicam.inference import devices

MAX_BYTES = 512 << 20
SLOW_SECONDS = 0.002  # for a run on next to nothing; the compact networks take a hundredth of this
SPEED_TRIES = 5  # since any one run may have been interrupted


class Model:
    """Raises ValueError, with the reason, for a file that cannot be run."""

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is over the limit of {MAX_BYTES >> 20} MB")
        self.graph = path.read_bytes()
        try:
            self.cpu = devices.on_cpu(self.graph)
            runtime = self.cpu.runtime
            self.metadata: dict[str, str] = runtime.get_modelmeta().custom_metadata_map
            # A free dimension has a name, or None, in place of a number.
            self.inputs: dict[str, list[int | str | None]] = {port.name: port.shape for port in runtime.get_inputs()}
            self.outputs: list[str] = [port.name for port in runtime.get_outputs()]
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise ValueError(f"ONNX Runtime refuses it ({devices.gist(error)})") from None
        self.slow = False

    def warm_up(self, inputs: dict[str, Array], output: str) -> Array:
        """Run it on the smallest inputs that it takes, to learn whether it works, and whether it is slow."""
        for _ in range(SPEED_TRIES):
            started = time.perf_counter()
            try:
                result = self.cpu.run(inputs, output)
            except devices.RunFailed as failure:
                raise ValueError(f"its graph does not run as its metadata describes ({failure})") from None
            if time.perf_counter() - started < SLOW_SECONDS:
                return result
        # A fast model is done before a second thread has woken up, so only a slow one gets them.
        self.slow = True
        self.cpu = devices.on_cpu(self.graph, all_cores=True)
        return result
