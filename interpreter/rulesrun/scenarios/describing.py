"""The whole table in plain lines, for the report of a failed test."""

from __future__ import annotations

from itertools import groupby
from typing import Any

from rulesrun.api.state import State
from rulesrun.ir.types import Type
from rulesrun.wording.words import EVERYTHING, player_name

_CARDS_SHOWN = 14
_EVENTS_SHOWN = 8


def describe_table(state: State) -> list[str]:
    view = state.view(EVERYTHING).to_dict()
    lines = [f"{_title(zone)}: {_cards(zone)}" for zone in view["zones"] if zone["count"]]
    of_players = {c.name for c in state.game.rules.counters if c.type is Type.PLAYER}
    for counter in view["counters"]:
        none = "nobody" if counter["name"] in of_players else "nothing"
        lines.append(f"{_title(counter)}: {_value(counter['value'], none)}")
    if out := players_out(state):
        lines.append(f"out: {', '.join(map(player_name, out))}")
    lines += [f"pending: {item['text']}" for item in view["chain"]]
    events = state.events(EVERYTHING)[-_EVENTS_SHOWN:]
    return lines + [f"lately: {event['text']}" for event in events]


def players_out(state: State) -> list[int]:
    still_in = state.view(None).to_dict()["players_in"]
    return [seat for seat in range(state.game.players) if seat not in still_in]


def _title(thing: dict[str, Any]) -> str:
    owner = "" if thing["owner"] is None else f"P{thing['owner'] + 1}'s "
    return f"{owner}{thing['name']}"


def _cards(zone: dict[str, Any]) -> str:
    runs = [(name, len(list(run))) for name, run in groupby(card["name"] for card in zone["cards"])]
    shown = [name if count == 1 else f"{count} {name}" for name, count in runs[:_CARDS_SHOWN]]
    return ", ".join(shown) + (f", ... ({zone['count']} in all)" if runs[_CARDS_SHOWN:] else "")


def _value(value: object, none: str) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return none if value is None else str(value)
