"""What people stored with an earlier release still loads, passes and opens whole."""

import json
import runpy
import shutil
from pathlib import Path

import pytest

import rulesrun
from rulesrun.api import saved
from rulesrun.check.sources import bundled_folder
from rulesrun.scenarios.suite import Suite
from rulesrun.table.autosave import Autosave
from rulesrun.table.session import Setup

HERE = Path(__file__).parent
RULES = HERE / "rules"
SHOWN = runpy.run_path(str(HERE / "shown.py"))
PASSING = json.loads((HERE / "passing.json").read_text("utf-8"))
GAMES = sorted(HERE.glob("*/*.json"))


def read(path):
    return json.loads(path.read_text("utf-8"))


def stem(path):
    return path.stem


def assert_passes(path, at_least):
    results = list(Suite.load(path).run_all())
    assert [(r.scenario.name, r.problems) for r in results if r.status != "passed"] == []
    assert len(results) >= at_least


@pytest.mark.parametrize("name", PASSING)
def test_rules_load_and_their_tests_pass(name):
    assert_passes(RULES / name, PASSING[name])


@pytest.mark.parametrize("tests", sorted(RULES.glob("games/*.test.rules")), ids=stem)
def test_the_bundled_games_pass_their_earlier_tests(tests, tmp_path):
    name = tests.name.replace(".test", "")
    shutil.copytree(bundled_folder(), tmp_path, dirs_exist_ok=True)
    for earlier in RULES.glob("games/*.test.rules"):
        shutil.copy(earlier, tmp_path)
    assert_passes(tmp_path / name, PASSING[f"games/{name}"])


@pytest.mark.parametrize("path", GAMES, ids=stem)
def test_a_saved_game_shows_what_it_did(path):
    recorded = read(path.with_suffix(".shown"))
    assert SHOWN["shown"](saved.load(path), recorded["keys"]) == recorded


@pytest.mark.parametrize("path", [p for p in GAMES if "corpus" in read(p)["extra"]], ids=stem)
def test_the_files_on_disk_still_make_the_same_game(path):
    data = read(path)
    game = rulesrun.load(RULES / data["extra"]["corpus"]["rules"], data["players"], data["options"])
    outcome = SHOWN["outcome"](game, data["seed"], data["moves"] + data["held"])
    assert outcome == read(path.with_suffix(".shown"))["outcome"]


@pytest.mark.parametrize("path", sorted(HERE.glob("autosaves/*.json")), ids=stem)
def test_an_autosave_resumes_with_its_moves_and_links(path, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: tmp_path)
    data, copy = read(path), Path(shutil.copy(path, tmp_path))
    autosave = Autosave(str(bundled_folder() / data["rules"]["main"]), Setup(), copy)
    session = autosave.resume()
    autosave.close()
    table = data["extra"]["table"]
    assert [list(move) for move in session.moves] == data["moves"] + data["held"]
    assert session.host_secret == table["host"]
    assert [(c.kind, c.name, c.secret) for c in session.chairs] == [
        (c["kind"], c["name"], c["secret"]) for c in table["chairs"]
    ]
