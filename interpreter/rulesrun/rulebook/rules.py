"""The lines at the left margin, each as an entry of the rulebook."""

from __future__ import annotations

import re

from attrs import evolve

from rulesrun.ir.types import ITEM_OF, Type
from rulesrun.rulebook.conditions import told_test
from rulesrun.rulebook.model import Entry, Step
from rulesrun.rulebook.names import looks_plural
from rulesrun.rulebook.steps import Block, headed, told
from rulesrun.rulebook.teller import Teller, words_for
from rulesrun.rulebook.values import measure, noun_for, one
from rulesrun.syntax import nodes
from rulesrun.syntax.tree import Keywords, Name, Node, Value
from rulesrun.syntax.words import article
from rulesrun.wording.plain import spaced
from rulesrun.wording.words import listing, sentence

# A designer's note on one of these is shown with the thing itself.
KINDS_WITH_A_PLACE = (
    *("zone", "row", "counter", "card", "deck", "combo table"),
    *("phase", "action", "reaction", "event", "option", "definition"),
)


def entry_for(t: Teller, found: nodes.Declaration, key: str, remark: str) -> Entry:
    made = t.worded(found)
    entry = made if isinstance(made, Entry) else Entry("", steps=tuple(told(t, [found])))
    return evolve(entry, key=key, remark=remark)


def how_reactions_go(reopens: bool) -> Entry:
    first = (
        "Before an action takes effect, each player may answer it with a reaction that fits, "
        "clockwise from the left of whoever acted. A reaction takes effect first, and can itself "
        "be answered. What was paid or played stays spent, even if the action is cancelled."
    )
    again = "An action that still stands can be answered again, until everyone declines."
    return Entry(
        "reactions", lines=(first, again if reopens else "Each action can be answered only once.")
    )


@words_for(nodes.Phase, nodes.Action, nodes.Reaction, nodes.Event)
def _routine(t: Teller, name: Name, parameters: tuple[Name, ...] | None, body: Block) -> Entry:
    given = listing([one(t, each) for each in parameters or ()])
    steps = told(t, body) or [Step("nothing happens")]
    return Entry("", name.text + f", with {given}" * bool(given), steps=tuple(steps))


@words_for(nodes.Define)
def _define(t: Teller, name: Name, parameters: tuple[Name, ...] | None, value: Value) -> Entry:
    noun, given = spaced(name.text), listing([one(t, each) for each in parameters or ()])
    found = t.names.type(value)
    while isinstance(value, nodes.Group):
        value = value.inner
    if found is Type.TRUTH:
        lead = f"\u201c{noun}\u201d applies" + f" to {given}" * bool(given)
        if parameters and len(parameters) == 1:
            lead = f"{given} is \u201c{noun}\u201d"
        words = f"{lead} when {told_test(t, value)}"
    else:
        owner = "your" if t.names.is_personal(name) and not given else "the"
        subject = f"{owner} {noun}" + f" of {given}" * bool(given)
        is_plural = looks_plural(noun) and found in (*ITEM_OF, Type.NUMBER, Type.ZONE)
        words = f"{subject} {'are' if is_plural else 'is'} {t.cards(value)}"
    return Entry("", lines=(sentence(f"{words}."),), is_term=True)


@words_for(nodes.Phrase)
def _phrase(t: Teller, parts: tuple[nodes.PhraseWord | nodes.Blank, ...], body: Block) -> Entry:
    words = (
        part.text if isinstance(part, nodes.PhraseWord) else f"[{noun_for(t, part.name)}]"
        for part in parts
    )
    head = f"\u201c{sentence(' '.join(words))}\u201d means"
    return Entry("", steps=tuple(headed(t, head, body, ": ")), is_term=True)


@words_for(nodes.NameList)
def _name_list(t: Teller, name: Name, members: tuple[Name, ...]) -> Entry:
    line = f"The {name.text} are {listing([member.text for member in members])}."
    return Entry("", lines=(line,), is_term=True)


@words_for(nodes.Option)
def _option(
    t: Teller, name: Name, default: Value, least: Value | None, most: Value | None
) -> Entry:
    value = t.game.rules.options[name.key].shown
    shown = {True: "yes", False: "no"}[value] if isinstance(value, bool) else value
    bounds = (
        f" You can agree on any number from {t.say(least)} to {t.say(most)}."
        if least and most
        else ""
    )
    return Entry("", lines=(f"{sentence(spaced(name.text))}: these rules use {shown}.{bounds}",))


# ---- Rules that wait for something to happen


@words_for(nodes.Trigger, nodes.Instead)
def _response(t: Teller, node: Node, happening: Node, test: Value | None, body: Block) -> Entry:
    head = f"when {t.say(happening)}"
    if isinstance(node, nodes.Instead):
        head = f"when {_about_to(t, happening)}"
    head += f", if {told_test(t, test)}" if test else ""
    head += ", do this instead" * isinstance(node, nodes.Instead)
    card = getattr(happening, "card", None)
    is_one_card = card and len(getattr(t.names.thing(card), "faces", ())) == 1
    steps = headed(t, head, body, ": " if isinstance(node, nodes.Instead) else ", ")
    return Entry("", card.text if card and is_one_card else "", steps=tuple(steps))


def _about_to(t: Teller, happening: Node) -> str:
    match happening:
        case nodes.Enters():
            return f"{_a_card(t, happening.card)} would enter {t.say(happening.zone)}"
        case nodes.Draws():
            return f"you would draw {_a_card(t, happening.card)}"
        case nodes.Happens():
            return f"{_the_routine(t, happening.action)} would take effect"
    return t.as_written(happening)


def _the_routine(t: Teller, name: Name) -> str:
    return (
        f"{article(name.text)} {name.text} {t.names.kind(name).replace('name', 'card') or 'action'}"
    )


def _a_card(t: Teller, name: Name) -> str:
    if name.key == "this":
        return "this card"
    noun = name.text + " card" * t.names.is_kind_of_card(name)
    return f"{article(noun)} {noun}"


@words_for(nodes.Enters, nodes.Leaves)
def _enters(t: Teller, node: Node, card: Name, zone: Value) -> str:
    return f"{_a_card(t, card)} {type(node).__name__.lower()} {t.say(zone)}"


@words_for(nodes.Draws)
def _draws(t: Teller, card: Name) -> str:
    return f"you draw {_a_card(t, card)}"


@words_for(nodes.Does)
def _does(t: Teller, action: Name) -> str:
    if t.names.is_kind_of_card(action):
        return f"you play {_a_card(t, action)}"
    return f"you take the {action.text} action"


@words_for(nodes.Eliminated)
def _eliminated(t: Teller) -> str:
    return "you go out"


@words_for(nodes.PhaseEdge)
def _phase_edge(t: Teller, phase: Name, edge: Keywords[str]) -> str:
    return ("the game" if phase.key == "game" else f"\u201c{phase.text}\u201d") + f" {edge.words}"


# ---- The end


@words_for(nodes.Ending)
def _ending(t: Teller, test: Value) -> str:
    return f"the game ends after any action or turn if {told_test(t, test)}"


@words_for(nodes.FinalRound)
def _final_round(t: Teller, test: Value) -> str:
    return f"after any turn, if {told_test(t, test)}, everyone has one more turn, and the game ends"


@words_for(nodes.Score)
def _score(t: Teller, value: Value) -> str:
    return f"your score is {t.say(value)}"


@words_for(nodes.WinnerRanking)
def _winner(t: Teller, rankings: tuple[nodes.Ranking, ...]) -> str:
    t.items.append(Type.PLAYER)
    measures = (measure(t, each.extreme.words, each.key) for each in rankings)
    first, *ties = (
        re.sub(r"\byour\b", "their", re.sub(r"(?<=est |ost )your ", "", each)) for each in measures
    )
    t.items.pop()
    words = f"the player{' still in' * t.has_elimination} with {first} wins. "
    if ties:
        return f"{words}A tie goes to {', then to '.join(ties)}, and after that is shared"
    return f"{words}Tied players share the win"


@words_for(nodes.WinnerList)
def _winners(t: Teller, value: Value) -> str:
    if isinstance(value, nodes.Conditional) and not value.otherwise:
        won = f"the game is won by {t.say(value.then)} if {told_test(t, value.test)}"
        return f"{won}. Otherwise nobody wins"
    return f"the game is won by {t.say(value)}"
