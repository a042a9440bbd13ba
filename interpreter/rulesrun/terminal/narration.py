"""A game told as plain lines or as JSON lines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from rulesrun.api.match import Match
from rulesrun.api.notes import PlacedNote
from rulesrun.api.state import State
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import RulesError, printable
from rulesrun.terminal.output import print_json
from rulesrun.terminal.seated_match import SeatedMatch
from rulesrun.wording.words import Viewer, listing, player_name

Event = dict[str, Any]
HEADINGS = ("phase", "turn", "final round")
_CARDS_NAMED = 6


def opening(match: Match, seats: Sequence[str]) -> Event:
    game = match.game
    who = ", ".join(f"{player_name(seat)} {name}" for seat, name in enumerate(seats))
    options = [f"{name} = {plain(value)}" for name, value in game.options.items()]
    settings = ", ".join([counted(game.players, "player"), *options, f"seed {match.seed}"])
    return {
        "kind": "start",
        "player": None,
        "text": f"{game.title}\n{settings}\n{who}",
        "title": game.title,
        "players": game.players,
        "options": game.options,
        "seed": match.seed,
        "seats": list(seats),
    }


def ending(state: State) -> Event:
    view = state.view(None).to_dict()
    scores, winners = view["scores"], view["winners"]
    names = listing([player_name(seat) for seat in winners])
    if state.is_unfinished:
        verdict = (
            f"The game is unfinished: it was stopped after {limits.DECISIONS:,} decisions, "
            "so nobody wins."
        )
    elif state.is_draw:
        verdict = "The game is a draw."
    elif len(winners) > 1:
        verdict = f"{names} share the win."
    else:
        verdict = f"{names or 'Nobody'} wins."
    lines = [verdict]
    if scores and state.game.rules.score:
        points = ", ".join(f"{player_name(seat)} {score}" for seat, score in enumerate(scores))
        lines.insert(0, f"Scores: {points}")
    return {
        "kind": "end",
        "player": None,
        "text": "\n".join(lines),
        "scores": scores,
        "winners": winners,
        "is_unfinished": state.is_unfinished,
    }


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def plain(value: object) -> str:
    """A value as the rules would write it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "nothing" if value is None else str(value)


def condensed(events: Iterable[Event]) -> list[Event]:
    """Tells a run of moves that differ only in who makes them, or not at all, in one sentence."""
    told = []
    for deed, run in groupby(_gathered(events), _deed):
        alike = list(run)
        names = [player_name(event["player"]) for event in alike if deed]
        if len(names) > 1 and len(set(names)) == len(names):
            verb, _, rest = deed.partition(" ")
            text = f"{listing(names)} each {verb.removesuffix('s')} {rest}"
            alike = [alike[0] | {"player": None, "text": text}]
        elif len(names) > 1 and len(set(names)) == 1:
            alike = [alike[0] | {"text": f"{alike[0]['text'][:-1]}, {len(names)} times."}]
        told += alike
    return told


def _gathered(events: Iterable[Event]) -> Iterator[Event]:
    """Tells cards collected from several players into one place as one move."""
    for route, run in groupby(events, _route):
        moves = list(run)
        owners = [move["source"]["owner"] for move in moves if route]
        if len(set(owners)) < 3 or len(set(owners)) < len(owners):
            yield from moves
            continue
        source, to, taker = route
        cards = [card for move in moves for card in move["cards"]]
        named = (
            listing(cards)
            if all(cards) and len(cards) <= _CARDS_NAMED
            else counted(len(cards), "card")
        )
        place = f"the {to}" if taker is None else f"{player_name(taker)}'s {to}"
        text = f"{named} go from each {source} to {place}."
        yield moves[0] | {"player": None, "cards": cards, "text": text}


def _route(event: Event) -> tuple[Any, ...]:
    if event["kind"] != "move" or event["source"]["owner"] is None:
        return ()
    return event["source"]["name"], event["to"]["name"], event["to"]["owner"]


def _deed(event: Event) -> str:
    if event["kind"] != "move" or event["player"] is None:
        return ""
    subject, _, deed = str(event["text"]).partition(" ")
    return deed if subject == player_name(event["player"]) else ""


class Narrator:
    """Prints each event once, as one viewer was told it."""

    def __init__(self, viewer: Viewer, as_json: bool) -> None:
        self._viewer = viewer
        self._as_json = as_json
        self._told = 0

    def catch_up(self, state: State) -> None:
        events = state.events(self._viewer, self._told)
        self._told = len(state.log)
        for event in events if self._as_json else condensed(events):
            self.tell(event)

    def tell_note(self, note: PlacedNote) -> None:
        if self._as_json:
            print_json({"kind": "note", "player": None} | note.to_dict())
        else:
            print(*(printable(f">> {line}") for line in note.lines), sep="\n")

    def tell(self, event: Event) -> None:
        if self._as_json:
            print_json(event)
            return
        kind = event["kind"]
        if kind in (*HEADINGS, "end", "paused"):
            print()
        indent = "" if kind in (*HEADINGS, "start", "end", "paused") else "  "
        for line in event["text"].split("\n"):
            print(indent + printable(line))


def narrate_bots(seated: SeatedMatch, narrator: Narrator) -> None:
    state = seated.match.state
    narrator.tell(opening(seated.match, seated.seats))
    try:
        while not state.is_over:
            narrator.catch_up(state)
            seated.play_bot()
    except RulesError:
        narrator.catch_up(state)
        raise
    narrator.catch_up(state)
    narrator.tell(ending(state))
