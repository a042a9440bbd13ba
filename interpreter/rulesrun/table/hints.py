"""Help with a player's cards, worked out from what that player can see."""

from __future__ import annotations

from functools import partial
from typing import Any

from rulesrun.api.advice import Adviser
from rulesrun.api.state import State

Data = dict[str, Any]


def hints_for(adviser: Adviser, state: State, view: Data) -> Data:
    """More fields for the view."""
    moves = view["decision"]["moves"] if view["decision"] else []
    return {
        "hints": combo_hints(adviser, state, view),
        "melds": _melds(adviser, view),
        "worths": {m["label"]: adviser.worth(m["cards"]) for m in moves if len(m["cards"]) > 1},
        "trumps": adviser.trumps(state),
    }


def _melds(adviser: Adviser, view: Data) -> list[Data]:
    """Those in a hand, and those that make up the whole of a face-up zone."""
    found = []
    for zone in view["zones"]:
        if zone["sight"] != "hidden" and all(zone["cards"]):
            melds = adviser.melds([card["name"] for card in zone["cards"]])
            if melds and (zone["sight"] != "face up" or sum(map(len, melds)) == zone["count"]):
                found.append({"name": zone["name"], "owner": zone["owner"], "melds": melds})
    return found


def combo_hints(adviser: Adviser, state: State, view: Data) -> list[Data]:
    """Each hint has a `text`, and a `zone` of the player's or else a `label`."""
    game, best_in_words = state.game, partial(adviser.best_in_words, state, view["seat"])
    if not game.rules.scoring_tables or view["seat"] is None:
        return []
    score = game.rules.score
    # Cards that lie face up and count for the score have been won, and are no longer in play.
    won = {z.name for z in score.zones_read if z.sight == "face up"} if score else set()
    held = {
        zone["name"]: [card["name"] for card in zone["cards"]]
        for zone in view["zones"]
        if zone["owner"] == view["seat"] and zone["count"] and all(zone["cards"])
        if zone["sight"] != "hidden" and zone["name"] not in won
    }
    hints = [{"zone": name, "text": best_in_words(cards)} for name, cards in held.items()]
    decision = view["decision"]
    if decision and decision["kind"] == "choose":
        chosen = [card["name"] for card in decision["chosen"] if card["name"]]
        offered = {move["zone"]["name"] for move in decision["moves"] if move["zone"]}
        kept = [name for name in held if name not in offered]
        if chosen:
            hints.append({"label": "Chosen so far", "text": best_in_words(chosen)})
        elif offered and len(kept) > 1:
            cards = [card for name in kept for card in held[name]]
            hints.append({"label": f"Your {' + '.join(kept)}", "text": best_in_words(cards)})
    return [hint for hint in hints if hint["text"]]
