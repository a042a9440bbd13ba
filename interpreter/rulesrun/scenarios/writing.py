"""Writes a game's moves as a test that plays them again."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import frozen

from rulesrun.api.game import Game
from rulesrun.api.match import Match, Played
from rulesrun.api.state import State
from rulesrun.check.checker import Checker
from rulesrun.check.rows import as_in_rules
from rulesrun.ir.things import Value
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import RulesError, mistake
from rulesrun.syntax.words import FORMS, RESERVED, SKIPPED, WORD_PATTERN, fold
from rulesrun.wording.moves import Move

_LINE_WIDTH = 96
_LARGEST_PILE_EXPECTED = 10


@frozen
class _Step:
    seat: int
    words: str
    # Other ways to read the words here would make it unsafe to share a line.
    is_plain: bool
    # Nothing happened between this move and the one before, as when picking several cards.
    carries_on: bool
    is_declined_reaction: bool
    first_word: str
    offered: frozenset[str]


def scenario_from_match(match: Match, name: str = "A position from play") -> str:
    """A test that replays the match and expects the position that it has reached.

    It holds the seed, so it gives away every hidden card. Raises RulesError if the seed is not one
    that a test can name.
    """
    return write_scenario(match.game, match.seed, match.moves, name, list(_position(match.state)))


def write_scenario(
    game: Game,
    seed: int,
    moves: Sequence[Played],
    name: str,
    ending: Sequence[str] = (),
    *,
    only_tries: bool = False,
) -> str:
    """With `only_tries`, the test still passes if the rules come to forbid one of the moves."""
    if not 0 <= seed <= limits.NUMBER:
        hint = f"Play with a seed from 0 to {limits.NUMBER:,}."
        raise mistake(f"A test can't name the seed {seed}.", None, hint)
    steps = _without_needless_declines(_steps(game, seed, moves))
    lines = [_given(game, seed), *_lines(steps, " tries" if only_tries else ":")]
    lines += ending or ([] if steps else ["play on"])
    return f"test {quoted(name)}\n" + "".join(f"  {line}\n" for line in lines)


def quoted(text: str) -> str:
    return '"' + " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"') + '"'


def written(name: str) -> str:
    """A name as a rules file must spell it."""
    is_special = name.lower() in RESERVED or name.lower() in FORMS or name.lower() == SKIPPED
    return name if re.fullmatch(WORD_PATTERN, name) and not is_special else quoted(name)


def _given(game: Game, seed: int) -> str:
    usual: dict[str, Value] = {}
    with contextlib.suppress(RulesError):
        options = Checker(game.merged, game.players, {}).rules.options
        usual = {option.name: option.shown for option in options.values()}
    settings = [f"{game.players} player{'s' * (game.players != 1)}", f"seed {seed}"]
    settings += [
        f"{written(name)} = {_value(value)}"
        for name, value in game.options.items()
        if value != usual.get(name)
    ]
    return f"given {', '.join(settings)}"


def _value(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "nothing" if value is None else str(value) if isinstance(value, int) else written(value)


def _steps(game: Game, seed: int, moves: Sequence[Played]) -> list[_Step]:
    steps: list[_Step] = []
    # The last move may be one that breaks the game.
    with contextlib.suppress(RulesError):
        state = game.new_state(seed, record=True)
        events_before = -1
        for seat, label in moves:
            move = state.move_named(label)
            steps.append(_step(state, seat, move, carries_on=len(state.log) == events_before))
            events_before = len(state.log)
            state.apply(move)
    return steps


def _step(state: State, seat: int, move: Move, carries_on: bool) -> _Step:
    parts = sorted(map(fold, move.parts))
    others = [other for other in state.legal_moves() if other != move]
    is_ambiguous = any(
        fold(other.label) == fold(move.parts[0]) or sorted(map(fold, other.parts)) == parts
        for other in others
    )
    words = quoted(move.label) if is_ambiguous else " ".join(map(_answer, move.parts))
    first_word = fold(move.label if is_ambiguous else move.parts[0])
    offered = frozenset(fold(text) for other in others for text in (other.label, other.parts[0]))
    kind = state.kind_of_decision
    carries_on = carries_on and kind == "choose"
    is_declined = kind == "reaction" and move == state.game.labeller.decline
    return _Step(
        seat,
        words,
        is_plain=all(len(other.parts) == 1 for other in (move, *others)) or bool(move.action),
        carries_on=carries_on,
        is_declined_reaction=is_declined,
        first_word=first_word,
        offered=offered | {first_word},
    )


def _answer(part: str) -> str:
    return part if re.fullmatch(r"0|-?[1-9][0-9]{0,8}", part) else written(part)


def _without_needless_declines(steps: list[_Step]) -> list[_Step]:
    """A test need not say that nobody reacts, unless its next line could be read as a reaction."""
    kept: list[_Step] = []
    for step in reversed(steps):
        is_implied = step.is_declined_reaction and kept and kept[-1].first_word not in step.offered
        if not is_implied:
            kept.append(step)
    return kept[::-1]


def _lines(steps: Sequence[_Step], verb: str) -> list[str]:
    lines: list[str] = []
    for before, step in zip([None, *steps], steps, strict=False):
        joins = before and before.seat == step.seat and before.is_plain and step.is_plain
        if joins and step.carries_on and len(lines[-1]) + len(step.words) < _LINE_WIDTH:
            lines[-1] += f", {step.words}"
        else:
            lines.append(f"P{step.seat + 1}{verb} {step.words}")
    return lines


def _position(state: State) -> Iterator[str]:
    if state.is_unfinished:
        yield "expect the game is not unfinished"
        return
    if state.is_over:
        yield "expect the game is over"
        if state.game.rules.score:
            for seat, score in enumerate(state.scores):
                yield f"expect {_whose(state, seat)} score is {score}"
        return
    yield f"expect P{state.current_player + 1} is asked"
    # Expecting anything of the table would let a pending action through.
    if not state.is_simultaneous and state.kind_of_decision != "reaction":
        yield from _open_piles(state)


def _whose(state: State, seat: int) -> str:
    """In a value, a name of the game's own comes before a seat's."""
    rules = state.game.rules
    named = [*rules.symbols, *rules.mentions.values()]
    if any(thing.span and fold(thing.name) == f"p{seat + 1}" for thing in named):
        return f"(the first of everyone where seat is {seat + 1})'s"
    return f"P{seat + 1}'s"


def _open_piles(state: State) -> Iterator[str]:
    m, build = state.play.m, state.game.build
    for (zone, seat), pile in zip(build.numbering.zones, m.zones, strict=True):
        if zone.sight == "face up" and zone.span and 0 < len(pile) <= _LARGEST_PILE_EXPECTED:
            owner = _whose(state, seat) if zone.is_personal else "the"
            place = as_in_rules(build.rules, zone) if zone.row else written(zone.name)
            runs = groupby(sorted(m.faces[card] for card in pile))
            counts = [(written(build.rules.faces[f].name), len(list(run))) for f, run in runs]
            cards = ", ".join(name if count == 1 else f"{count} {name}" for name, count in counts)
            yield f"expect {owner} {place} is {cards}"
