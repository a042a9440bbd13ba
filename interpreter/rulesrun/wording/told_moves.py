"""Tells a run of moving cards as a person at the table would."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from rulesrun.ir import appearance
from rulesrun.ir.reading import statements_of, zones_of
from rulesrun.ir.rules import Rules
from rulesrun.ir.steps import Choose
from rulesrun.ir.types import BOX
from rulesrun.wording.plain import spaced
from rulesrun.wording.told import Line, named, subject
from rulesrun.wording.values import Data
from rulesrun.wording.words import Viewer, player_name, sentence

_CARDS_NAMED = 8


def _route(move: Data) -> tuple[str, str, int]:
    return move["source"]["name"], move["to"]["name"], move["lap"]


def _place(zone: Data, speaker: int | None = None) -> str:
    owner = zone["owner"]
    whose = "the" if owner is None else "their" if owner == speaker else f"{player_name(owner)}'s"
    return f"{whose} {spaced(zone['name'])}"


def _cards(move: Data) -> str:
    cards = move["cards"]
    return named(cards if len(set(cards)) <= _CARDS_NAMED else [None] * len(cards))


class Moves:
    def __init__(self, rules: Rules, viewer: Viewer) -> None:
        self._players = rules.players
        self._viewer = viewer
        self.zones = {zone.name: zone for zone in rules.zones}
        self.box = rules.zones[BOX].name
        self.contests = appearance.led(rules)
        # The routes that cards take because a player chose them. Those are never housekeeping.
        self._chosen = {
            (source.name, to.name)
            for line in statements_of(rules)
            if isinstance(line, Choose) and line.into
            for source in zones_of(line.source, rules)
            for to in zones_of(line.into, rules)
        }

    def lines(self, run: list[Data], before: Data | None) -> Iterator[Line]:
        """`before` is the event that came just before them."""
        passed_to = ""
        for (source, to, _), alike in groupby(self._by_route(_merged(run)), _route):
            moves = list(alike)
            givers = [move["source"]["owner"] for move in moves]
            takers = {move["to"]["owner"] for move in moves}
            is_from_several = None not in givers and len(set(givers)) == len(givers) > 1
            is_own = all(move["player"] is not None for move in moves)
            if is_from_several and source == to and not is_own:
                passed_to = to
                yield from self._handed_on(moves)
            elif is_from_several and len(takers) == 1 and not self.is_chosen(moves[0]):
                yield from self._gathered(moves, before)
            elif is_own and source == passed_to and self._is_hand(to):
                continue
            elif is_own and len({move["player"] for move in moves}) == len(moves) > 1:
                yield from self._round_the_table(moves)
            else:
                yield from (self._one(move) for move in moves)

    def is_chosen(self, move: Data) -> bool:
        return (move["source"]["name"], move["to"]["name"]) in self._chosen

    def _is_hand(self, name: str) -> bool:
        return self.zones[name].sight.startswith("seen by")

    def _by_route(self, run: list[Data]) -> Iterator[Data]:
        """Where players take the same steps one after another, each step is told for them all.
        Each move is given its `lap`, which goes up when a player comes round again."""
        lap = 0
        for is_own, group in groupby(run, lambda move: move["player"] is not None):
            laps: list[dict[int, list[Data]]] = [{}]
            for player, own in groupby(group, lambda move: move["player"]):
                laps += [{}] * (player in laps[-1])
                moves = list(own)
                laps[-1][player] = list(self._without_tidying(moves)) if is_own else moves
            for index, by_player in enumerate(laps):
                lap += bool(index)
                moves = [move | {"lap": lap} for own in by_player.values() for move in own]
                routes = list(dict.fromkeys(map(_route, moves)))
                by_step = sorted(moves, key=lambda move: routes.index(_route(move)))
                seats = list(by_player)
                keeps_own_order = sorted(by_step, key=lambda m: seats.index(m["player"])) == moves
                yield from by_step if keeps_own_order else moves

    def _without_tidying(self, moves: list[Data]) -> Iterator[Data]:
        """Leaves out a player's gathering up of their own piles into a hand."""
        for _, group in groupby(moves, lambda move: move["to"]):
            alike = list(group)
            is_own = all(move["source"]["owner"] == move["to"]["owner"] for move in alike)
            if not (alike[1:] and is_own and self._is_hand(alike[0]["to"]["name"])):
                yield from alike

    def _handed_on(self, moves: list[Data]) -> Iterator[Line]:
        players, zone = self._players, moves[0]["to"]["name"]
        steps = {(move["to"]["owner"] - move["source"]["owner"]) % players for move in moves}
        is_all = len(moves) == players and len(steps) == 1
        if is_all and (players > 2 or self._is_hand(zone)):
            step = steps.pop()
            ways = {players / 2: "across", players - 1: "right", 1: "left"}
            words = f"Everyone passes {ways.get(step, f'{step} seats to the left')}."
            for move in moves:
                if move["to"]["owner"] == self._viewer and all(move["cards"]):
                    words += f" {player_name(move['to']['owner'])} gets {_cards(move)}."
            yield Line.of(moves, words, "pass")
        elif len(moves) == 2 and moves[0]["to"] == moves[1]["source"]:
            one, other = (f"{_cards(move)} from {_place(move['source'])}" for move in moves)
            yield Line.of(moves, sentence(f"{one} and {other} change places."))
        else:
            yield from (self._one(move) for move in moves)

    def _gathered(self, moves: list[Data], before: Data | None) -> Iterator[Line]:
        """Clearing the table is housekeeping, as is a win that the rules have just announced."""
        to = moves[0]["to"]
        if to["owner"] is None and self.zones[to["name"]].sight == "hidden":
            return
        is_said = before and before["kind"] == "say" and to["owner"] is not None
        if not (before and is_said and player_name(to["owner"]) in before["text"]):
            cards = _cards({"cards": [card for move in moves for card in move["cards"]]})
            source = spaced(moves[0]["source"]["name"])
            yield Line.of(moves, sentence(f"{cards} go from each {source} to {_place(to)}."))

    def _round_the_table(self, moves: list[Data]) -> Iterator[Line]:
        first, seats = moves[0], [move["player"] for move in moves]
        to, is_dealt = first["to"], first["source"]["owner"] is None
        each = [f"{player_name(move['player'])} {_cards(move)}" for move in moves]
        seen = [words for words, move in zip(each, moves, strict=True) if any(move["cards"])]
        is_alike = len({len(move["cards"]) for move in moves}) == 1
        if to["name"] in self.contests:
            each[0] = each[0].replace(" ", " plays ", 1)
            yield Line.of(moves, sentence(", ".join(each) + "."), "round")
        elif len({_cards(move) for move in moves}) == 1 or (is_alike and len(seen) == 1):
            cards = named([None] * len(first["cards"])) if len(seen) == 1 else _cards(first)
            verb, rest = self._deed(first, cards)
            aside = f" ({seen[0].replace(' ', ': ', 1)})" if len(seen) == 1 else ""
            verb = "get" if is_dealt else verb
            yield Line.of(moves, sentence(f"{subject(seats, self._players, verb)} {rest}{aside}."))
        elif all(len(set(move["cards"])) == 1 for move in moves):
            title = f"From {_place(first['source'])}" if is_dealt else spaced(to["name"])
            yield Line.of(moves, sentence(f"{title}: {', '.join(each)}."), "round")
        elif to["owner"] is not None and not is_dealt:
            yield from (
                Line.of([m], sentence(f"{_place(m['to'])}: {_cards(m)}."), "row") for m in moves
            )
        else:
            yield from (self._one(move) for move in moves)

    def _one(self, move: Data) -> Line:
        cards, source, to = _cards(move), move["source"], move["to"]
        if source == to:
            return Line.of([move], move["text"])
        if move["player"] is None:
            verb = "goes" if len(move["cards"]) == 1 else "go"
            return Line.of(
                [move], sentence(f"{cards} {verb} from {_place(source)} to {_place(to)}.")
            )
        verb, rest = self._deed(move, cards)
        kind = "round" if to["name"] in self.contests else ""
        return Line.of([move], sentence(f"{player_name(move['player'])} {verb}s {rest}."), kind)

    def _deed(self, move: Data, cards: str) -> tuple[str, str]:
        """A verb, and the rest of the sentence."""
        seat, source, to = move["player"], move["source"], move["to"]
        if source["owner"] is None:
            origin = "" if source["name"] == self.box else f" from {_place(source)}"
            if not self._is_hand(to["name"]):
                return "get", f"{cards}{origin} for {_place(to, seat)}"
            is_face_up = self.zones[source["name"]].sight == "face up"
            return "take" if is_face_up else "draw", cards + origin
        if to["name"] in self.contests:
            return "play", cards
        is_plain = self.is_chosen(move) and self._is_hand(source["name"])
        origin = "" if is_plain else f" from {_place(source, seat)}"
        return "move", f"{cards}{origin} to {_place(to, seat)}"


def _merged(run: list[Data]) -> list[Data]:
    """Cards that go the same way one by one go together."""
    groups = (list(g) for _, g in groupby(run, lambda move: (move["source"], move["to"])))
    return [alike[0] | {"cards": [c for move in alike for c in move["cards"]]} for alike in groups]
