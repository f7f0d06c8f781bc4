import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from asciicam.people import download
from asciicam.signals import STOP_SIGNALS
from tests.support import media
from tests.support.systems import WINDOWS

os.environ["ASCIICAM_CONFIG"] = os.devnull  # not the developer's own defaults

# Under nohup or `&`, a child would inherit an ignored signal and never stop. It does not inherit a handler.
for number in STOP_SIGNALS:
    if signal.getsignal(number) is signal.SIG_IGN:
        signal.signal(number, lambda *_: None)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Two seconds of a moving disc."""
    return media.write_clip(tmp_path_factory.mktemp("media") / "disc.mp4", [media.disc(100 + 2 * n) for n in range(50)])


@pytest.fixture(scope="session")
def beeps(tmp_path_factory):
    return media.flash_and_beep(tmp_path_factory.mktemp("media") / "beeps.mp4", 4)


@pytest.fixture(scope="session")
def networks():
    """The folder of those that find people. The first run on a machine fetches them."""
    download.ensure(print)
    return download.folder()


@pytest.fixture
def terminal(tmp_path):
    """Starts the real command in a pseudo-terminal, in an empty folder."""
    if WINDOWS:
        pytest.skip("POSIX only: a pseudo-terminal")
    from tests.support.terminal import Terminal

    started = []

    def start(*arguments, **options):
        started.append(Terminal(arguments, tmp_path, **options))
        return started[-1]

    yield start
    for each in started:
        each.close()
