import textwrap
from pathlib import Path

import pytest
from browsers import chromium_path

from rulesrun.cli.main import main


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        )
        return path

    return write


@pytest.fixture
def chrome(monkeypatch):
    monkeypatch.setenv("RULESRUN_BROWSER", chromium_path())


@pytest.fixture
def game_with(write):
    """Writes a game around these declarations."""
    frame = "\nplayers 2\nplay\n  do nothing\nwinners: everyone\n"
    return lambda text, name="game.rules": write(name, textwrap.dedent(text) + frame)


@pytest.fixture
def command(write, capsys):
    """Runs `rulesrun print`, and gives its status, stdout and stderr."""
    return lambda *words: (main(["print", *map(str, words)]), *capsys.readouterr())
