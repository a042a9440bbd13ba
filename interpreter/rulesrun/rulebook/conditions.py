"""Conditions in a player's words: as a sentence, or as a clause about the items of a list."""

from __future__ import annotations

from typing import Any

from attrs import evolve, frozen

from rulesrun.ir.types import Type
from rulesrun.rulebook.names import is_quantified, looks_plural
from rulesrun.rulebook.teller import Teller, words_for
from rulesrun.syntax import nodes
from rulesrun.syntax.tree import Flag, Keywords, Name, Node, Value
from rulesrun.syntax.words import article
from rulesrun.wording.plain import spaced
from rulesrun.wording.words import listing

# For one and for several, then the same denied.
_BE = ("is", "are", "is not", "are not")
_CAN = ("can", "can", "cannot", "cannot")


def _forms(verb: str, for_one: str = "") -> tuple[str, ...]:
    return for_one or f"{verb}s", verb, f"does not {verb}", f"do not {verb}"


@frozen
class Claim:
    teller: Teller
    subject: Value
    verb: tuple[str, ...]
    rest: str
    is_denied: bool = False

    def predicate(self, is_plural: bool) -> str:
        return f"{self.verb[2 * self.is_denied + is_plural]} {self.rest}"

    def __str__(self) -> str:
        t = self.teller
        return f"{t.say(self.subject)} {self.predicate(t.is_plural(self.subject))}"


def told_test(t: Teller, node: Node, is_denied: bool = False) -> str:
    if isinstance(node, nodes.Not):
        return told_test(t, node.inner, not is_denied)
    if isinstance(node, Name | nodes.Property):
        return _named_test(t, node, is_denied)
    found = t.worded(node)
    if isinstance(found, Claim) and not (is_denied and is_quantified(found.subject)):
        return str(evolve(found, is_denied=found.is_denied != is_denied))
    return "it is not true that " * is_denied + (str(found) if found else t.as_written(node))


def _named_test(t: Teller, node: Name | nodes.Property, is_denied: bool) -> str:
    name = node if isinstance(node, Name) else node.name
    t.mention(name)
    if isinstance(node, nodes.Property):
        return str(Claim(t, node.owner, _BE, spaced(name.text), is_denied))
    if t.items and (t.names.is_symbol(name) or t.names.belongs_to(name, t.items[-1])):
        return f"{this_item(t)} {_BE[2 * is_denied]} {spaced(name.text)}"
    if t.names.kind(name) == "option":
        return f"you are {'not ' * is_denied}playing with \u201c{spaced(name.text)}\u201d"
    return f"\u201c{spaced(name.text)}\u201d {'does not apply' if is_denied else 'applies'}"


def this_item(t: Teller) -> str:
    """A card is `it`, since `that card` is one that the rules have named."""
    return {Type.PLAYER: "that player", Type.ZONE: "that pile"}.get(t.items[-1] or Type.NAME, "it")


def clause(t: Teller, node: Node, is_plural: bool = True) -> str:
    """What follows a list: `whose suit is Hearts`. The selection must be open."""
    whom = "whom" if t.items[-1] is Type.PLAYER else "which"
    return _clause(t, node, is_plural, False) or f"for {whom} {told_test(t, node)}"


def _clause(t: Teller, node: Node, is_plural: bool, is_denied: bool) -> str:
    that = "who" if t.items[-1] is Type.PLAYER else "that"
    match node:
        case nodes.Not():
            return _clause(t, node.inner, is_plural, not is_denied)
        case nodes.And() | nodes.Or() if not is_denied:
            left = _clause(t, node.left, is_plural, False)
            right = _another_option(t, node) or _clause(t, node.right, is_plural, False)
            return left and right and f"{left} {type(node).__name__.lower()} {right}"
        case Name() if t.names.is_symbol(node) or t.names.belongs_to(node, t.items[-1]):
            t.mention(node)
            return f"{that} {_BE[2 * is_denied + is_plural]} {spaced(node.text)}"
    found = t.worded(node)
    if not isinstance(found, Claim):
        return ""
    claim, subject = evolve(found, is_denied=found.is_denied != is_denied), found.subject
    if isinstance(subject, nodes.It):
        return f"{that} {claim.predicate(is_plural)}"
    if isinstance(subject, nodes.Property) and isinstance(subject.owner, nodes.It):
        subject = subject.name
    if isinstance(subject, Name) and t.names.belongs_to(subject, t.items[-1]):
        t.mention(subject)
        return f"whose {t.names.noun(subject)} {claim.predicate(t.is_plural(subject))}"
    return ""


def _another_option(t: Teller, node: nodes.And | nodes.Or) -> str:
    """The `B` of `x is A or B`."""
    left = node.left
    while isinstance(left, nodes.Or):
        left = left.right
    is_option = isinstance(node, nodes.Or) and t.names.type(node.right) is not Type.TRUTH
    return t.say(node.right) if is_option and isinstance(left, nodes.Is | nodes.Has | Name) else ""


@words_for(nodes.And, nodes.Or)
def _both_or_either(t: Teller, node: nodes.And | nodes.Or, left: Value, right: Value) -> str:
    joint = type(node).__name__.lower()
    are_names = t.names.is_symbol(left) and t.names.is_symbol(right) and not t.items
    if are_names or t.names.type(node) is not Type.TRUTH:
        return f"{t.say(left)} {joint} {t.say(right)}"
    is_mixed = isinstance(node, nodes.Or) and nodes.And in (type(left), type(right))
    first = told_test(t, left) + "," * is_mixed
    return f"{first} {joint} {_another_option(t, node) or told_test(t, right)}"


@words_for(nodes.Not)
def _not(t: Teller, inner: Value) -> str:
    return told_test(t, inner, is_denied=True)


@words_for(nodes.Is)
def _is(t: Teller, subject: Value, negated: Flag, options: tuple[Value, ...]) -> Any:
    if not (negated or options[1:]) and (players := _head_count(t, subject, t.say(options[0]))):
        return players
    return Claim(
        t, subject, _BE, listing([_option(t, subject, o) for o in options], "or"), bool(negated)
    )


def _option(t: Teller, subject: Value, option: Value) -> str:
    if not isinstance(option, Name):
        return "the answer to whether " * (t.names.type(option) is Type.TRUTH) + t.say(option)
    is_card = t.names.type(subject) in (Type.CARD, Type.TARGET) or isinstance(subject, nodes.It)
    if option.key in ("player", "card") and not t.names.thing(option):
        return f"a {option.key}"
    if is_card and t.names.is_kind_of_card(option):
        return f"{article(option.text)} {option.text}{' card' * looks_plural(option.text)}"
    if t.names.type(option) is Type.TRUTH and t.names.type(subject) is not Type.TRUTH:
        t.mention(option)
        return spaced(option.text)
    return t.say(option)


def _head_count(t: Teller, subject: Value, number: str) -> str:
    """`count of players is 2`, and the like."""
    match subject:
        case nodes.Property(name=Name(key="count"), owner=Name(key="players" | "everyone") as who):
            noun = "is 1 player" if number == "1" else f"are {number} players"
            return f"there {noun}{' still in' * (who.key == 'players' and t.has_elimination)}"
    return ""


@words_for(nodes.IsBound)
def _is_bound(t: Teller, subject: Value, negated: Flag, bound: Keywords[str], limit: Value) -> Any:
    words = f"{bound.words} {t.say(limit)}"
    players = not negated and t.number(limit) is not None and _head_count(t, subject, words)
    if players:
        return players.replace("are more than 1 players", "is more than one player")
    return Claim(t, subject, _BE, words, bool(negated))


@words_for(nodes.IsBetween)
def _is_between(t: Teller, subject: Value, negated: Flag, low: Value, high: Value) -> Claim:
    return Claim(t, subject, _BE, f"from {t.say(low)} to {t.say(high)}", bool(negated))


@words_for(nodes.IsEmpty)
def _is_empty(t: Teller, subject: Value, negated: Flag) -> Any:
    while isinstance(subject, nodes.Group):
        subject = subject.inner
    if t.is_plural(subject) and not t.names.is_zone(subject):
        words = t.say(subject)
        if words.startswith("the "):
            return f"there are {'any' if negated else 'no'} {words.removeprefix('the ')}"
    return Claim(t, subject, _BE, "empty", bool(negated))


@words_for(nodes.IsFacing)
def _is_facing(t: Teller, subject: Value, negated: Flag, facing: Keywords[str]) -> Claim:
    return Claim(t, subject, _BE, facing.words, bool(negated))


@words_for(nodes.IsIn)
def _is_in(t: Teller, subject: Value, negated: Flag, items: Value) -> Claim:
    word = "in" if t.names.is_zone(items) else "among"
    return Claim(t, subject, _BE, f"{word} {t.say(items)}", bool(negated))


@words_for(nodes.Has)
def _has(t: Teller, subject: Value, amount: nodes.Amount | None, thing: Value) -> Claim:
    tests: list[Value] = []
    while isinstance(subject, nodes.Where | nodes.Whose):
        tests.insert(0, subject.test)
        subject = subject.items
    if (
        amount
        and isinstance(thing, Name)
        and (t.names.is_symbol(thing) or not t.names.thing(thing))
    ):
        is_exact = amount.least is amount.most and not amount.is_article
        rest = "exactly " * is_exact + some(t, amount, thing)
    elif amount:
        rest = f"{some(t, amount, Name(thing.span, 'cards'))} matching {t.say(thing)}"
    else:
        rest = f"any {t.say(thing)}" if t.names.is_symbol(thing) else t.say(thing)
    with t.among(subject):
        is_several = not (amount and amount.is_article)
        rest = " ".join([rest, *(clause(t, each, is_several) for each in tests)])
    return Claim(t, subject, _forms("have", "has"), rest)


def some(t: Teller, amount: nodes.Amount | None, noun: Name) -> str:
    """`a card`, `up to 3 cards`, `as many cards as ...`."""
    words = spaced(noun.text)
    if amount is None:
        return f"the {words}" if noun.key != "player" else "a player"
    least, most = amount.least, amount.most
    if amount.is_article:
        return f"{article(words)} {words}"
    if least is None or most is None:
        bound = least or most
        if bound is None:
            return f"any number of {words}"
        if t.number(bound) == 0 and most:
            return f"no {words}"
        if t.number(bound) == 1 and least:
            return f"one or more {words if looks_plural(words) else words + 's'}"
        if t.number(bound) is not None:
            return f"{'at least' if least else 'up to'} {t.say(bound)} {words}"
        return f"{'at least' if least else 'at most'} as many {words} as {_count(t, bound)}"
    if least is not most:
        return f"{t.say(least)} to {t.say(most)} {words}"
    if t.number(least) is None:
        return f"as many {words} as {_count(t, least)}"
    return f"{t.say(least)} {words}"


def _count(t: Teller, node: Value) -> str:
    words = t.say(node.inner if isinstance(node, nodes.Group) else node)
    if words == "the number of those cards":
        return "you chose"
    return words.replace("the number of cards in", "there are in", 1) if _is_count(node) else words


def _is_count(node: Value) -> bool:
    if isinstance(node, nodes.Group):
        return _is_count(node.inner)
    return isinstance(node, nodes.Property) and node.name.key == "count"


@words_for(nodes.Makes)
def _makes(t: Teller, subject: Value, combo: Name) -> Claim:
    lead = "one of the" if t.names.kind(combo) == "combo table" else "the"
    return Claim(t, subject, _forms("make"), f"{lead} {combo.text}")


@words_for(nodes.Knows)
def _knows(t: Teller, subject: Value, cards: Value) -> Claim:
    return Claim(t, subject, _forms("know"), t.cards(cards))


@words_for(nodes.Can)
def _can(t: Teller, subject: Value, ability: Keywords[str], action: Name) -> Claim:
    return Claim(t, subject, _CAN, action.text, ability.words == "cannot")
