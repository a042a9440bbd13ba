"""Figures say so when bots can read a secret."""

from lab_games import FAIR, game

from rulesrun import lab
from rulesrun.scenarios.suite import Suite

# Which question P2 is asked hangs on a hidden number, though the two look the same.
LEAKY = """players 2
counter coin = 0, not shown
each player has counter points = 0
play
  set coin to a random number in (1 to 2)
  if coin is 1
    as P2
      choose a guess from 1 to 2
      if the guess is 1: add 1 to my points
  otherwise
    as P2
      choose a guess from 1 to 2
      if the guess is 2: add 1 to my points
score: my points
winner: highest score
"""
WARNING = "bots can read the secret that line 6 of tiny.rules rests on"


def test_a_report_and_its_page_open_with_the_warning():
    report = lab.simulate(game(LEAKY), 20)
    assert WARNING in report["unsafe"]
    assert report["findings"][0]["kind"] == "unsafe"
    assert WARNING in lab.html_report(report)
    assert lab.simulate(game(FAIR), 20)["unsafe"] is None


def test_a_comparison_warns_of_an_unsafe_variant():
    (comparison,) = lab.compare(game(FAIR, 2), game(LEAKY), games=20)["comparisons"]
    assert WARNING in comparison["findings"][0]["text"]


def test_a_balance_test_warns_whether_it_passes_or_fails():
    tests = [f'test "{n}"\n  expect P1 wins {n}% to 100% of 20 games\n' for n in (0, 100)]
    text = LEAKY + "".join(tests) + 'test "Plain"\n  expect P2 is asked\n'
    passed, failed, plain = Suite.load("tiny.rules", {"tiny.rules": text}).run_all()
    assert passed.status == "passed" and WARNING in passed.note
    assert WARNING in str(failed.problems[0])
    assert (plain.status, plain.note) == ("passed", "")
