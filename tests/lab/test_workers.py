import sys
import threading

import pytest
from dask_cluster import local_cluster
from lab_games import FAIR, FRAGILE, PICKING, game

import rulesrun
from rulesrun import lab
from rulesrun.engine.bots import smart
from rulesrun.lab import running, sharing
from rulesrun.lab.study import Study, Version

BOTS = """
import os, pathlib
from rulesrun.bots import make_bot

class Steady:
    def __init__(self, seed):
        self.seed, self.bot = seed, make_bot("random", seed, 0)
    def choose(self, seat):
        return self.bot.choose(seat)

class DiesOnce(Steady):
    def choose(self, seat):
        mark = pathlib.Path(__file__).with_name("died")
        if self.seed % 7 == 0 and not mark.exists():
            mark.touch()
            os._exit(9)
        return super().choose(seat)

class Poisoned(Steady):
    def choose(self, seat):
        if self.seed == int(pathlib.Path(__file__).with_name("poison").read_text()):
            os._exit(9)
        return super().choose(seat)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "mortal_bots.py").write_text(BOTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    yield tmp_path
    sys.modules.pop("mortal_bots", None)


def figures(report):
    return [report[key] for key in ("games", "failed", "win_share", "figures", "histograms")]


def test_results_do_not_depend_on_how_games_are_shared_out(monkeypatch):
    versions = game(FAIR), game(FRAGILE, bonus=1)
    expected = lab.compare(*versions, games=150)
    monkeypatch.setattr(sharing, "_SECONDS_TO_START_PROCESSES", 0)
    assert lab.compare(*versions, games=150, jobs=2) == expected
    monkeypatch.setattr(running, "_LARGEST_BATCH", 1)
    assert lab.compare(*versions, games=150) == expected


def test_a_killed_worker_loses_nothing(folder):
    report = lab.simulate(game(PICKING), 60, seats="mortal_bots:DiesOnce", jobs=2)
    assert (folder / "died").exists()
    assert figures(report) == figures(lab.simulate(game(PICKING), 60, seats="mortal_bots:Steady"))


def test_a_game_that_always_kills_its_worker_is_singled_out(folder):
    poison = rulesrun.bots.make_bot("mortal_bots:Steady", 3, 0)._bot.seed
    (folder / "poison").write_text(str(poison))
    report = lab.simulate(game(PICKING), 6, seats="mortal_bots:Poisoned", jobs=2)
    assert [(f["seed"], f["cause"]) for f in report["failures"]] == [(3, "worker")]
    assert report["finished"] == 5


def test_a_stopped_study_holds_the_first_games():
    study = Study([Version.of(game(FAIR), ["random"])], games=10**9)
    study.run(on_progress=lambda _, done, __: done > 30 and study.stop.set())
    whole = Study(study.versions, games=study.tallies[0].games)
    whole.run()
    assert study.interruption and not whole.interruption
    assert study.tallies == whole.tallies


def test_an_interruption_breaks_off_the_game_under_way(monkeypatch):
    study = Study([Version.of(game(PICKING), ["smart:1000000"])])
    monkeypatch.setenv("RULESRUN_NO_COMPILE", "1")
    monkeypatch.setattr(smart, "_play_out", lambda *_: study.interrupt())
    study.run()
    assert (study.interruption, study.tallies[0].games) == ("Interrupted.", 0)


def test_the_largest_table_overflows_no_sum(monkeypatch):
    text = FAIR.replace("2 to 4, usually 4", "20")
    crowd = game(text.replace("starts with Numbers", "starts with Numbers, may run out"))
    monkeypatch.setattr(sharing, "_SECONDS_TO_COMPILE", 0)
    report = lab.simulate(crowd, 900)
    eight = next(row for row in report["items"] if row["name"] == "Eight")
    assert (eight["wins_with"]["value"], eight["edge"]["value"]) == (1, 1)
    assert eight["edge"]["high"] < 1.01


def test_dask_gives_the_same_results_and_survives_a_killed_worker(folder):
    # The rules are in no file, so they can reach the workers only with the job.
    loaded = game(PICKING)
    expected = lab.simulate(loaded, 60, seats="mortal_bots:Steady", skill_games=3)
    with local_cluster(folder, 2) as cluster:
        address = cluster.scheduler_address
        report = lab.simulate(loaded, 60, seats="mortal_bots:DiesOnce", scheduler=address)
        assert (folder / "died").exists()
        assert figures(report) == figures(expected)
        assert expected == lab.simulate(
            loaded, 60, seats="mortal_bots:Steady", skill_games=3, scheduler=address
        )

        study = Study([Version.of(loaded, ["random"])], games=10**9)
        closing = threading.Timer(0, cluster.close)
        study.run(
            scheduler=address,
            on_progress=lambda _, done, __: closing.start() if done == 1 else None,
        )
        closing.join()
    assert "went away" in study.interruption
    assert study.tallies[0].games >= 1
