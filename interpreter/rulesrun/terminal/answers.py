"""Turns what a person types into moves: numbers, names or their beginnings, several at once."""

from __future__ import annotations

import itertools
import re
import unicodedata
from typing import Any

from rulesrun.api.hands import short_names
from rulesrun.api.state import State
from rulesrun.check.labels import current_label
from rulesrun.syntax.diagnostics import RulesError, did_you_mean
from rulesrun.wording.moves import Move
from rulesrun.wording.words import listing

_NUMBER = re.compile(r"-?[0-9]+")
_COPIES = re.compile(r"x([1-9][0-9]?)")
_MOST_WORDS = 100


class NotUnderstood(Exception):
    """Its message says what to type instead."""


def menu_keys(moves: list[dict[str, Any]]) -> list[str]:
    """The number that picks each move. Where the moves are numbers, a number means itself. An
    action's open amount has none, lest 10 be typed for a raise of 10 and pick the tenth raise."""
    labels = [move["label"] for move in moves]
    if any(_NUMBER.fullmatch(label) for label in labels):
        return [label if _NUMBER.fullmatch(label) else "" for label in labels]
    numbers = itertools.count(1)
    return ["" if amounts_allowed([move]) else str(next(numbers)) for move in moves]


def amounts_allowed(moves: list[dict[str, Any]]) -> str:
    ranges = {move["action"] or "": move["range"] for move in moves if "range" in move}
    return " ".join(
        f"You can type any amount from {low} to {high}, like `{f'{action} {low + 1}'.strip()}`."
        for action, (low, high) in ranges.items()
        if high - low > 1
    )


def is_part_way(decision: dict[str, Any]) -> bool:
    """Whether this goes on with a choice of several things."""
    return bool(decision["picked"])


def names_a_move(line: str, state: State) -> bool:
    words = _words(current_label(line, state.game.rules))
    return any(words == _words(move.label) for move in state.legal_moves())


def read_moves(line: str, state: State) -> list[Move]:
    """Every move on the line, or NotUnderstood. Numbers are those of the menu now on show."""
    moves, line = state.legal_moves(), current_label(line, state.game.rules)
    if whole := [move for move in moves if move.label == line.strip()]:
        return whole
    offered = state.view(state.current_player).to_dict()["decision"]["moves"]
    captions = [_words(move["caption"] or "") for move in offered]
    if _words(line) and captions.count(_words(line)) == 1:
        return [moves[captions.index(_words(line))]]
    if any("range" in move for move in offered):
        line = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", line)
    words = _with_copies(_spelled_out(_words(line.replace(",", " , "), keep=","), state))
    if not words and len(moves) == 1:
        return moves
    if not set(words) - {","} or len(words) > _MOST_WORDS:
        raise NotUnderstood(_how_to_answer(offered))
    _check_amount(words, state, offered)
    menu = {key: move.label for key, move in zip(menu_keys(offered), moves, strict=True) if key}
    trial, picked = state.clone(), list[Move]()
    while words:
        if words[0] == ",":
            words = words[1:]
            continue
        if picked and not _goes_on(trial, state, picked):
            if words == ["done"]:
                break
            made = listing([move.label for move in picked])
            raise NotUnderstood(f"That is too many: this choice is complete after {made}.")
        possible = trial.moves_with(words)
        move, words = _next_move(words, possible, menu, picked, moves, _how_to_answer(offered))
        picked.append(move)
        if picked[0].action:
            menu = {}
        try:
            trial.apply(move)
        except RulesError:
            # The real game runs into the same mistake, and reports it.
            break
    return picked


def _check_amount(words: list[str], state: State, offered: list[dict[str, Any]]) -> None:
    """Or an amount that is out of range could be read as a number from the menu."""
    open_ended = [m for m, o in zip(state.legal_moves(), offered, strict=True) if "range" in o]
    is_amount = _NUMBER.fullmatch(words[-1]) and any(
        _abbreviates(words[:-1], _words(move.label)) and bool(move.action) == bool(words[1:])
        for move in open_ended
    )
    if is_amount and not _named(words, state.moves_with(words), {}):
        raise NotUnderstood(f"{words[-1]} is not allowed. {amounts_allowed(offered)}")


def _goes_on(trial: State, start: State, picked: list[Move]) -> bool:
    """A line stays within one choice, or trying names would tell what cards come next."""
    seat = start.current_player
    if trial.current_player != seat or trial.events(seat, len(start.log)):
        return False
    decision = trial.view(seat).to_dict()["decision"]
    return is_part_way(decision) or (picked[0].action is not None and decision["kind"] == "choose")


def _next_move(
    words: list[str],
    moves: list[Move],
    menu: dict[str, str],
    picked: list[Move],
    first_moves: list[Move],
    advice: str,
) -> tuple[Move, list[str]]:
    """The move named by the longest run of words, and the words after it."""
    end = words.index(",") if "," in words else len(words)
    for length in range(end, 0, -1):
        found = _named(words[:length], moves, menu)
        if len(found) == 1:
            return found[0], words[length:]
        typed = " ".join(words[:length])
        if found:
            some = ", ".join(move.label for move in found[:6]) + (", ..." if found[6:] else "")
            raise NotUnderstood(f"`{typed}` could be: {some}. Type more of it, or its number.")
        used = [move for move in _named(words[:length], first_moves, menu) if move in picked]
        if used:
            raise NotUnderstood(f"You can't choose {used[0].label} that many times.")
    typed = " ".join(words[:end])[:60]
    hint = "" if _NUMBER.fullmatch(typed) else did_you_mean(typed, (move.label for move in moves))
    if picked and not menu:
        hint = f"After {picked[-1].label}, go on by name, or type one step at a time."
    raise NotUnderstood(f"`{typed}` is not one of the choices. {hint or advice}")


def _named(words: list[str], moves: list[Move], menu: dict[str, str]) -> list[Move]:
    if len(words) == 1 and words[0] in menu:
        return [move for move in moves if move.label == menu[words[0]]]
    labels = [(move, _words(move.label)) for move in moves]
    if exact := [move for move, label in labels if words == label]:
        return exact
    if all(_NUMBER.fullmatch(word) for word in words):
        return []
    return [move for move, label in labels if _abbreviates(words, label)]


def _abbreviates(words: list[str], label: list[str]) -> bool:
    rest = iter(label)
    return all(
        any(whole == word if word[-1].isdigit() else whole.startswith(word) for whole in rest)
        for word in words
    )


def _words(text: str, keep: str = "") -> list[str]:
    """Without case, accents or punctuation, which are slow to type."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("\u00d7", " x"))
    bare = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
    signs = re.escape("".join(sign for sign in ',.:;!?()"+' if sign not in keep))
    return re.sub(rf"[{signs}]|(?<=\w)-", " ", bare).split()


def _spelled_out(words: list[str], state: State) -> list[str]:
    """Short names like `10h`, unless a choice has that very word in it."""
    faces, short = state.game.rules.faces, short_names(state.game)
    taken = {word for move in state.legal_moves() for word in _words(move.label)}
    return [
        part
        for word in words
        for part in (_words(faces[short[word]].name) if word in short.keys() - taken else [word])
    ]


def _with_copies(words: list[str]) -> list[str]:
    """`gem, coin x2` stands for `gem, coin, coin`."""
    spelled: list[str] = []
    start = 0
    for word in words:
        copies = _COPIES.fullmatch(word)
        if copies and spelled[start:]:
            spelled += [",", *spelled[start:]] * (int(copies[1]) - 1)
            spelled.append(",")
        else:
            spelled.append(word)
        if spelled[-1] == ",":
            start = len(spelled)
    return spelled


def _how_to_answer(offered: list[dict[str, Any]]) -> str:
    keys = [key for key in menu_keys(offered) if key]
    if not keys:
        return amounts_allowed(offered)
    numbers = f"a number from {keys[0]} to {keys[-1]}" if len(keys) > 1 else keys[0]
    return f"Type {numbers}, a name, or `help`. {amounts_allowed(offered)}".strip()
