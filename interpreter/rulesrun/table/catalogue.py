"""What every player may read: the cards, combos and actions, and how to lay out each zone."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

from rulesrun.api.game import Game
from rulesrun.api.looks import Look, looks_of
from rulesrun.check.model import BOX, Rules
from rulesrun.check.typed import Choose, Cost, Expr, Require, Statement
from rulesrun.syntax.words import fold

Data = dict[str, Any]


@attrs.frozen
class Catalogue:
    data: Data
    # By face. These are the only files that the table serves, besides its own.
    images: dict[int, Path]
    image_problems: list[str]


def catalogue_of(game: Game) -> Catalogue:
    rules, looks = game.rules, looks_of(game.rules)
    if game.sources.sealed:
        # Rules from a saved game have no folder to look in.
        looks = [attrs.evolve(look, image=None, image_problem="") for look in looks]
    data = {
        "title": game.title,
        "options": game.options,
        "cards": [_card(i, look) for i, look in enumerate(looks) if not rules.faces[i].is_removed],
        "piles": _piles(rules),
        "rows": _rows(rules),
        "contests": _contests(rules),
        # The zones that a card leaves and enters on being played; the log has no entry for that.
        "played": {r.name: [zone.name for zone in r.played] for r in rules.routines if r.played},
        "score_counter": _score_counter(rules),
        "combos": [_combo_table(game, combos.name) for combos in rules.combos],
        "actions": [
            {"name": routine.name, "text": routine.text}
            for routine in rules.routines
            if routine.is_announced and routine.text and routine.face is None
        ],
    }
    images = {face: look.image for face, look in enumerate(looks) if look.image}
    return Catalogue(data, images, [look.image_problem for look in looks if look.image_problem])


def _card(face: int, look: Look) -> Data:
    data = attrs.asdict(look, filter=attrs.filters.exclude("image", "image_problem"))
    address = None
    with contextlib.suppress(OSError):
        # The time makes a browser fetch a picture again once it has been redrawn.
        address = look.image and f"images/{face}?at={look.image.stat().st_mtime_ns}"
    return data | {"style": look.style, "image": address}


def _combo_table(game: Game, name: str) -> Data:
    rows = game.merged.sheets["combos", fold(name)].rows.values()
    columns = ("name", "worth", "needs", "text")
    return {
        "name": name,
        "rows": [{key: row[key].text if key in row else "" for key in columns} for row in rows],
    }


def _score_counter(rules: Rules) -> str | None:
    """The counter that is the score, if one is, so that it is shown only once."""
    value = rules.score.value if rules.score else None
    return value.args[0].name if value and value.op == "counter" else None


def _piles(rules: Rules) -> list[str]:
    """The zones that the rules treat as stacks. Other face-up cards are spread out."""
    piles = {rules.zones[BOX], *(zone.refills_from for zone in rules.zones)}
    piles |= {routine.played[1] for routine in rules.routines if routine.played}
    for found in _expressions(rules):
        if found.op == "top" and (pile := found.args[0]).op == "cards":
            piles |= {place.args[0] for place in pile.args if place.op == "zone"}
    return [zone.name for zone in rules.zones if zone in piles]


def _rows(rules: Rules) -> list[str]:
    """Face-down zones that players pick from by place, so each card needs a place of its own."""
    sources = [node.source for node in _nodes(rules) if isinstance(node, Choose)]
    places = [source.args[0] for source in sources if source.op == "cards"]
    picked = {place.args[0] for place in places if place.op == "zone"}
    return [zone.name for zone in rules.zones if zone in picked and zone.sight == "hidden"]


def _contests(rules: Rules) -> list[str]:
    """Players' face-up zones whose cards are ranked against each other, so belong together."""
    ranked = {
        found.args[1].args[0]
        for found in _expressions(rules)
        if found.op in ("with_highest", "with_lowest") and found.args[1].op == "cards_of_players"
    }
    return [zone.name for zone in rules.zones if zone.base in ranked and zone.sight == "face up"]


def _expressions(rules: Rules) -> Iterator[Expr]:
    return (node for node in _nodes(rules) if isinstance(node, Expr))


def _nodes(rules: Rules) -> Iterator[object]:
    waiting: list[Any] = [(r.body, r.heading, *r.details.values()) for r in rules.routines]
    waiting += [function.value for function in rules.functions]
    seen = set()
    while waiting:
        node = waiting.pop()
        if isinstance(node, list | tuple):
            waiting += node
        elif isinstance(node, Expr | Statement | Cost | Require) and id(node) not in seen:
            seen.add(id(node))
            waiting += attrs.astuple(node, recurse=False)
            yield node
