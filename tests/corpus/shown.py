"""A digest of all that a saved game shows when it is replayed.

`python tests/corpus/shown.py GAME.json...` writes each one's digest beside it. Run that with the
release that saved the game.
"""

import functools
import hashlib
import json
import sys
from pathlib import Path

import rulesrun
from rulesrun.api import saved
from rulesrun.api.match import Match

# Views are slow, so they are taken at about this many evenly spaced moves, and at the end.
MOMENTS = 6
# A later release may explain a decision in better words.
EXPLANATIONS = ("prompt", "detail")


def digest(data):
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]


def views(match):
    states = {seat: match.state_of(seat) for seat in range(match.game.players)}
    states |= {None: match.state, rulesrun.EVERYTHING: match.state}
    return [state.view(viewer).to_dict() for viewer, state in states.items()]


def keeping(value, is_kept, owner=""):
    if isinstance(value, list | tuple):
        return [keeping(item, is_kept, owner) for item in value]
    if not isinstance(value, dict):
        return value
    keys = [key for key in value if key not in EXPLANATIONS and is_kept(f"{owner}.{key}")]
    return {key: keeping(value[key], is_kept, key) for key in keys}


def outcome(game, seed, moves, look=lambda match: None):
    """What is offered and how it ends. `look` is called before each move."""
    match, labels = Match(game, seed), []
    for seat, label in moves:
        look(match)
        labels.append([move.label for move in match.state_of(seat).legal_moves()])
        match.play(seat, label)
    state = match.state
    return {
        "moves": len(match.moves),
        "held": len(match.held),
        "labels": digest([*labels, [move.label for move in state.legal_moves()]]),
        "is_over": state.is_over,
        "scores": state.scores,
        "winners": state.winners,
    }


def shown(opened, keys=None):
    """`keys` are those that the saving release had in its views: a later one may add more."""
    match, seen, met = opened.match, [], set()

    @functools.cache
    def is_kept(key):
        if keys is None or f" {key} " in f" {keys} ":
            met.add(key)
        return key in met

    moves = match.moves + match.held
    if opened.fault:
        moves = match.moves[:-1]

    def look(earlier):
        if len(earlier.moves) % (len(moves) // MOMENTS + 1) == 0:
            seen.append(digest(keeping(views(earlier), is_kept)))

    viewers = [*range(match.game.players), None, rulesrun.EVERYTHING]
    told = [[[e["kind"], e["player"], e["text"]] for e in match.state.events(v)] for v in viewers]
    return {
        "outcome": outcome(match.game, match.seed, moves, look),
        "seats": opened.seats,
        "events": [digest(events) for events in told],
        "views": [*seen, digest(keeping(views(match), is_kept))],
        "keys": " ".join(sorted(met)),
        "has_fault": opened.fault is not None,
    }


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        with path.with_suffix(".shown").open("x", encoding="utf-8") as file:
            print(json.dumps(shown(saved.load(path))), file=file)
