"""Check that the pins resolve to wheels on every supported system. It asks the package index."""

import os
import subprocess
import sys

from start import ROOT, VERSION

OLDEST_MACOS = "14.0"
DEVELOPING = ["train", "dev", "webgpu"]
# The extras that must install too. TensorFlow has no wheels for Windows on Arm.
SYSTEMS = {
    "x86_64-manylinux_2_28": [*DEVELOPING, "cuda"],
    "aarch64-manylinux_2_28": DEVELOPING,
    "aarch64-apple-darwin": DEVELOPING,
    "x86_64-pc-windows-msvc": [*DEVELOPING, "cuda"],
    "aarch64-pc-windows-msvc": ["sites"],  # pyvirtualcam has no wheel there
}


def resolves(system: str, extras: list[str]) -> bool:
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--constraints", "constraints.txt"]
    command += ["--only-binary", ":all:", "--no-python-downloads", "--quiet"]
    command += ["--python-platform", system, "--python-version", VERSION, *(f"--extra={extra}" for extra in extras)]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    return subprocess.call(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL) == 0


def main() -> int:
    failures = 0
    for system, extras in SYSTEMS.items():
        good = resolves(system, extras)
        print(f"{system}: {'wheels' if good else 'FAILED'}", flush=True)
        failures += not good
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
