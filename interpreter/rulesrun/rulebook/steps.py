"""The lines of a block, as instructions to the player."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from attrs import evolve

from rulesrun.ir.types import Type
from rulesrun.rulebook.conditions import some, told_test
from rulesrun.rulebook.model import Entry, Step
from rulesrun.rulebook.names import looks_plural
from rulesrun.rulebook.teller import Teller, fields_of, words_for
from rulesrun.rulebook.values import condition_on, kinds_in, noun_for
from rulesrun.syntax import nodes
from rulesrun.syntax.tree import Flag, Keywords, Name, Node, Text, Value
from rulesrun.syntax.words import article
from rulesrun.wording.plain import spaced
from rulesrun.wording.words import listing, sentence

Block = tuple[nodes.Step, ...]
_LONGEST_SENTENCE = 170
_LYING = {"hidden": " face down", "face up": " face up"}
# These are told as facts, and the others as orders.
_STATED = (nodes.Eliminate, nodes.BringBack, nodes.Skip, nodes.ExtraTurn, nodes.RevealThat)
_FIXED: dict[type[Node], str] = {
    nodes.DoNothing: "do nothing",
    nodes.StopRepeating: "stop repeating",
    nodes.StopTurns: "stop taking turns",
    nodes.Reverse: "reverse the order of play",
    nodes.Cancel: "cancel it",
    nodes.NoReactions: "nobody can react to this",
}


def told(t: Teller, lines: Iterable[Node]) -> list[Step]:
    steps: list[Step] = []
    for line in lines:
        found = t.worded(line)
        if found is None:
            blocks = (part for part in fields_of(line).values() if isinstance(part, tuple))
            inner = [each for block in blocks for each in block if isinstance(each, nodes.Step)]
            found = headed(t, t.as_written(line), inner, ": ") if inner else t.as_written(line)
        found = [*found.steps] if isinstance(found, Entry) else found
        steps += found if isinstance(found, list) else [Step(str(found))]
    return steps


def headed(t: Teller, head: str, body: Iterable[Node], joint: str = ", ") -> list[Step]:
    """One sentence if that is short and plain, or else a list under the head."""
    inner = told(t, body)
    if not inner:
        return []
    words = [step.words for step in inner]
    whole = head + joint + (f"{', '.join(words[:-1])}, and then " * (len(words) > 1)) + words[-1]
    if len(inner) < 3 and all(s.is_plain for s in inner) and len(whole) < _LONGEST_SENTENCE:
        return [Step(whole, is_plain=False)]
    return [Step(head, tuple(inner), is_plain=False)]


@words_for(*_FIXED)
def _fixed(t: Teller, node: Node) -> str:
    return _FIXED[type(node)]


@words_for(nodes.OnlyOnce)
def _only_once(t: Teller, each: Keywords[str]) -> str:
    if each.words == "player":
        return "you can answer each action with this only once"
    return "only one player can answer each action with this"


@words_for(nodes.Then)
def _then(t: Teller) -> list[Step]:
    return []


@words_for(nodes.OfferedAs)
def _offered_as(t: Teller, prose: object) -> list[Step]:
    """It is for a button."""
    return []


@words_for(nodes.Description)
def _description(t: Teller, text: Text) -> list[Step]:
    """It is shown as the entry's remark."""
    return []


@words_for(nodes.Say)
def _say(t: Teller, text: Text, audience: Value | None) -> list[Step]:
    """What is said to all is the computer's commentary."""
    return [Step(f"this is told only to {t.say(audience)}: {t.quoted(text)}")] if audience else []


@words_for(nodes.Said)
def _said(t: Teller, node: Node, phrase: str, words: object, values: object) -> str:
    declared = t.game.merged.of_kind(nodes.Phrase)
    t.mentioned += [each.own_name.span for each in declared if each.own_name.key == phrase]
    return t.as_written(node)


@words_for(nodes.EarlierLines)
def _earlier_lines(t: Teller, body: Block) -> list[Step]:
    return told(t, body)


# ---- Choosing


@words_for(nodes.Choose)
def _choose(
    t: Teller,
    secretly: Flag,
    amount: nodes.Amount | None,
    noun: Name,
    source: Value,
    into: Value | None,
    if_any: Flag,
) -> str:
    is_one = amount is None or amount.is_article or t.number(amount.most) == 1
    words = f"{'secretly ' * bool(secretly)}choose {_choice(t, amount, noun, source, is_one)}"
    words += ", if there is any" * bool(if_any)
    if into:
        words += f" and put {'it' if is_one else 'them'}{_lying(t, into)} in {t.say(into)}"
    return words


def _choice(t: Teller, amount: nodes.Amount | None, noun: Name, source: Value, is_one: bool) -> str:
    items, condition = source, ""
    if isinstance(source, nodes.Selection) and (condition := condition_on(t, source, not is_one)):
        items, condition = source.items, f" {condition}"
    anyone = {"the players": "any player", "the other players": "another player"}.get(
        t.say(items).removesuffix(" still in")
    )
    if anyone and is_one:
        return anyone + condition + f" to be the {spaced(noun.text)}" * (noun.key != "player")
    if (
        isinstance(items, nodes.Every)
        and not items.source
        and items.name.key == noun.key
        and is_one
    ):
        return f"any {spaced(noun.text)}{condition}"
    if isinstance(items, nodes.Listing) and not condition:
        return f"{some(t, amount, noun)}: {listing([t.say(i) for i in items.items], 'or')}"
    if isinstance(source, nodes.WithExtreme):
        return f"{some(t, amount, noun)} from among {t.say(source)}"
    return f"{some(t, amount, noun)} from {t.say(items)}{condition}"


def _lying(t: Teller, place: Value) -> str:
    thing = t.names.thing(place)
    return _LYING.get(getattr(thing, "sight", ""), "") if getattr(thing, "span", None) else ""


@words_for(nodes.May)
def _may(t: Teller, step: nodes.Step, body: Block, otherwise: Block) -> list[Step]:
    *before, last = told(t, [step]) or [Step("go ahead")]
    lead = "you may decide that" if isinstance(step, _STATED) else "you may"
    steps = [*before, evolve(last, words=f"{lead} {last.words}")]
    steps += headed(t, "if you do", body) + headed(t, "if you don't", otherwise)
    return _joined(steps)


def _joined(steps: list[Step]) -> list[Step]:
    """Sentences that answer one another are one step."""
    if len(steps) < 2 or any(step.under for step in steps):
        return steps
    words = ". ".join([steps[0].words, *(sentence(step.words) for step in steps[1:])])
    return [Step(words, is_plain=False)]


def _offer(t: Teller, item: nodes.MenuItem) -> str:
    if not isinstance(item, nodes.ByPlaying):
        return item.name.text
    name = item.name.text
    if t.names.kind(item.name) == "value":
        return f"play {t.say(item.name)}"
    return f"play one of your {name}" if looks_plural(name) else f"play {article(name)} {name} card"


def _menu(t: Teller, menu: nodes.Menu) -> str:
    return listing([_offer(t, item) for item in menu], "or")


@words_for(nodes.Call)
def _call(t: Teller, force: Flag, menu: nodes.Menu, arguments: Sequence[nodes.Argument]) -> str:
    routine = t.names.thing(menu[0].name)
    t.mention(menu[0].name)
    if len(menu) > 1:
        words = f"do one of these: {_menu(t, menu)}"
    elif isinstance(menu[0], nodes.ByPlaying):
        words = _menu(t, menu)
    else:
        forms = {"action": "take the {} action", "event": "set off the {} event"}
        words = forms.get(getattr(routine, "kind", ""), "carry out \u201c{}\u201d")
        words = words.format(menu[0].name.text)
    names = [variable.name for variable in getattr(routine, "given", ())]
    given = []
    for at, argument in enumerate(arguments):
        label = argument.label.text if argument.label else "".join(names[at : at + 1])
        value = t.say(argument.value)
        is_clear = not label or value == f"the {spaced(label)}"
        given.append(value if is_clear else f"{value} as the {spaced(label)}")
    return (
        words
        + f" with {listing(given)}" * bool(given)
        + ", to which nobody can react" * bool(force)
    )


@words_for(nodes.TakeActions)
def _take_actions(t: Teller, up_to: Flag, count: Value, menu: nodes.Menu) -> str:
    if t.number(count) == 1:
        return f"{'you may ' * bool(up_to)}take one action: {_menu(t, menu)}"
    actions = f"{'up to ' * bool(up_to)}{t.say(count)} actions"
    if t.number(count) is None:
        actions = f"{'at most ' * bool(up_to)}as many actions as {t.say(count)}"
    return f"take {actions}{', the same or different' * (len(menu) > 1)}: {_menu(t, menu)}"


@words_for(nodes.TakeAny)
def _take_any(t: Teller, menu: nodes.Menu) -> str:
    return f"take as many of these actions as you like: {_menu(t, menu)}"


# ---- What happens next


@words_for(nodes.If)
def _if(t: Teller, test: Value, body: Block, otherwise: Block) -> list[Step]:
    steps = headed(t, f"if {told_test(t, test)}", body)
    if not steps:
        return headed(t, f"unless {told_test(t, test)}", otherwise)
    if len(otherwise) == 1 and isinstance(otherwise[0], nodes.If):
        rest = told(t, otherwise)
        rest[:1] = [evolve(step, words=f"otherwise, {step.words}") for step in rest[:1]]
        return _joined(steps + rest)
    return _joined(steps + headed(t, "otherwise", otherwise))


@words_for(nodes.Repeat)
def _repeat(t: Teller, count: Value, body: Block) -> list[Step]:
    times = f"{t.say(count)} times" if t.number(count) else f"as many times as {t.say(count)}"
    times = {"1 times": "once", "2 times": "twice"}.get(times, times)
    return headed(t, f"do this {times}", body, ": ")


@words_for(nodes.RepeatForever)
def _repeat_forever(t: Teller, body: Block) -> list[Step]:
    return headed(t, "again and again", body, ": ")


@words_for(nodes.RepeatUntil)
def _repeat_until(t: Teller, test: Value, body: Block) -> list[Step]:
    return headed(t, f"until {told_test(t, test)}", body, ", repeatedly ")


@words_for(nodes.ForEach)
def _for_each(t: Teller, name: Name, source: Value, body: Block) -> list[Step]:
    noun = noun_for(t, name)
    if isinstance(source, nodes.Range):
        if t.number(source.low) == 1 and noun in ("round", "hand", "age", "day", "season"):
            count = t.number(source.high)
            if count is not None:
                return headed(t, f"play {count} {noun}{'s' * (count != 1)}. In each {noun}", body)
        return headed(t, f"for each {noun} from {t.say(source)}", body)
    return headed(
        t, f"for each {noun} {'in' if t.names.is_zone(source) else 'among'} {t.say(source)}", body
    )


def _starting(t: Teller, first: Value | None) -> str:
    return f", starting with {t.say(first)}" if first else ""


@words_for(nodes.InTurn)
def _in_turn(t: Teller, other: Flag, first: Value | None, body: Block) -> list[Step]:
    who = f"each {'other ' * bool(other)}player in turn{_starting(t, first)}"
    return headed(t, who, body, ": ")


@words_for(nodes.AtOnce)
def _at_once(t: Teller, other: Flag, body: Block) -> list[Step]:
    who = f"all {'the other ' * bool(other)}players at the same time"
    return headed(t, f"{who}, showing nothing until all have decided", body, ": ")


@words_for(nodes.Turns)
def _turns(t: Teller, first: Value | None, until: Value | None, body: Block) -> list[Step]:
    ending = f", until {told_test(t, until)}" if until else ""
    way = " clockwise" * (t.game.player_counts[-1] > 2)
    return headed(t, f"take turns{way}{_starting(t, first)}{ending}. On your turn", body)


@words_for(nodes.As)
def _as(t: Teller, who: Value, body: Block) -> list[Step]:
    return headed(t, f"{t.say(who)} {'each do' if t.is_plural(who) else 'does'} this", body, ": ")


@words_for(nodes.Together)
def _together(t: Teller, orderer: Value | None, body: Block) -> list[Step]:
    order = f", in an order chosen by {t.say(orderer)}" if orderer else ""
    return [*told(t, body), Step(f"only then resolve any effects that this sets off{order}")]


@words_for(nodes.End)
def _end(t: Teller, stretch: Name) -> str:
    ends = {"game": "end the game at once", "turn": "end the turn"}
    return ends.get(stretch.key, f"end \u201c{stretch.text}\u201d at once")


@words_for(nodes.Let)
def _let(t: Teller, name: Name, value: Value) -> str:
    return f"note {t.cards(value)}, and call that the {spaced(name.text)}"


# ---- Changing the table


@words_for(nodes.Move)
def _move(t: Teller, cards: Value, place: Value, any_order: Flag, facing: Flag) -> str:
    what = t.cards(cards)
    words = f"move {what} to {_their(what, t.say(place))}" + ", in any order" * bool(any_order)
    return words + (f", {facing.words}" if facing else "")


def _their(first: str, second: str) -> str:
    """A line that says `each player` twice means the same one."""
    return second.replace("each player's", "their") if "each player's" in first else second


@words_for(nodes.MoveSome, nodes.Deal)
def _take(
    t: Teller,
    node: Node,
    amount: nodes.Amount,
    noun: Name,
    source: Value,
    place: Value,
    facing: Flag,
) -> str:
    verb, origin = "deal" if isinstance(node, nodes.Deal) else "move", t.say(source)
    # `move a card from the discards` leaves no choice of card.
    if verb == "move" and noun.key in ("card", "cards"):
        origin = f"the top of {origin}"
    lying = f" {facing.words}" if facing else _lying(t, place)
    return f"{verb} {some(t, amount, noun)} from {origin}{lying} to {_their(origin, t.say(place))}"


@words_for(nodes.Draw)
def _draw(
    t: Teller, amount: nodes.Amount, noun: Name, source: Value, place: Value, name: Name | None
) -> str:
    called = f", and call what you draw the {spaced(name.text)}" if name else ""
    return f"draw {some(t, amount, noun)} from {t.say(source)} into {t.say(place)}{called}"


@words_for(nodes.Pass)
def _pass(t: Teller, zone: Name, recipient: Value) -> str:
    target = re.sub(r"\byour\b", "their", t.say(recipient))
    return f"everyone passes their {t.names.noun(zone)} to {target}"


@words_for(nodes.Swap)
def _swap(t: Teller, one: Value, other: Value) -> str:
    return f"swap {t.cards(one)} with {t.cards(other).replace('the cards in', 'those in', 1)}"


@words_for(nodes.Reveal)
def _reveal(t: Teller, secretly: Flag, cards: Value, audience: Value | None) -> str:
    if isinstance(audience, nodes.Me):
        return f"{'secretly ' * bool(secretly)}look at {t.cards(cards)}"
    who = t.say(audience) if audience else "everyone"
    return f"{'secretly ' * bool(secretly)}show {t.cards(cards)} to {who}"


@words_for(nodes.RevealThat)
def _reveal_that(t: Teller, fact: Value) -> str:
    return f"everyone now knows that {told_test(t, fact)}"


def _lasting(t: Teller, until: Node | None) -> str:
    return f" {t.as_written(until)}" if until else ""


@words_for(nodes.Set)
def _set(t: Teller, target: Value, value: Value, until: Node | None) -> str:
    is_test = isinstance(value, nodes.Condition) and not kinds_in(t, value)
    words = f"yes if {told_test(t, value)}, and otherwise no" if is_test else t.say(value)
    counter = t.say(target)
    return f"set {counter} to {_their(counter, words)}{_lasting(t, until)}"


@words_for(nodes.Add, nodes.Subtract)
def _adjust(t: Teller, node: Node, amount: Value, target: Value, until: Node | None) -> str:
    verb, joint = ("add", "to") if isinstance(node, nodes.Add) else ("subtract", "from")
    return f"{verb} {t.say(amount)} {joint} {t.say(target)}{_lasting(t, until)}"


@words_for(nodes.Eliminate)
def _eliminate(t: Teller, who: Value) -> str:
    return f"{t.say(who)} {'are' if t.is_plural(who) else 'is'} out"


@words_for(nodes.BringBack)
def _bring_back(t: Teller, who: Value) -> str:
    return f"{t.say(who)} {'are' if t.is_plural(who) else 'is'} back in"


@words_for(nodes.Skip)
def _skip(t: Teller, who: Value) -> str:
    return f"{t.say(who)} {'miss' if t.is_plural(who) else 'misses'} the next turn"


@words_for(nodes.ExtraTurn)
def _extra_turn(t: Teller, who: Value) -> str:
    return f"{t.say(who)} {'get' if t.is_plural(who) else 'gets'} an extra turn after this one"


# ---- The top of an action


def answered(t: Teller, name: Name) -> str:
    """An action, or a kind of card, that something is done in answer to."""
    noun = "card" if t.names.is_kind_of_card(name) else t.names.kind(name) or "action"
    return f"any {name.text} {noun}"


@words_for(nodes.ReactsTo)
def _reacts_to(t: Teller, menu: nodes.Menu, test: Value | None) -> str:
    what = listing([answered(t, item.name) for item in menu], "or")
    return f"use this in answer to {what}" + (f", if {told_test(t, test)}" if test else "")


@words_for(nodes.OnlyIf)
def _only_if(t: Teller, test: Value) -> str:
    return f"this is allowed only if {told_test(t, test)}"


@words_for(nodes.Costs)
def _costs(t: Teller, amount: Value, counter: Value | None, test: Value | None) -> str:
    words = f"the number of actions that this takes is {t.say(amount)}"
    if (count := t.number(amount)) is not None:
        words = f"this takes {count or 'none'} of your actions"
    if counter:
        words = f"pay {t.say(amount)} from {t.say(counter)} (there must be enough)"
    elif test:
        words += " instead"
    return f"if {told_test(t, test)}, {words}" if test else words


@words_for(nodes.CountsAs)
def _counts_as(t: Teller, groups: tuple[Name, ...]) -> str:
    return f"this counts as {listing([group.text for group in groups])}"


@words_for(nodes.Detail)
def _detail(t: Teller, name: Name, value: Value) -> str:
    noun = spaced(name.text)
    if t.names.type(value) is Type.TRUTH:
        return f"\u201c{noun}\u201d applies here if {told_test(t, value)}"
    return f"here, the {noun} {'are' if looks_plural(noun) else 'is'} {t.cards(value)}"
