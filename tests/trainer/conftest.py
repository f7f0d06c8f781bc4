import pytest

from trainer import commands
from trainer.arguments import parse
from trainer.data import fonts


@pytest.fixture
def trainer(tmp_path, monkeypatch, capsys):
    """Runs a command of the trainer's in an empty folder, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fonts, "SYSTEM", [])

    def run(*arguments):
        args = parse(list(map(str, arguments)))
        getattr(commands, args.command.replace("-", "_"))(args)
        return capsys.readouterr().out

    return run
