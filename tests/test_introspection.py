"""`help`, IPython's `?` and mock's autospec evaluate annotations, so each must name only what exists at run time."""

import inspect
import pkgutil
from functools import cached_property
from importlib import import_module

import asciicam


def definitions(namespace, module):
    """The classes and functions that a module defines, with all of their methods and properties."""
    for member in list(vars(namespace).values()):
        if isinstance(member, property):
            member = member.fget
        elif isinstance(member, cached_property):
            member = member.func
        member = inspect.unwrap(member)
        if getattr(member, "__module__", None) != module:
            continue
        if inspect.isfunction(member):
            yield member
        elif inspect.isclass(member):
            yield member
            yield from definitions(member, module)


def test_every_annotation_can_be_evaluated():
    modules = [each.name for each in pkgutil.walk_packages(asciicam.__path__, "asciicam.")]
    modules.remove("asciicam.__main__")  # importing it runs the command
    defined = [each for name in modules for each in definitions(import_module(name), name)]
    assert {asciicam.Renderer, inspect.unwrap(asciicam.Renderer.render), asciicam.TextFrame.to_image} <= set(defined)

    unknown = []
    for each in defined:
        try:
            inspect.get_annotations(each)
        except NameError as error:
            unknown.append(f"{each.__module__}.{each.__qualname__}: {error}")
    assert not unknown, "\n".join(unknown)


def test_the_public_signatures_can_be_read():
    assert "picture" in inspect.signature(asciicam.Renderer.render).parameters
    assert "cols" in inspect.signature(asciicam.Renderer).parameters
    assert "height" in inspect.signature(asciicam.TextFrame.to_image).parameters
