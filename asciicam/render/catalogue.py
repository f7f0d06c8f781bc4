"""From a model's name or path to its networks."""

from functools import lru_cache
from pathlib import Path

from asciicam.errors import AsciicamError
from asciicam.inference.model import Model
from asciicam.options import DEFAULT_STYLE, SHIPPED_MODELS, Device, StyleName
from asciicam.render import styles
from asciicam.render.networks import finder, metadata
from asciicam.render.networks.classifier import Classifier
from asciicam.render.networks.network import Network

_PACKAGE = Path(__file__).resolve().parent.parent
# Inside the package in a wheel, and beside it in a checkout. Each file is named for its model and its role.
MODELS = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"
COMPLETE = "compact"  # it has a network for every role
ON_A_GPU = "inception"  # what `auto` plays with, where one keeps up
LARGE_BYTES = 2 << 20


def load(model: str, roles: tuple[str, ...], device: Device) -> Network:
    """The network of `model` for the first of those roles that it fills, or else the compact one for the first."""
    if model in SHIPPED_MODELS:
        paths = [MODELS / f"{model}-{role}.onnx" for role in roles]
        candidates = (open_network(path, device) for path in paths if path.exists())
    else:
        own = _own_files(model)
        candidates = (open_network(own[role], device) for role in roles if role in own)
    return next(candidates, None) or load(COMPLETE, roles, device)


def files(model: str) -> list[Path]:
    """Of a shipped model, or of the user's own: one file, or a folder with one for each role."""
    if model in SHIPPED_MODELS:
        return sorted(MODELS.glob(f"{model}-*.onnx"))
    if not Path(model).is_dir():
        return [Path(model)]
    if paths := sorted(Path(model).glob("[!.]*.onnx")):
        return paths
    raise AsciicamError(f"{model} holds no ONNX file; make one with `python -m trainer export-onnx`")


def is_large(model: str) -> bool:
    """Whether loading it would hold a picture up."""
    return any(path.is_file() and path.stat().st_size > LARGE_BYTES for path in files(model))


def first_from(model: str, networks: list[Network]) -> Network | None:
    """The first of those networks that is part of `model`."""
    if model in SHIPPED_MODELS:
        return next((network for network in networks if network.name == model), None)
    return next((network for network in networks if network.role in _own_files(model)), None)


def natural_style(model: str) -> StyleName:
    """The first style that `model` has a network for."""
    if model in SHIPPED_MODELS:
        return DEFAULT_STYLE
    roles = _own_files(model).keys()
    return next(name for name, style in styles.table().items() if roles & set(style.ROLES))


def open_network(path: Path, device: Device) -> Network:
    """Loaded once, until the file changes."""
    try:
        return _open(path, path.resolve(), path.stat().st_mtime_ns, device)
    except OSError as error:
        advice = f"give an ONNX file or one of {', '.join(SHIPPED_MODELS)}"
        raise AsciicamError(f"cannot open the model {path}: {error.strerror}; {advice}") from None
    except ValueError as reason:
        advice = "make one with `python -m trainer export-onnx`"
        raise AsciicamError(f"cannot use the model {path}: {reason}; {advice}") from None


def _own_files(model: str) -> dict[str, Path]:
    """By role. They are opened on the CPU, since only one that is used is worth the start of a GPU."""
    paths: dict[str, Path] = {}
    for path in files(model):
        role = open_network(path, "cpu").role
        if role in paths:
            raise AsciicamError(f"{paths[role]} and {path} are both for {role}; keep one of them in {model}")
        paths[role] = path
    return paths


@lru_cache(maxsize=16)
def _open(path: Path, resolved: Path, version: int, device: Device) -> Network:
    name = resolved.stem.partition("-")[0] if resolved.parent == MODELS else str(path)
    model = Model(resolved)
    role = metadata.role(model.metadata)
    styles_by_role = {role: style for style in styles.table().values() for role in style.ROLES}
    if role not in styles_by_role:
        raise ValueError(f"its style must be one of {', '.join(styles_by_role)}")
    if role == finder.ROLE:
        return finder.Finder(model, name, device)
    return Classifier(model, name, device, styles_by_role[role].SPARSE)
