"""The best combos in a player's cards, worked out from that player's view alone."""

from __future__ import annotations

from typing import Any

from rulesrun.api.game import Game
from rulesrun.api.hands import best_in_words

Data = dict[str, Any]


def combo_hints(game: Game, view: Data) -> list[Data]:
    """Each hint has a `text`, and a `zone` of the player's or else a `label`."""
    if not game.rules.combos or view["seat"] is None:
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
    hints = [{"zone": name, "text": best_in_words(game, cards)} for name, cards in held.items()]
    decision = view["decision"]
    if decision and decision["kind"] == "choose":
        chosen = [card["name"] for card in decision["chosen"] if card["name"]]
        offered = {move["zone"]["name"] for move in decision["moves"] if move["zone"]}
        kept = [name for name in held if name not in offered]
        if chosen:
            hints.append({"label": "Chosen so far", "text": best_in_words(game, chosen)})
        elif offered and len(kept) > 1:
            cards = [card for name in kept for card in held[name]]
            hints.append({"label": f"Your {' + '.join(kept)}", "text": best_in_words(game, cards)})
    return [hint for hint in hints if hint["text"]]
