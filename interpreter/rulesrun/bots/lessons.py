"""What `expert` has learnt of a game. It follows from the rules alone, and is kept in the cache."""

from __future__ import annotations

import os
import sys
import threading
import weakref
import zlib
from array import array
from typing import cast

from attrs import evolve

from rulesrun.api.game import Game
from rulesrun.bots.compiling import bundle_of, fast, wake
from rulesrun.bots.objective import objective_of
from rulesrun.engine.bots.expert.features import WEIGHTS
from rulesrun.engine.bots.expert.learning import learn
from rulesrun.engine.bots.expert.senses import Lessons
from rulesrun.engine.bots.players import EXPERT, Mind

# How much practice a game gets: see learning.py for the unit.
WORK = 400_000_000
_one_at_a_time = threading.Lock()


def taught(mind: Mind, game: Game) -> Mind:
    """Ready to play this game."""
    return evolve(mind, lessons=lessons_of(game)) if mind.kind == EXPERT else mind


def lessons_of(game: Game) -> Lessons:
    """Learns the game first, unless it is in the cache."""
    if "_lessons" not in vars(game):
        # Tests must play as `simulate` does, and practice games must not count as their coverage.
        pupil = game.with_settings() if game.build.program.is_for_tests else game
        vars(game)["_lessons"] = _unpacked(game, _recalled(pupil) or _learnt(pupil))
    lessons: Lessons = vars(game)["_lessons"]
    return lessons


def lend_lessons(teacher: Game, game: Game) -> None:
    """Saves learning a game that differs from `teacher` only in its numbers."""
    if "_lessons" not in vars(game):
        vars(game)["_lessons"] = _unpacked(game, _packed(lessons_of(teacher)))


def is_learnt(game: Game) -> bool:
    """Whether `lessons_of` would answer at once. The first call starts on it in the background."""
    may_start = not os.environ.get("RULESRUN_NO_LEARNING") and sys.platform != "emscripten"
    if may_start and "_lessons" not in vars(game) and not vars(game).get("_is_being_learnt"):
        vars(game)["_is_being_learnt"] = True
        if _recalled(game) and bundle_of(game).prepare(only_if_cached=True):
            lessons_of(game)
        else:
            threading.Thread(target=_learn_meanwhile, args=[weakref.ref(game)], daemon=True).start()
    return "_lessons" in vars(game)


def _learn_meanwhile(reference: weakref.ref[Game]) -> None:
    """The rules may be edited again while it waits its turn. Uncompiled, it takes too long."""
    with _one_at_a_time:
        if (game := reference()) and bundle_of(game).prepare():
            lessons_of(game)


def _key(game: Game) -> str:
    wake(game)
    return f"{bundle_of(game).key}-{WORK}"


def _recalled(game: Game) -> bytes | None:
    from rulesrun.native import cache

    saved = cache.read(_key(game))
    return saved and zlib.decompress(saved)


def _learnt(game: Game) -> bytes:
    from rulesrun.native import cache

    senses = wake(game)
    bundle_of(game).prepare()
    packed = _packed(fast(game, learn)(game.build.program, senses, objective_of(game), WORK))
    cache.write(_key(game), zlib.compress(packed, 1))
    return packed


def _packed(lessons: Lessons) -> bytes:
    return array("d", [*lessons.moves, *lessons.positions, lessons.stake]).tobytes()


def _unpacked(game: Game, packed: bytes) -> Lessons:
    """An array goes into compiled code many times faster than a list."""
    numbers = cast(list[float], array("d", packed))
    return Lessons(wake(game), numbers[:WEIGHTS], numbers[WEIGHTS:-1], numbers[-1])
