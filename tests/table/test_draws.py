"""A ranking that leaves everyone level is a draw, at a terminal and in a browser."""

import pytest
from at_terminal import run

RULES = """\
players {players}
each player has counter points = 0
play
  as first of the players
    choose a bid from 0 to 1
    {step}
score: my points
{ending}
"""
RANKED = "winner: highest score"
CASES = [
    (2, "do nothing", RANKED, "The game is a draw.", "The game is a draw", 0),
    (2, "do nothing", "winners: everyone", "P1 and P2 share the win.", "P1 and P2 win", 2),
    (3, "subtract 1 from my points", RANKED, "P2 and P3 share the win.", "P2 and P3 win", 2),
    (3, "eliminate me", RANKED, "P2 and P3 share the win.", "P2 and P3 win", 2),
    (1, "do nothing", RANKED, "P1 wins.", "You win!", 1),
]


def written(folder, players, step, ending):
    path = folder / "level.rules"
    path.write_text(RULES.format(players=players, step=step, ending=ending))
    return path


@pytest.mark.parametrize("case", CASES)
def test_at_a_terminal(tmp_path, capsys, case):
    _, out, _ = run(capsys, written(tmp_path, *case[:3]))
    assert out.splitlines()[-1] == case[3]


@pytest.mark.parametrize("case", CASES[:2])
def test_in_a_browser(tmp_path, serve, visit, case):
    page = visit(serve(written(tmp_path, *case[:3]), "--seats", "you,random").host)
    page.locator("#prompt [data-choice]").first.click()
    assert page.wait_for_selector("#prompt.over h2").inner_text() == case[4]
    assert page.locator(".badge", has_text="winner").count() == case[5]
