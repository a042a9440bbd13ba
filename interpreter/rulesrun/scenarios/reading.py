"""Finds the moves that a test's words stand for.

Making a move and `cannot` read words in the same ways, so a move that a test could make is never
one that a player cannot.
"""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from attrs import define, field

from rulesrun.api.state import State
from rulesrun.check.move_words import MoveWords
from rulesrun.ir.rules import Rules
from rulesrun.syntax.diagnostics import RulesError, mistake
from rulesrun.syntax.words import fold
from rulesrun.wording.moves import Move, words_of_pile
from rulesrun.wording.words import EVERYTHING, Cards, tell

Words = tuple[str, ...]
# Moves made one after another.
Path = tuple[Move, ...]
# How many of the words may be a move, and the sort of its choice if they leave that out.
Fit = tuple[int, str]

_COUNTS = frozenset(map(str, range(1, 21)))
_MOST_TRIES = 5_000
_MOST_CHOICES_AHEAD = 50


class Reader:
    def __init__(self, rules: Rules) -> None:
        self._words = MoveWords(rules)
        # A card also answers to its deck and its kinds, and an action to what it counts as.
        self._kinds = {
            face.key: {fold(rules.symbols[symbol].name) for symbol in face.symbols}
            for face in rules.faces
        }
        self._groups = {routine.name: set(map(fold, routine.groups)) for routine in rules.routines}
        self._card_actions = {routine.name for routine in rules.routines if routine.played}
        self._piles = {
            fold(zone.name): [*map(fold, words_of_pile(rules, zone))] for zone in rules.zones
        }
        self._whole_moves = {"done", "decline", *map(fold, self._groups)}.union(
            *self._groups.values(), *(self._kinds[fold(card)] for card in self._card_actions)
        )

    def readings(self, state: State, seat: int, words: Words) -> list[Path]:
        """One, if the words are clear. Otherwise none, or two of those that they could be."""
        for keys in self._spellings(words):
            for is_loose in (False, True):
                found = _distinct(_Search(self, seat, len(state.log), is_loose).paths(state, keys))
                if paths := list(islice(found, 2 if is_loose else 1)):
                    return paths
        return []

    def can_start(self, state: State, seat: int, words: Words) -> bool:
        search = _Search(self, seat, len(state.log), is_loose=True)
        return any(any(search.paths(state, keys)) for keys in self._spellings(words))

    def action_left_off(self, state: State, seat: int, words: Words) -> str | None:
        """An offered action that these words are the choices of, if they name none themselves."""
        if any(keys[0] in self._whole_moves for keys in self._spellings(words)):
            return None
        actions = dict.fromkeys(move.action for move in state.legal_moves() if move.action)
        return next((a for a in actions if self.can_start(state, seat, (a, *words))), None)

    def _spellings(self, words: Words) -> list[Words]:
        """As written, with quoted labels taken apart into names, and with `2 Apple` as two."""
        apart = (
            [fold(word)] if self._words.is_name(word) else self._words.names_in(word) or [word]
            for word in words
        )
        split = tuple(key for keys in apart for key in keys)
        in_piles = tuple(part for key in split for part in self._piles.get(key, [key]))
        counted: list[str] = []
        for key in split:
            is_counted = key in self._kinds and counted and counted[-1] in _COUNTS
            counted += [key] * (int(counted.pop()) if is_counted else 1)
        return list(dict.fromkeys([tuple(map(fold, words)), split, tuple(counted), in_piles]))

    def names_of(self, move: Move) -> list[set[str]]:
        """For each part of a move, the words that may stand for it."""
        names = [{fold(part), fold(part.strip("()"))} for part in move.parts]
        for place, card in enumerate(reversed(move.cards), 1):
            names[-place] |= self._kinds[fold(card)]
        if move.action:
            names[0] |= self._groups[move.action]
        if move.action in self._card_actions:
            names[0] |= self._kinds[fold(move.parts[0])]
        return names


@define
class _Search:
    """A loose search lets words be left out, and takes a card by its bare name or its kind."""

    reader: Reader
    seat: int
    log_start: int
    is_loose: bool
    _tries: int = field(default=0, init=False)

    def paths(
        self, state: State, keys: Words, made: Path = (), unasked: Words = (), sort: str = ""
    ) -> Iterator[Path]:
        """`unasked` are the words passed over so far, as choices that the game may make by itself.
        `sort` is that of a choice just left out, which the next word must not be mistaken for."""
        if state.current_player != self.seat:
            return
        moves = sorted(state.moves_with(keys), key=lambda move: -len(move.parts))
        if sort:
            moves = [move for move in moves if not move.action and sort != _sort_of(move)]
        fits = [(move, *fit) for move in moves for fit in _in_full(move, keys)]
        short = [(m, *fit) for m in moves if self.is_loose for fit in self._in_short(m, keys)]
        skipping = [(m, used, left_out) for m, used, left_out in short if left_out and keys[used:]]
        # A fuller reading of the words rules out a looser one.
        for likeliest in (fits, [fit for fit in short if fit not in skipping], skipping):
            is_found = False
            for move, used, left_out in likeliest:
                for path in self._after_move(state, keys[used:], (*made, move), unasked, left_out):
                    is_found = True
                    yield path
            if is_found:
                return

    def _after_move(
        self, before: State, keys: Words, made: Path, unasked: Words, sort: str
    ) -> Iterator[Path]:
        if not keys and not unasked:
            yield made
        elif after := self._after(before, made[-1], is_guess=bool(sort or unasked)):
            yield from self._go_on(after, keys, made, unasked, sort)
            if not unasked and _are_all_that_is_left(before, after, (fold(made[-1].label), *keys)):
                yield made

    def _go_on(
        self, state: State, keys: Words, made: Path, unasked: Words, sort: str
    ) -> Iterator[Path]:
        for skipped in range(len(keys)):
            if not skipped or state.kind_of_decision == "choose":
                passed = (*unasked, *keys[:skipped])
                yield from self.paths(state, keys[skipped:], made, passed, sort)
        if self._is_asked_for(state, keys):
            return
        if self._were_chosen(state, (*unasked, *keys), made):
            yield made
        elif keys and self.is_loose and (unspoken := _unspoken(state)):
            # The rest of an action may wait on reactions. The next action is another matter.
            after = self._after(state, unspoken, is_guess=True)
            if after and after.kind_of_decision not in ("", "action"):
                yield from self._go_on(after, keys, (*made, unspoken), unasked, sort)

    def _is_asked_for(self, state: State, keys: Words) -> bool:
        """Whether the words answer the seat's next choice, and so are not one made for it."""
        moves = state.legal_moves() if state.current_player == self.seat else []
        return any(any(self._in_short(move, keys)) for move in moves if not move.action)

    def _in_short(self, move: Move, keys: Words) -> Iterator[Fit]:
        names = self.reader.names_of(move)
        for used in range(len(keys), 0, -1):
            if " ".join(keys[:used]) == fold(move.label):
                yield used, ""
            elif _are_among(keys[:used], names, move) and (not move.action or keys[0] in names[0]):
                names_choice = len(move.cards) < 2 and keys[used - 1] in names[-1]
                yield used, "" if names_choice or used == len(names) else _sort_of(move)

    def _after(self, state: State, move: Move, is_guess: bool) -> State | None:
        """A mistake in the rules is not the test's concern if it may never have meant the move."""
        self._tries += 1
        if self._tries > _MOST_TRIES:
            raise mistake("These words fit too many moves to try.", None, "Name each card.")
        after = state.clone()
        with contextlib.suppress(*[RulesError] * is_guess):
            after.apply(move)
            return after
        return None

    def _were_chosen(self, state: State, keys: Words, made: Path) -> bool:
        """A test may spell out choices that the game makes by itself, there being no other."""
        state, ahead = state.clone(), list(made)
        # They come to light when the action is announced, after its last choice.
        with contextlib.suppress(RulesError):
            for _ in range(_MOST_CHOICES_AHEAD):
                if self._announced(state) or state.kind_of_decision != "choose":
                    break
                ahead.append(state.legal_moves()[0])
                state.apply(ahead[-1])
        asked = (fold(word) for move in ahead for word in move.cards or move.parts[-1:])
        # What a face-down card turns out to be is no way to name it.
        names_cards = not any(m.zone and not m.cards for m in (ahead if self.is_loose else ()))
        return Counter(keys) <= self._announced(state, names_cards) - Counter(asked)

    def _announced(self, state: State, names_cards: bool = True) -> Counter[str]:
        names: list[str] = []
        for event in state.log[self.log_start :]:
            if event.kind in ("action", "reaction", "choice") and event.player == self.seat:
                for part in event.parts:
                    if isinstance(part, Cards):
                        names += (name for name, _ in part.cards if names_cards)
                    else:
                        names.append(tell([part], EVERYTHING).lstrip(", "))
        return Counter(map(fold, names))


def _in_full(move: Move, keys: Words) -> Iterator[Fit]:
    parts = [{fold(part)} for part in move.parts]
    if keys[0] == fold(move.label):
        yield 1, ""
    elif len(keys) >= len(parts) and _are_among(keys[: len(parts)], parts, move):
        yield len(parts), ""


def _are_among(keys: Words, names: Sequence[set[str]], move: Move) -> bool:
    """In order, but for a combo's cards."""
    fixed = len(names) - len(move.cards) if len(move.cards) > 1 else len(names)
    left = list(keys)
    for part in names[:fixed]:
        if left and left[0] in part:
            del left[0]
    cards = list(names[fixed:])
    # A card's own name first, so that a kind does not use it up.
    for key in sorted(left, key=lambda key: sum(key in card for card in cards)):
        card = next((card for card in cards if key in card), None)
        if card is None:
            return False
        cards.remove(card)
    return True


def _sort_of(move: Move) -> str:
    if move.cards or move.zone:
        return "card"
    if move.player is not None:
        return "player"
    return "number" if move.parts[-1].lstrip("-").isdigit() else "name"


def _unspoken(state: State) -> Move | None:
    kind, moves = state.kind_of_decision, state.legal_moves()
    if kind == "reaction":
        return state.game.labeller.decline
    return moves[0] if len(moves) == 1 and kind == "choose" else None


def _are_all_that_is_left(before: State, after: State, keys: Words) -> bool:
    """Whether one pick took the others too, as it does when all that are left must be taken."""
    m = before.play.m
    if before.kind_of_decision != "choose" or (
        after.kind_of_decision == "choose" and after.play.m.chosen
    ):
        return False
    needed = m.least - len(m.chosen)
    labels = {fold(move.label) for move in before.legal_moves()} - {"decline", "(decline)"}
    return set(keys) <= labels and len(keys) + len(labels - set(keys)) <= needed


def _distinct(paths: Iterator[Path]) -> Iterator[Path]:
    """A path that only goes on from an earlier one is no other reading."""
    seen: list[Path] = []
    for path in paths:
        if not any(path[: len(other)] == other[: len(path)] for other in seen):
            seen.append(path)
            yield path
