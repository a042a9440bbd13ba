"""A game as a person at the table would tell it: briefly, and with no housekeeping."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from rulesrun.ir.declaring import Statement, walk
from rulesrun.ir.rules import Rules
from rulesrun.wording.events import Event
from rulesrun.wording.plain import spaced
from rulesrun.wording.told import Line
from rulesrun.wording.told_counters import counter_lines
from rulesrun.wording.told_moves import Moves
from rulesrun.wording.values import Data
from rulesrun.wording.words import Viewer, WithAside, player_name, sentence, tell

HEADINGS = ("phase", "turn", "final round")
_DEEDS = ("action", "reaction", "event")
# What can finish the line of the deed or saying that brought it about.
_SEQUELS = ("move", "create", "counter", "order", "clue", "shuffle", "choice")
_LONGEST_JOINED = 110
_LONGEST_PASSAGE = 130
_LONGEST_ROUND = 200
# A stretch with no heading is told in parts of this many events.
_LONGEST_STRETCH = 200


def with_asides(event: Event, viewer: Viewer) -> Data:
    """A saying also gives what decides between hands: `One Pair (pair of Tens; Ace, Six, Two).`"""
    told = event.to_dict(viewer)
    if event.kind == "say" and any(isinstance(part, WithAside) for part in event.parts):
        told["text"] = sentence(tell(event.parts, viewer, with_asides=True))
    return told


class Story:
    def __init__(self, rules: Rules, viewer: Viewer) -> None:
        self._rules = rules
        self._viewer = viewer
        self._moves = Moves(rules, viewer)
        play = walk(rules.routines[0].body)
        self._lines_of_play = {line.span for line in play if isinstance(line, Statement)}
        # For `add`: the events that may yet be told differently, and how they are told so far.
        self._open: list[Data] = []
        self._tail: list[Line] = []

    def lines(self, log: Sequence[Event], start: int = 0, end: int | None = None) -> list[Line]:
        """A heading with nothing under it is told only if it comes last."""
        return self._lines(list(self._told(log, start, end)))

    def every_step(
        self, log: Sequence[Event], start: int = 0, end: int | None = None
    ) -> list[Line]:
        lines = [Line.of([event], event["text"]) for event in self._told(log, start, end)]
        for line in lines:
            line.is_nested = line.kind not in HEADINGS
        return lines

    def so_far(self, log: Sequence[Event]) -> list[Line]:
        """The whole story, ready for `add` to carry on."""
        told = list(self._told(log, 0, None))
        last = max((i for i, event in enumerate(told) if event["kind"] in HEADINGS), default=0)
        self._open = told[last:]
        self._tail = self._lines(self._open)
        return (self._lines(told[: last + 1])[:-1] if last else []) + self._tail

    def add(self, log: Sequence[Event], entry: int) -> tuple[int, list[Line]]:
        """Tells one more event: how many of the last lines to take back, and what to put there."""
        self._open += self._told(log, entry, entry + 1)
        old, new = self._tail, self._lines(self._open)
        kept = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
        kept = min(len(old), len(new)) if kept is None else kept
        self._tail = new
        if len(self._open) >= _LONGEST_STRETCH:
            self._open, self._tail = [], []
        elif self._open and self._open[-1]["kind"] in HEADINGS:
            self._open, self._tail = self._open[-1:], new[-1:]
        return len(old) - kept, new[kept:]

    def _told(self, log: Sequence[Event], start: int, end: int | None) -> Iterator[Data]:
        for entry, event in enumerate(log[start:end], start):
            if event.is_told_to(self._viewer):
                told = with_asides(event, self._viewer) | {"entry": entry}
                if event.kind == "say":
                    told["is_of_play"] = event.span in self._lines_of_play
                yield told

    def _lines(self, events: list[Data]) -> list[Line]:
        sections: list[tuple[Data | None, list[Data]]] = [(None, [])]
        for event in events:
            heading = sections[-1][0]
            if event["kind"] in HEADINGS:
                sections.append((event, []))
            elif event.get("is_of_play") and heading and heading["kind"] == "phase":
                # No event ends a phase, but what `play` itself says comes after it.
                sections.append((None, [event]))
            else:
                sections[-1][1].append(event)
        lines: list[Line] = []
        for index, (heading, told) in enumerate(sections):
            body = list(_joined(self._sentences(told, heading)))
            following = sections[index + 1][0] if sections[index + 1 :] else heading
            is_last = index == len(sections) - 1
            kinds = [each and each["kind"] for each in (heading, following)]
            has_turns = kinds == ["phase", "turn"]
            if heading is None:
                lines += body
            elif body or is_last or heading["kind"] == "final round" or has_turns:
                lines += _section(heading, body)
        return lines

    def _sentences(self, told: list[Data], heading: Data | None) -> Iterator[Line]:
        before: Data | None = None
        for kind, group in groupby(self._worth_telling(told, heading), lambda e: e["kind"]):
            run = list(group)
            if kind == "move":
                yield from self._moves.lines(run, before)
            elif kind == "counter":
                yield from counter_lines(self._rules, run)
            else:
                yield from (Line.of([event], event["text"]) for event in run)
            before = run[-1]

    def _worth_telling(self, told: list[Data], heading: Data | None) -> Iterator[Data]:
        zones, box = self._moves.zones, self._moves.box
        is_under_way = heading is not None and heading["kind"] == "turn"
        nothing: Data = {"kind": "", "text": "", "player": None}
        skip = False
        for index, event in enumerate(told):
            kind, seat = event["kind"], event["player"]
            before = told[index - 1] if index else nothing
            after = told[index + 1] if index + 1 < len(told) else nothing
            is_under_way |= kind in _DEEDS
            if skip:
                skip = False
            elif kind == "move":
                source, to = event["source"], event["to"]
                refill = zones[to["name"]].refills_from
                is_shuffled = after["kind"] == "shuffle" and after["zone"] == to and seat is None
                if is_shuffled and refill and refill.name == source["name"]:
                    text = f"The {spaced(to['name'])} is refilled from the {spaced(refill.name)}."
                    skip = True
                    yield event | {"kind": "shuffle", "text": text, "cards": []}
                    continue
                is_setting_up = not is_under_way and not self._moves.is_chosen(event)
                is_put_away = is_setting_up and (
                    (box in (source["name"], to["name"]) and None is source["owner"] is to["owner"])
                    or (to["owner"] is None and self._is_a_deck(to["name"]))
                )
                stays = not event["cards"] or (source == to and source["owner"] is not None)
                if not (is_put_away or stays or _is_implied(event, before)):
                    yield event
            elif kind == "reaction" and after["kind"] in ("cancel", "redirect"):
                if text := _with_outcome(event, after):
                    event, skip = event | {"text": text}, True
                yield event
            elif not (
                (kind == "shuffle" and not is_under_way)
                or (kind == "reveal" and _moves_on(event, after))
                or (kind == "action" and self._is_just_a_draw(event, after))
                or (kind == "clue" and self._is_plain_to_see(event, before))
            ):
                yield event

    def _is_a_deck(self, name: str) -> bool:
        zone = self._moves.zones[name]
        return zone.sight == "hidden" and bool(zone.starts_with)

    def _is_just_a_draw(self, action: Data, after: Data) -> bool:
        """Where the sentence about the cards would use the action's own word."""
        if after["kind"] != "move" or after["player"] != action["player"] or action["cards"]:
            return False
        (line,) = self._moves.lines([after], None)
        return line.text.lower().startswith(f"{action['text'][:-1]}s ".lower().replace(":", ""))

    def _is_plain_to_see(self, clue: Data, before: Data) -> bool:
        """A fact that the move or the question just before it has shown."""
        word = clue["text"].removesuffix(".").rpartition(" ")[2]
        if before["kind"] == "move":
            is_same_player = clue["text"].startswith(
                f"{player_name(before['source']['owner'] or 0)}'s"
            )
            is_shown = any(word in (name or "").split() for name in before["cards"])
            return bool(
                is_same_player and (is_shown or before["to"]["name"] in self._moves.contests)
            )
        is_own = before["kind"] == "action" and clue["text"].startswith(before["text"][:2])
        return bool(
            is_own and " at least " in clue["text"] and before["text"].endswith(f" {word}.")
        )


def _is_implied(move: Data, before: Data) -> bool:
    """An action that named a player's own cards needn't name them again as they move."""
    is_own = before["kind"] == "action" and move["player"] == before["player"]
    is_named = all(name and name in before["text"] for name in move["cards"])
    return is_own and is_named and move["source"]["owner"] == move["to"]["owner"]


def _moves_on(reveal: Data, after: Data) -> bool:
    is_from_there = after["kind"] == "move" and after["source"] == reveal["zone"]
    return bool(is_from_there and after["cards"] == reveal["cards"])


def _with_outcome(reaction: Data, outcome: Data) -> str:
    """`P1 plays Duck and cancels P2's Throw.`, if the outcome is that reaction's own."""
    deed = reaction["text"].rpartition(" in answer to ")[0]
    own = f"{player_name(reaction['player'])}'s {reaction['name']} "
    if not deed or not outcome["text"].startswith(own):
        return ""
    if outcome.get("target") is not None:
        deed = deed.removesuffix(player_name(outcome["target"])).rstrip().removesuffix(" on")
    return f"{deed}{' and' if reaction['cards'] else ', which'} {outcome['text'].removeprefix(own)}"


def _joined(lines: Iterator[Line]) -> Iterator[Line]:
    last: Line | None = None
    for line in lines:
        if last and _goes_on(last, line):
            own = f"{player_name(line.player)}'s " if line.player is not None else "\0"
            if last.kind == "action" and line.player == last.player and line.text.startswith(own):
                line.text = sentence(line.text.removeprefix(own))
            last.add(line)
            last.kind = "round" if last.kind == "pass" else last.kind
            continue
        if last:
            yield last
        last = line
    if last:
        yield last


def _goes_on(last: Line, line: Line) -> bool:
    length = len(last.text) + len(line.text)
    if last.kind == "round":
        return line.kind == "say" and length < _LONGEST_ROUND
    if length >= _LONGEST_JOINED:
        return False
    if last.kind == "pass":
        return line.kind == "round"
    if last.kind == "say":
        is_about_them = line.player is not None and player_name(line.player) in last.text
        return line.kind in ("move", "counter") and is_about_them
    if last.kind == "counter":
        return line.kind == "counter"
    return last.kind in _DEEDS and line.kind in (*_SEQUELS, "say")


def _section(heading: Data, body: list[Line]) -> list[Line]:
    title = Line.of([heading], heading["text"])
    words = " ".join(line.text for line in body)
    is_a_round = bool(body) and body[0].kind == "round"
    if 0 < len(body) <= 2 and len(words) <= (_LONGEST_ROUND if is_a_round else _LONGEST_PASSAGE):
        cards = [card for line in body for card in line.cards]
        passage = Line("passage", words, body[0].entry, heading["player"], cards)
        if heading["kind"] == "phase" and (is_a_round or not body[1:]):
            passage.text = f"{spaced(title.text)}: {words.removeprefix(title.text + ': ')}"
            return [passage]
        is_own = all(line.player == title.player for line in body)
        if (
            heading["kind"] == "turn"
            and is_own
            and words.startswith(player_name(heading["player"]))
        ):
            return [passage]
    for line in body:
        line.is_nested = True
    return [title, *body]
