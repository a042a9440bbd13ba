"""`balance` on games where the truth is planted. tests/benchmarks/planted.py has many more."""

import json

import planted_games as games
import pytest
from lab_games import FRAGILE, game

from rulesrun import lab
from rulesrun.cli.main import main
from rulesrun.lab import seats
from rulesrun.lab.verdict import costs

QUICK = {"bot": "greedy", "effort": 0.05}


def names(rows, flag=None):
    return [row["name"] for row in rows if flag is None or row[flag]]


def said(verdict, kind):
    return next(finding["text"] for finding in verdict["findings"] if finding["kind"] == kind)


@pytest.fixture(scope="module")
def draft():
    """The planted draft, with the level one as its variant."""
    return lab.balance(games.planted("draft"), games.level("draft"), **QUICK)


@pytest.fixture(scope="module")
def moves():
    return lab.balance(games.planted("moves"), bot="greedy:8", effort=0.05)


def test_the_strong_card_comes_first_and_the_useless_one_last(draft):
    cards = draft["cards"]
    assert (cards[0]["name"], cards[-1]["name"]) == ("Ace", "Dud")
    assert names(cards, "is_clear") == ["Ace", "Dud"]
    assert names(cards, "is_never_worth_it") == ["Dud"]
    assert cards[0]["cost"] == 1 and cards[0]["power"]["low"] > cards[0]["usual_power"]


def test_a_seats_start_is_found(draft):
    assert draft["fairness"] == "unfair"
    assert said(draft, "seats").startswith("Unfair: P1 wins")


def test_a_variant_that_takes_out_what_was_planted_is_better_in_just_those_ways(draft):
    (level,) = draft["variants"]
    judged = {
        verdict: {row["label"] for row in level["changes"] if row["verdict"] == verdict}
        for verdict in ("better", "worse")
    }
    assert {"Wins of P1", "Power of the card Ace", "Power of the card Dud"} <= judged["better"]
    assert not any("Power" in label for label in judged["worse"])
    assert games.claims(level | {"changes": []}) == []
    importances = [row["importance"] for row in level["changes"]]
    assert importances == sorted(importances, reverse=True)


def test_the_best_action_combo_and_strategy_are_found(moves):
    assert names(moves["actions"])[0] == "Dig" and moves["actions"][0]["is_clear"]
    assert "Nap" in names(moves["actions"], "is_never_worth_it")
    assert "Dig" not in names(moves["actions"], "is_never_worth_it")
    assert names(moves["combos"])[0] == "Reds"
    assert moves["strategies"]["dominant"] == "Digger"
    assert moves["skill"]["verdict"] in ("skill", "both")


def test_minutes_are_the_sum_of_the_stated_steps(moves):
    # Four choices, one shuffle and setting up.
    assert moves["minutes"]["value"] == round((4 * 10 + 30 + 120) / 60, 1)


def test_the_page_keeps_a_designers_words_as_text(draft):
    hostile = json.loads(json.dumps(draft).replace("Ace", "<script>$x$"))
    page = lab.html_report(hostile)
    assert "<script>" not in page and "&lt;script&gt;$x$" in page
    assert "Power against cost" in page and "Better" in page


@pytest.mark.parametrize(
    ("low", "high", "is_clear", "expected"),
    [
        (0.48, 0.52, False, "fair"),
        (0.52, 0.54, True, "fair"),
        (0.40, 0.60, False, "too_few_games"),
        (0.53, 0.59, True, "unfair"),
    ],
)
def test_fair_needs_the_whole_interval_to_be_near_an_equal_share(low, high, is_clear, expected):
    rows = [
        {"wins": {"value": (a + b) / 2, "low": a, "high": b}, "is_clear": is_clear}
        for a, b in ((low, high), (1 - high, 1 - low))
    ]
    report = {"teams": [[0], [1]], "finished": 500, "fair_share": 0.5, "by_seat": rows}
    assert seats.verdict(report | {"by_team": [], "order_is_seating": True}) == expected


def test_one_wild_card_does_not_bend_the_line_of_cost():
    assert costs.trend([(1, 2), (2, 4), (3, 6), (4, 8), (5, 10), (1, 90)]) == (2, 0)


def test_failed_games_are_told_and_spare_the_rest():
    verdict = lab.balance(game(FRAGILE), bot="random", effort=0.01)
    assert verdict["failed"] and verdict["finished"]
    assert verdict["findings"][0]["kind"] == "failed"


class TestTheCommand:
    @pytest.fixture
    def run(self, tmp_path, monkeypatch, capsys):
        (tmp_path / "game.rules").write_text(games.text_of("showdown", ace=9))
        monkeypatch.chdir(tmp_path)

        def run(*words):
            try:
                status = main(["balance", "game.rules", "--effort", "0.01", *words])
            except SystemExit as exit:
                status = exit.code
            return status, *capsys.readouterr()

        return run

    def test_a_verdict_fits_a_screen_and_takes_a_tables_pace(self, run):
        status, out, _ = run("--bot", "random", "--jobs", "1", "--pace", "setup=600,shuffle=0")
        assert status == 0 and len(out.splitlines()) <= 30
        assert "Stronger than the rest: Ace" in out and "About 10 minutes" in out

    def test_any_number_of_jobs_gives_the_same_verdict(self, run, monkeypatch):
        alone = run("--bot", "random", "--json", "--jobs", "1")
        monkeypatch.setattr("rulesrun.lab.sharing.prepare", lambda loads: True)
        assert run("--bot", "random", "--json", "--jobs", "2") == alone
        assert json.loads(alone[1])["cards"][0]["name"] == "Ace"

    @pytest.mark.parametrize(
        ("words", "message"),
        [
            (["--bot", "exprt"], "expert"),
            (["--bot", "mine:Careful"], "Only the built-in bots"),
            (["--cost", "costs"], "no column of numbers called `costs`"),
            (["--pace", "think=3"], "steps are choice"),
            (["--effort", "0"], "from 0.01"),
            (["--report", "game.rules"], "won't write over"),
        ],
    )
    def test_a_slip_is_named_before_any_game_is_played(self, run, words, message):
        status, out, err = run(*words)
        assert (status, out) == (2, "") and message in err
