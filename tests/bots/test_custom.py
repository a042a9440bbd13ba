import subprocess
import sys
from pathlib import Path

import pytest
from lab_games import PICKING, game

from rulesrun import UsageError
from rulesrun.bots import Seat, make_bot

BOTS = """
class Last:
    def __init__(self, seed): pass
    def choose(self, seat): return seat.moves[-1]
class Crashes(Last):
    def choose(self, seat): return 1 / 0
class Rambles(Last):
    def choose(self, seat): return "dunno"
class Seedless:
    def choose(self, seat): pass
helper = 3
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "my_own_bots.py").write_text(BOTS)
    (tmp_path / "my_typo.py").write_text("class A\n")
    (tmp_path / "my_needy.py").write_text("import absent_library\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    yield
    sys.modules.pop("my_own_bots", None)


@pytest.mark.parametrize("name", ["my_own_bots:Last", "my_own_bots.py:Last", "./my_own_bots:Last"])
def test_a_class_is_found_from_the_current_folder(name):
    assert make_bot(name, 0, 0).choose(Seat(game(PICKING).new_state(0))).label == "5"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("my_absent:Last", "can't find my_absent.py"),
        ("my_own_bots:Lost", "Did you mean `Last`"),
        ("my_own_bots:helper", "is not a bot"),
        ("my_own_bots:", "does not name a bot"),
        ("my_own_bots:Seedless", r"__init__\(self, seed\)"),
        ("my_own_bots:Crashes", r"ZeroDivisionError.*\n.*my_own_bots.py:6"),
        ("my_own_bots:Rambles", "'dunno', which is not a legal move"),
        ("my_typo:A", "SyntaxError"),
        ("my_needy:A", "No module named 'absent_library'"),
    ],
)
def test_faults_are_explained(name, words):
    with pytest.raises(UsageError, match=words):
        make_bot(name, 0, 0).choose(Seat(game(PICKING).new_state(0)))


def test_the_example_beats_random_players():
    example = Path(__file__).parents[2] / "examples" / "custom_bot.py"
    output = subprocess.check_output([sys.executable, example], text=True)
    assert int(output.split("Careful) ")[1].split("%")[0]) > 30
