"""The manual has every option and key of the program, its commands parse, and its links lead somewhere."""

import inspect
import re
import shlex
from dataclasses import fields

import pytest

import asciicam
from asciicam.cli import config
from asciicam.cli.arguments import grammar
from asciicam.outputs.formats import FORMATS
from asciicam.ui import keys
from tests import ROOT
from trainer import arguments as trainer

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("models/*.md"), *ROOT.glob("docs/**/*.md")])
CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def prose(page):
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def section(name, heading=""):
    """Of a page of the reference. With no heading, it is the whole page."""
    text = prose(ROOT / "docs/reference" / name)
    return text.split(f"\n## {heading}\n")[1].split("\n## ")[0] if heading else text


def listed(text, column=1):
    """The words in backticks, in that column of the tables."""
    cells = [row.split("|")[column] for row in text.splitlines() if row.startswith("|")]
    return {word for cell in cells for quoted in re.findall(r"`(.+?)`", cell) for word in quoted.split()}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_reference_has_every_option_and_no_other():
    flags = {flag for action in grammar()._actions for flag in action.option_strings if not flag.startswith("--no-")}
    assert {word for word in listed(section("options.md")) if word.startswith("-")} == flags


def test_the_reference_has_every_key_of_the_defaults():
    assert listed(section("options.md", "Your own defaults"), column=2) >= set(config.KEYS)


def test_the_reference_has_every_key_of_the_viewer():
    labels = [word for row in keys.PICTURE + keys.PLAYBACK for word in row.legend.keys.split()]
    labels += [key.names.replace("+", "-") for key in keys.UNLISTED]

    def spelled(label):
        return label if len(label) == 1 else label.lower()  # z is not Z, but space is Space

    assert set(map(spelled, listed(section("keys.md")))) >= set(map(spelled, labels))


def test_the_reference_has_every_format():
    assert listed(section("outputs.md", "Files")) >= set(FORMATS)


def test_the_reference_has_every_argument_of_the_library():
    settings = {field.name for field in fields(asciicam.Renderer) if field.init}
    assert listed(section("library.md", "`Renderer`")) == settings
    for name in ("open", "save"):
        parameters = inspect.signature(getattr(asciicam, name)).parameters.values()
        keywords = {parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY}
        assert listed(section("library.md", f"`asciicam.{name}`")) >= keywords - {"notify"}  # it has its own section


@pytest.mark.parametrize("command", ["dataset", "train", "evaluate", "export-onnx", "classify", "explain", "compare"])
def test_the_reference_has_every_option_of_the_trainer(command, capsys):
    with pytest.raises(SystemExit):
        trainer.parse([command, "--help"])
    flags = set(re.findall(r"--[a-z-]+", capsys.readouterr().out)) - {"--help"}
    assert {word for word in listed(section("trainer.md", f"`{command}`")) if word.startswith("--")} == flags


def test_the_commands_in_the_manual_parse():
    blocks = [block for page in PAGES for block in CODE_BLOCK.findall(page.read_text(encoding="utf-8"))]
    scripts = "".join(code for language, code in blocks if language == "sh")
    commands = re.findall(r"^asciicam ([^(|>$\n]*?)(?: [|>#].*)?$", scripts, re.MULTILINE)
    assert commands
    for command in commands:
        grammar().parse_args(shlex.split(command))


@every_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)(.+?)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    index = prose(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/**/*.md") if page.relative_to(ROOT).as_posix() not in index] == []
