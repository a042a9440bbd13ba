"""All that bots and the lab do in the engine comes out the same, compiled and as plain Python."""

import random

import attrs
import pytest
from lab_games import FRAGILE, PICKING, game
from program_maker import make_program

import rulesrun
from rulesrun import lab, native
from rulesrun.bots import Seat, compiling, make_bot
from rulesrun.check.scenarios import Setting
from rulesrun.engine.machine import Program
from rulesrun.lab import playing
from rulesrun.scenarios.suite import Suite
from rulesrun.scenarios.validation import Plan, validate

pytest.importorskip("wasmtime")


def plain_data(value):
    if attrs.has(type(value)) and not isinstance(value, Program):
        return [plain_data(part) for part in attrs.astuple(value, recurse=False)]
    return [plain_data(item) for item in value] if isinstance(value, list) else value


class BothWays:
    """Stands in for a game's bundle, and runs each call both ways."""

    def __init__(self, build):
        self.bundle = native.Bundle(
            compiling.ENTRIES, [build.program], build.module.sources, strict=True, stressed=True
        )
        self.called = set()

    def __getitem__(self, entry):
        def call(*arguments):
            try:
                compiled = self.bundle[entry](*arguments)
            except Exception as error:
                # Unlike an Exception, this is not taken for one game's failure.
                pytest.fail(f"{entry.__name__}: {error!r}")
            if plain_data(compiled) != plain_data(entry(*arguments)):
                pytest.fail(f"{entry.__name__} differs")
            self.called.add(entry.__name__)
            return compiled

        return call

    def prepare(self):
        return True


def both_ways(loaded):
    loaded._bundles[compiling.ENTRIES] = checker = BothWays(loaded.build)
    return checker


def generated(wanted):
    """The first generated programs that come to a decision."""
    for seed in range(100):
        try:
            loaded = game(make_program(random.Random(seed)))
            is_played = not loaded.new_state(0).is_over
        except rulesrun.RulesError:
            continue
        if is_played and (wanted := wanted - 1) == 0:
            return loaded
    raise AssertionError("too few programs can be played")


@pytest.mark.parametrize(
    "load",
    [
        lambda: rulesrun.load("beef", 3, {"rounds": 1}),
        lambda: rulesrun.load("churrascaria", 2),
        lambda: generated(1),
        lambda: generated(2),
    ],
    ids=["beef", "churrascaria", "generated 1", "generated 2"],
)
def test_bots_and_tallies(load):
    loaded = load()
    checker = both_ways(loaded)
    lab.simulate(loaded, 1, seats="smart:6,greedy:1")
    lab.compare(loaded, loaded, games=4)
    state = loaded.new_state(0, record=True)
    make_bot("smart:40", 0, state.current_player).choose(Seat(state))
    assert checker.called >= {"sample", "play_watched", "sum_items"}


def test_the_games_of_a_test_run():
    text = FRAGILE + 'test "Even"\n  expect each player wins 0% to 100% of 50 games\n'
    suite = Suite.load("tiny.rules", {"tiny.rules": text})
    usual, of_four = both_ways(suite.game(Setting())), both_ways(suite.game(Setting(4)))
    report = validate(suite, Plan(50, players=4))
    assert (usual.called, of_four.called) == ({"play_to_ends"}, {"explore"})
    assert report.results[0].has_failed and report.batches[0].failed == 3


def test_games_played_move_by_move_give_the_same_figures(monkeypatch):
    def report():
        return lab.simulate(game(PICKING), 20, seats="smart:9,greedy,random", skill_games=4)

    in_engine = report()
    monkeypatch.setattr(playing, "is_built_in", lambda name, game: False)
    assert report() == in_engine
