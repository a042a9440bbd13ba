"""What every player may read: the cards, the guide, and how to lay out each zone."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Any

import attrs

from rulesrun.api.advice import Adviser
from rulesrun.api.game import Game
from rulesrun.api.looks import Look, looks_of
from rulesrun.ir import appearance

Data = dict[str, Any]


@attrs.frozen
class Catalogue:
    data: Data
    # By face. These are the only files that the table serves, besides its own.
    images: dict[int, Path]
    image_problems: list[str]
    adviser: Adviser


def catalogue_of(game: Game) -> Catalogue:
    rules, looks = game.rules, looks_of(game.rules)
    if game.sources.sealed:
        # Rules from a saved game have no folder to look in.
        looks = [attrs.evolve(look, image=None, image_problem="") for look in looks]
    data = {
        "title": game.title,
        "options": game.options,
        "cards": [_card(i, look) for i, look in enumerate(looks) if not rules.faces[i].is_removed],
        "piles": appearance.piles(rules),
        "picked_by_place": appearance.picked_by_place(rules),
        "contests": appearance.contests(rules),
        "led": appearance.led(rules),
        "takes": appearance.takes(rules),
        "hand_order": appearance.hand_order(rules),
        # The zones that a card leaves and enters on being played; the log has no entry for that.
        "played": {r.name: [zone.name for zone in r.played] for r in rules.routines if r.played},
        "score_counter": appearance.score_counter(rules),
        "guide": _as_data(game.guide),
    }
    images = {face: look.image for face, look in enumerate(looks) if look.image}
    problems = [look.image_problem for look in looks if look.image_problem]
    return Catalogue(data, images, problems, Adviser(game))


def _card(face: int, look: Look) -> Data:
    data = attrs.asdict(look, filter=attrs.filters.exclude("image", "image_problem"))
    address = None
    with contextlib.suppress(OSError):
        # The time makes a browser fetch a picture again once it has been redrawn.
        address = look.image and f"images/{face}?at={look.image.stat().st_mtime_ns}"
    return data | {"style": look.style, "image": address}


def _as_data(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {key: _as_data(part) for key, part in value._asdict().items()}
    return [_as_data(item) for item in value] if isinstance(value, list) else value
