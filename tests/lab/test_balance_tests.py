import pytest
from lab_games import FAIR, FRAGILE, PICKING

from rulesrun.scenarios.suite import Suite


def result(rules, *lines):
    text = rules + 'test "Balance"\n' + "".join(f"  {line}\n" for line in lines)
    (found,) = Suite.load("tiny.rules", {"tiny.rules": text}).run_all()
    return found.status, "\n".join(map(str, found.problems))


def test_a_fair_game_passes_and_a_biased_one_fails():
    expect = "expect each player wins 20% to 30% of 600 games"
    assert result(FAIR, expect) == ("passed", "")
    status, text = result(FAIR, "given bonus = 8", expect)
    assert status == "failed"
    assert "P1 100.0%, P2 0.0%" in text and "luck" not in text


def test_a_near_miss_is_said_to_be_within_luck():
    status, text = result(FAIR, "expect P1 wins 25% to 25% of 401 games")
    assert status == "failed" and "may be luck" in text


def test_an_average_is_taken_with_the_named_bots():
    # Two picks from 1 to 5 average 6, and are 10 at best.
    assert result(PICKING, "expect P1's points averages 5 to 7 over 100 games")[0] == "passed"
    given = 'given played by "smart:20" and random'
    assert (
        result(PICKING, given, "expect P1's points averages 10 to 10 over 5 games")[0] == "passed"
    )


def test_a_game_that_fails_gives_its_seed():
    status, text = result(FRAGILE, "expect P1 wins 0% to 100% of 100 games")
    assert status == "failed" and "--seed" in text


@pytest.mark.parametrize(
    ("bots", "words"),
    [
        ('"planted:Bot"', "no bot called"),
        ('"smart:Bot"', "no budget"),
        ('"smart:5000"', "at most 1,000"),
        ("random and random and random and random", "4 bots for 3 players"),
    ],
)
def test_a_rules_file_can_name_only_built_in_bots(bots, words, tmp_path, monkeypatch):
    for module in ("planted", "smart"):
        (tmp_path / f"{module}.py").write_text("open('imported', 'w').close()")
    monkeypatch.chdir(tmp_path)
    status, text = result(PICKING, f"given played by {bots}", "expect P1 wins 0% to 9% of 2 games")
    assert status == "failed" and words in text and "tiny.rules:" in text
    assert not (tmp_path / "imported").exists()


COIN = """
players 1
counter heads = 0
play
  repeat 2 times
    set heads to a random number in (0 to 1)
    as P1: choose a wait from 1 to 2
winners: everyone
"""


@pytest.mark.parametrize(("when", "share"), [("at the end of", 50), ("at some point in", 75)])
def test_how_often_a_condition_holds(when, share):
    expect = f"expect heads is 1 {when} {{}}% to {{}}% of 300 games"
    assert result(COIN, expect.format(share - 8, share + 8)) == ("passed", "")
    status, text = result(COIN, expect.format(0, 30))
    assert status == "failed"
    assert "`heads is 1` holds too seldom or too often" in text
