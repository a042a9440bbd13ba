"""A card's own block, and the rules that stand while something is so."""

from __future__ import annotations

import re

from rulesrun.rulebook.conditions import told_test
from rulesrun.rulebook.model import Entry, Step
from rulesrun.rulebook.steps import Block, headed, told
from rulesrun.rulebook.teller import Teller, words_for
from rulesrun.syntax import nodes
from rulesrun.syntax.tree import Flag, Keywords, Name, Node, Value
from rulesrun.wording.plain import spaced
from rulesrun.wording.words import listing


def face_of(t: Teller, block: nodes.OneCard) -> int:
    return next(n for n, face in enumerate(t.game.rules.faces) if face.key == block.name.key)


@words_for(nodes.OneCard)
def _one_card(t: Teller, name: Name, deck: object, cells: object, body: Block) -> Entry:
    """Its columns are in the table of cards."""
    steps = _lines(t, body)
    return Entry("", name.text * bool(steps), steps=steps)


@words_for(nodes.EveryCard)
def _every_card(t: Teller, name: Name, body: Block) -> Entry:
    return Entry("", f"Every {name.text}", steps=_lines(t, body))


def _lines(t: Teller, body: Block) -> tuple[Step, ...]:
    effect = [line for line in body if isinstance(line, nodes.Step)]
    rules = told(t, [line for line in body if line not in effect])
    return (*(headed(t, "when you play it", effect) if rules else told(t, effect)), *rules)


@words_for(nodes.OwnReaction)
def _own_reaction(
    t: Teller, node: Node, menu: nodes.Menu, test: Value | None, body: Block
) -> list[Step]:
    [when] = told(t, [nodes.ReactsTo(node.span, menu, test)])
    return headed(t, when.words, body, ": ")


@words_for(nodes.While)
def _while(t: Teller, test: Value, body: Block) -> list[Step]:
    return headed(t, f"while {told_test(t, test)}", body)


@words_for(nodes.Whenever)
def _whenever(t: Teller, article: Flag, test: Value, body: Block) -> list[Step]:
    words = told_test(t, test)
    if article:
        words = f"{article.span.text.lower()} {words.removeprefix('the ')}"
    return headed(t, f"whenever {words}", body)


def _who(t: Teller, subject: Value) -> str:
    if isinstance(subject, nodes.Others):
        whose, kind = re.findall("(your )?(.*)", _who(t, subject.cards))[0]
        return f"{whose}other {kind}"
    if isinstance(subject, nodes.Property) and isinstance(subject.owner, nodes.Me):
        return f"your {t.names.noun(subject.name)}"
    return subject.text if isinstance(subject, Name) and subject.key != "this" else t.say(subject)


def _verb(t: Teller, subject: Value, verb: str) -> str:
    is_plural = t.is_plural(subject.cards if isinstance(subject, nodes.Others) else subject)
    return f"{_who(t, subject)} {verb}{'s' * (not is_plural)}"


def _scaled(t: Teller, scale: nodes.Scale | None) -> str:
    if scale is None:
        return ""
    which = (f"{scale.per.value} " if scale.per else "") + "other " * bool(scale.other)
    return f" for each {which}{scale.noun.text} in {t.say(scale.source)}"


@words_for(nodes.Gets)
def _gets(
    t: Teller, subject: Value, gains: tuple[nodes.Gain, ...], scale: nodes.Scale | None
) -> str:
    parts = [
        (f"{gain.sign.words}{t.say(gain.amount)} " if gain.sign and gain.amount else "")
        + spaced(gain.name.text)
        for gain in gains
    ]
    return f"{_verb(t, subject, 'get')} {listing(parts)}{_scaled(t, scale)}"


@words_for(nodes.Loses)
def _loses(t: Teller, subject: Value, names: tuple[Name, ...]) -> str:
    return f"{_verb(t, subject, 'lose')} {listing([spaced(name.text) for name in names])}"


@words_for(nodes.CostsOtherwise)
def _costs_otherwise(
    t: Teller,
    subject: Value,
    word: object,
    amount: Value,
    direction: Keywords[str],
    scale: nodes.Scale | None,
) -> str:
    return f"{_verb(t, subject, 'cost')} {t.say(amount)} {direction.words}{_scaled(t, scale)}"


@words_for(nodes.Becomes)
def _becomes(t: Teller, what: Value, value: Value) -> str:
    return f"{t.say(what)} is {t.say(value)}"


@words_for(nodes.Spares)
def _spares(t: Teller, actions: Value, subject: Value) -> str:
    return f"other players' {actions.span.text} don't affect {_who(t, subject)}"


@words_for(nodes.Reset)
def _reset(t: Teller, cards: Value) -> str:
    return f"clear the counters on {t.cards(cards)}"
