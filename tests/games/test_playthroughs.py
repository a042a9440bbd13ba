"""The same rules, seed and moves must stay the same game in every release.

Each file in playthroughs/ is a saved game that an earlier release played. It holds its own copy of
the rules, so editing a bundled game does not touch it: only a change in the engine can. It shows
that nothing has drifted, not that the game is right, which is the scenarios' job.

To record a new bundled game: python tests/games/test_playthroughs.py
Don't record an existing one again to make it pass. People's saved games would have broken too.
"""

import hashlib
import json
import random
from pathlib import Path

import pytest

import rulesrun
from rulesrun.api import saved
from rulesrun.api.match import Match
from rulesrun.check.sources import bundled_games

FOLDER = Path(__file__).parent / "playthroughs"


def ending(state):
    """The result, and where every card lies: no shuffle can change without changing that."""
    zones = state.view(rulesrun.EVERYTHING).to_dict()["zones"]
    piles = [sorted(card["name"] for card in zone["cards"]) for zone in zones]
    digest = hashlib.sha256(json.dumps(piles).encode()).hexdigest()[:16]
    return {"scores": state.scores, "winners": state.winners, "cards": digest}


@pytest.mark.parametrize("name", bundled_games())
def test_a_recorded_game_plays_out_as_it_did(name):
    path = FOLDER / f"{name}.json"
    assert path.exists(), "record it with: python tests/games/test_playthroughs.py"
    recording = saved.load(path)
    assert recording.fault is None and recording.match.state.is_over
    assert ending(recording.match.state) == recording.extra["ending"]


def record(name):
    match, dice = Match(rulesrun.load(name), seed=1), random.Random(1)
    while not match.state.is_over:
        match.play(match.state.current_player, dice.choice(match.state.legal_moves()))
    saved.save(FOLDER / f"{name}.json", match, extra={"ending": ending(match.state)})


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in bundled_games():
        if not (FOLDER / f"{name}.json").exists():
            record(name)
            print(f"Recorded {name}.")
