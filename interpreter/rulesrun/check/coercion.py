"""Fits a value to the type that a line needs, or says why it does not fit."""

from __future__ import annotations

import re
from collections.abc import Callable

from rulesrun.ir import targets
from rulesrun.ir.declaring import Expr
from rulesrun.ir.lists import Frozen, ListIfPresent, ListOf, Union
from rulesrun.ir.rows import CardsInAll
from rulesrun.ir.types import ABSENT, ITEM_OF, LIST_OF, Type
from rulesrun.ir.values import CardsIn, ComboCards, ComboWorth, Constant, Some, is_present
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import RulesError, mistake
from rulesrun.syntax.tree import Node

MAY_BE_ABSENT = (Type.PLAYER, Type.CARD, Type.NAME, Type.TARGET)
_AS_TARGETS: dict[tuple[Type, Type], Callable[[Expr], Expr]] = {
    (Type.CARD, Type.TARGET): targets.CardAsTarget,
    (Type.PLAYER, Type.TARGET): targets.PlayerAsTarget,
    (Type.CARDS, Type.TARGETS): targets.CardsAsTargets,
    (Type.PLAYERS, Type.TARGETS): targets.PlayersAsTargets,
}
# Each stops the game if the value turns out to be of the other sort.
_FROM_TARGETS: dict[tuple[Type, Type], Callable[[Expr], Expr]] = {
    (Type.TARGET, Type.CARD): targets.TargetAsCard,
    (Type.TARGET, Type.PLAYER): targets.TargetAsPlayer,
    (Type.TARGETS, Type.CARDS): targets.TargetsAsCards,
    (Type.TARGETS, Type.PLAYERS): targets.TargetsAsPlayers,
}
_HINTS = {
    (Type.ZONES, Type.ZONE): "Say which, by its number or with `for`, or write `each of {}`.",
    (Type.ZONES, Type.CARD): "Say which pile, by its number or with `for`, and take its `top`.",
    (Type.CARDS, Type.NUMBER): "To count the cards, write `count of {}`.",
    (Type.PLAYERS, Type.NUMBER): "To count them, write `count of {}`.",
    (Type.CARDS, Type.TRUTH): "Ask something about it, like `{} is empty`.",
    (Type.NUMBER, Type.TRUTH): "Compare it with something, like `{} is more than 0`.",
    (Type.CARDS, Type.CARD): "Pick one, like `top of {}`.",
    (
        Type.PLAYERS,
        Type.PLAYER,
    ): "There may be several. Pick one, like `a random player in {}`, or use `for each`.",
    (Type.CARD, Type.NUMBER): "Name one of its columns, like `value of {}`.",
    (Type.NAME, Type.TRUTH): "Say what to ask, like `my hand has {}` or `the card is {}`.",
    (Type.PLAYERS, Type.TRUTH): "To join groups, write `+`. To test one, write `{} is not empty`.",
    (Type.PLAYER, Type.TRUTH): "To join players, write `+`. To test one, write `{} is ...`.",
    (Type.CARD, Type.NAME): "For what it is called, write `name of {}`.",
    (Type.NAME, Type.CARDS): "Say where they are, like `{} in my hand`.",
    (Type.NAME, Type.CARD): "Say where it is, like `first of {} in my hand`.",
    (Type.PLAYER, Type.ZONE): "Say which of their zones, like `{}'s hand`.",
    (Type.PLAYER, Type.CARDS): "Say which of their zones, like `{}'s hand`.",
    (Type.PLAYER, Type.NUMBER): "Name one of their counters, like `{}'s score`.",
}


def convert(value: Expr, wanted: Type) -> Expr | None:
    found = value.type
    if found is wanted:
        return value
    if found is Type.NOTHING:
        if wanted in MAY_BE_ABSENT:
            return Constant(ABSENT, wanted)
        return ListOf((), wanted) if wanted in ITEM_OF else None
    if found is Type.ZONE and wanted is Type.CARDS:
        return CardsIn(value)
    if found is Type.ZONES and wanted is Type.CARDS:
        return CardsInAll(value)
    if found is Type.COMBO and wanted is Type.NUMBER:
        return ComboWorth(value)
    if found is Type.COMBO and wanted is Type.CARDS:
        return ComboCards(value)
    if LIST_OF.get(found) is wanted:
        may_be_absent = found in MAY_BE_ABSENT and not is_present(value)
        return ListIfPresent(value) if may_be_absent else ListOf((value,), wanted)
    for (plain, mixed), widen in _AS_TARGETS.items():
        if mixed is wanted and found is not Type.COMBO and (converted := convert(value, plain)):
            return widen(converted)
    return None


def narrowed(value: Expr, wanted: Type) -> Expr | None:
    """A card or a player, taken as the one that is wanted."""
    for (mixed, plain), narrow in _FROM_TARGETS.items():
        if mixed is value.type and wanted in (plain, LIST_OF.get(plain)):
            return convert(narrow(value), wanted)
    return None


def mixed_type(left: Expr, right: Expr) -> Type | None:
    """The type that holds both, if need be by mixing cards and players."""
    mixes = (t for t in (Type.TARGET, Type.TARGETS) if convert(left, t) and convert(right, t))
    return common_type(left, right) or next(mixes, None)


def joined(left: Expr, right: Expr, left_node: Node, right_node: Node, who: str) -> Expr:
    if Type.ZONES in (left.type, right.type):
        type = (
            Type.ZONES if convert(left, Type.ZONES) and convert(right, Type.ZONES) else Type.CARDS
        )
        return Union(fit(left, type, left_node, who), fit(right, type, right_node, who))
    items = as_list(convert(left, Type.NAMES) or left, left_node, who)
    if not convert(right, items.type):
        items = (convert(right, Type.TARGETS) and convert(items, Type.TARGETS)) or items
    return Union(items, fit(right, items.type, right_node, who))


def fit(value: Expr, wanted: Type, node: Node, who: str) -> Expr:
    converted = convert(value, wanted) or narrowed(value, wanted)
    if converted is None:
        raise misfit(value, wanted.value, node, who, wanted)
    return converted


def misfit(
    value: Expr, wanted: str, node: Node, who: str, hint_for: Type | None = None
) -> RulesError:
    found = Type.CARDS if value.type is Type.ZONE else value.type
    hint = _HINTS.get((found, hint_for or found), f"Put {wanted} here.")
    text = node.span.text
    message = f"`{text}` is {found.value}, but {who} needs {wanted}."
    return mistake(message, node.span, _filled(hint, node))


def as_one_value(node: Node) -> str:
    """Its words, in brackets if words put around them could otherwise join just a part."""
    text = node.span.text
    is_loose = re.search(r" (?:[-+*/]|mod|where|preferring|with|except|if) ", text, re.IGNORECASE)
    return f"({text})" if is_loose and not _is_bracketed(node) else text


def _is_bracketed(node: Node) -> bool:
    return isinstance(node, nodes.Group | nodes.Listing)


def _filled(hint: str, node: Node) -> str:
    text = as_one_value(node)
    owner = f"{text}'s"
    if isinstance(node, nodes.Me | nodes.It):
        owner = "my" if isinstance(node, nodes.Me) else "its"
    elif re.search(r" (?:of|random) ", text, re.IGNORECASE) and not text.endswith(")"):
        owner = f"({text})'s"
    return hint.replace("{}'s", owner).replace("{}", text)


def as_list(value: Expr, node: Node, who: str) -> Expr:
    if value.type in ITEM_OF:
        return value
    if value.type in (Type.PLAYER, Type.TARGET):
        return fit(value, LIST_OF[value.type], node, who)
    if value.type in (Type.ZONE, Type.CARD, Type.COMBO):
        return fit(value, Type.CARDS, node, who)
    raise misfit(value, "cards, players or another list", node, who, Type.CARDS)


def common_type(left: Expr, right: Expr) -> Type | None:
    candidates = [left.type, right.type, Type.CARDS]
    return next((t for t in candidates if convert(left, t) and convert(right, t)), None)


def snapshot(value: Expr) -> Expr:
    """A value that stays as it is when cards move afterwards."""
    if value.type is Type.ZONE:
        value = CardsIn(value)
    return Frozen(value) if value.type in ITEM_OF else value


def present(value: Expr) -> Expr:
    """A player or card that stops the game with a clear message if there is none."""
    if is_present(value):
        return value
    return Some(value)


def empty_value(type: Type) -> Expr | None:
    if type in (Type.NUMBER, Type.TRUTH):
        return Constant(0, type)
    return convert(Constant(ABSENT, Type.NOTHING), Type.CARDS if type is Type.ZONE else type)
