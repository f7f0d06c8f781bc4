"""Check that the pins resolve to wheels on every supported system and Python. It asks the package index."""

import os
import subprocess
import sys

from start import ROOT, supported_minors

INTEL_MAC = "x86_64-apple-darwin"
OLDEST_MACOS = "14.0"
DEVELOPING = ["train", "dev", "webgpu"]
# The extras that must install too. TensorFlow has no wheels for Intel Macs or for Windows on Arm.
SYSTEMS = {
    "x86_64-manylinux_2_28": [*DEVELOPING, "cuda"],
    "aarch64-manylinux_2_28": DEVELOPING,
    "aarch64-apple-darwin": DEVELOPING,
    INTEL_MAC: ["sites", "virtual-camera"],
    "x86_64-pc-windows-msvc": [*DEVELOPING, "cuda"],
    "aarch64-pc-windows-msvc": ["sites"],  # pyvirtualcam has no wheel there
}


def resolves(system: str, python: str, extras: list[str]) -> bool:
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--constraints", "constraints.txt"]
    command += ["--only-binary", ":all:", "--no-python-downloads", "--quiet"]
    command += ["--python-platform", system, "--python-version", python, *(f"--extra={extra}" for extra in extras)]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    return subprocess.call(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL) == 0


def main() -> int:
    failures = 0
    for system, extras in SYSTEMS.items():
        for minor in supported_minors(system == INTEL_MAC):
            good = resolves(system, f"3.{minor}", extras)
            print(f"{system}, Python 3.{minor}: {'wheels' if good else 'FAILED'}", flush=True)
            failures += not good
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
