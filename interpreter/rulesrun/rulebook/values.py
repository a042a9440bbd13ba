"""Values in a player's words."""

from __future__ import annotations

from rulesrun.ir.types import Type
from rulesrun.rulebook.conditions import clause, this_item, told_test
from rulesrun.rulebook.names import looks_plural
from rulesrun.rulebook.teller import Teller, words_for
from rulesrun.syntax import nodes
from rulesrun.syntax.tree import Flag, Keywords, Name, Node, Number, Value
from rulesrun.syntax.words import article
from rulesrun.wording.plain import TO_A_PLAYER, spaced
from rulesrun.wording.words import listing

_BUILT_IN = {
    "players": "the players",
    "everyone": "all the players",
    "this": "this card",
    "turn-number": "the number of the turn",
    "box": "the box",
}
_COUNT = "the number of "
_NOUNS = {Type.PLAYER: "player", Type.CARD: "card", Type.NUMBER: "number", Type.CARDS: "cards"}
_PRONOUNS = {
    nodes.Me: "you",
    nodes.OtherPlayers: "the other players",
    nodes.OtherPlayer: "the other player",
    nodes.PlayerOpposite: "the player opposite you",
    nodes.CurrentPlayer: "the current player",
}


def noun_for(t: Teller, name: Name) -> str:
    """A value that the rules call `p` is a player to the reader."""
    found = _NOUNS.get(t.names.type(name) or Type.NAME)
    return found if found and len(name.text) < 3 and name.text.isascii() else spaced(name.text)


@words_for(Name)
def _name(t: Teller, node: Name, text: str) -> str:
    thing, noun = t.names.thing(node), t.names.noun(node)
    t.mention(node)
    if t.names.kind(node) == "option" and not isinstance(thing.shown, bool):
        return str(thing.shown)
    if t.names.is_symbol(node):
        return text
    if t.names.type(node) is Type.TRUTH and t.names.kind(node) == "definition":
        return told_test(t, node)
    for depth, item in enumerate(reversed(t.items)):
        if t.names.belongs_to(node, item):
            owner = "their" if item is Type.PLAYER else "its"
            return f"{owner} {'own ' * bool(depth)}{noun}"
    if t.names.kind(node) == "value" and (called := noun_for(t, node)) in _NOUNS.values():
        return f"{'those' if called == 'cards' else 'that'} {called}"
    if node.key == "players" and t.has_elimination and not thing:
        return "the players still in"
    if node.key in ("left", "right") and not thing:
        return f"the {node.key}"
    if node.key in _BUILT_IN and not getattr(thing, "span", None):
        return _BUILT_IN[node.key]
    if thing is None and not t.names.is_detail(node):
        return f"player {node.key[1:]}" if node.key[1:].isdigit() else noun
    return f"your {noun}" if t.names.is_personal(node) else f"the {noun}"


@words_for(*_PRONOUNS)
def _pronoun(t: Teller, node: Node) -> str:
    return _PRONOUNS[type(node)]  # type: ignore[index]


@words_for(nodes.It)
def _it(t: Teller) -> str:
    return this_item(t) if t.items else "it"


@words_for(nodes.Quantified)
def _quantified(t: Teller, quantifier: Keywords[str], other: Flag) -> str:
    return f"{quantifier.words} {'other ' * bool(other)}player"


def whose(t: Teller, owner: Value) -> str:
    if isinstance(owner, nodes.Me):
        return "your"
    if isinstance(owner, nodes.It):
        return "their" if t.items[-1:] == [Type.PLAYER] else "its"
    if isinstance(owner, Name) and owner.key == "everyone":
        return "everyone's"
    words = t.say(owner)
    return words + ("'" if words.endswith("s") and t.is_plural(owner) else "'s")


@words_for(nodes.Property)
def _property(t: Teller, name: Name, owner: Value) -> str:
    t.mention(name)
    if not getattr(t.names.thing(name), "span", None) and (words := _built_in(t, name.key, owner)):
        return words
    noun = t.names.noun(name)
    is_short = isinstance(owner, Name | nodes.Pronoun | nodes.Quantified)
    is_named_pile = t.names.kind(owner) == "value" and t.names.is_zone(owner)
    if is_short and (is_named_pile or t.names.type(owner) not in (Type.ZONE, Type.CARDS)):
        return f"{whose(t, owner)} {noun}"
    return f"the {noun} of {t.cards(owner)}"


def _built_in(t: Teller, key: str, owner: Value) -> str:
    is_zone, is_it = t.names.is_zone(owner), isinstance(owner, nodes.It)
    match key:
        case "count" if isinstance(owner, nodes.Every) and owner.source:
            return f"{_COUNT}different {spaced(owner.name.text)}s among {t.cards(owner.source)}"
        case "count":
            return _COUNT + _counted(t, owner)
        case "bottom":
            return f"the bottom of {t.say(owner)}"
        case "top" if t.names.type(owner) is Type.ZONES:
            return f"the top cards of {t.say(owner)}"
        case "top":
            return f"the top card of {t.say(owner)}"
        case "first":
            return f"the {'bottom card' if is_zone else 'first'} of {t.say(owner)}"
        case "left" | "right" if isinstance(owner, nodes.Property):
            return f"the player to the {key} of {t.say(owner)}"
        case "left" | "right":
            return f"the player on {whose(t, owner)} {key}"
        case "next":
            return f"the next player after {t.say(owner)}"
        case "owner":
            return f"the owner of {t.say(owner)}"
        case "player" if is_it:
            return "whoever played it"
        case "new-target" if is_it:
            return "the player that it was last redirected to"
        case "new-targets" if is_it:
            return "those that it has been redirected to"
        case "actions-left":
            return f"{whose(t, owner)} remaining actions"
    return ""


def _counted(t: Teller, items: Value) -> str:
    while isinstance(items, nodes.Group):
        items = items.inner
    found = t.names.type(items)
    words = t.say(items) if found is Type.ZONES else t.cards(items)
    if found is Type.CARDS and isinstance(items, Name | nodes.Property) and not t.is_plural(items):
        return f"cards in {words}"
    return words.removeprefix("the ")


@words_for(nodes.Group)
def _group(t: Teller, inner: Value) -> str:
    if t.names.type(inner) is Type.TRUTH and not kinds_in(t, inner):
        return f"({told_test(t, inner)})"
    is_loose = isinstance(inner, nodes.Arithmetic | nodes.Conditional | nodes.Selection)
    return f"({t.cards(inner)})" if is_loose else t.say(inner)


@words_for(nodes.Listing)
def _listing(t: Teller, items: tuple[Value, ...]) -> str:
    return listing([t.say(item) for item in items])


@words_for(nodes.Range)
def _range(t: Teller, low: Value, high: Value) -> str:
    return f"{_bracketed(t, low)} to {_bracketed(t, high)}"


def _bracketed(t: Teller, value: Value) -> str:
    is_sum = isinstance(value, nodes.Arithmetic) and t.number(value) is None
    return f"({t.say(value)})" if is_sum else t.say(value)


@words_for(nodes.Minus)
def _minus(t: Teller, number: Value) -> str:
    return f"{'-' if isinstance(number, Number) else 'minus '}{t.say(number)}"


@words_for(nodes.Arithmetic)
def _arithmetic(t: Teller, left: Value, sign: str, right: Value) -> str:
    if sign == "+" and t.names.type(left) not in (Type.NUMBER, Type.COMBO):
        return f"{t.cards(left)} together with {t.cards(right)}"
    if sign == "mod":
        return f"what is left over when {t.say(left)} is divided by {t.say(right)}"
    # Words have no precedence, so a product within a sum gets brackets.
    first, second = (
        _bracketed(t, side)
        if sign in "+-" and getattr(side, "sign", "+") not in "+-"
        else t.say(side)
        for side in (left, right)
    )
    # Or the rest would seem to belong to the last noun of `the total value of ...`.
    first += "," * isinstance(left, nodes.Reduce | nodes.Best)
    return f"{first} {TO_A_PLAYER[sign]} {second}" + " (rounded down)" * (sign == "/")


@words_for(nodes.Conditional)
def _conditional(t: Teller, then: Value, test: Value, otherwise: Value | None) -> str:
    empty = "0" if t.names.type(then) is Type.NUMBER else "none"
    if t.names.item_type(then) is Type.PLAYER:
        empty = "nobody"
    rest = t.cards(otherwise) if otherwise else empty
    return f"{t.cards(then)} if {told_test(t, test)}, and otherwise {rest}"


def kinds_in(t: Teller, node: Node) -> list[str]:
    """The names in `(Hearts or Queen)`."""
    if isinstance(node, nodes.Group):
        return kinds_in(t, node.inner)
    if isinstance(node, nodes.Or):
        left, right = kinds_in(t, node.left), kinds_in(t, node.right)
        return left + right if left and right else []
    return [t.say(node)] * t.names.is_symbol(node)


@words_for(nodes.Within)
def _within(t: Teller, thing: Value, source: Value) -> str:
    place = f"{'in' if t.names.is_zone(source) else 'among'} {t.say(source)}"
    if isinstance(thing, Name) and t.names.kind(thing) == "combo table":
        return f"the {thing.text} {place}"
    if isinstance(thing, Name) and thing.key in ("card", "cards") and not t.names.thing(thing):
        return f"the cards {place}"
    if isinstance(thing, nodes.Selection) and getattr(thing.items, "key", "") == "cards":
        return f"the cards {place} {condition_on(t, thing)}"
    if kinds := kinds_in(t, thing):
        return f"the {listing(kinds)} cards {place}"
    return f"the cards {place} that match {t.say(thing)}"


def measure(t: Teller, extreme: str, key: Value) -> str:
    """`the highest value`, `the most cards in their hand`."""
    if isinstance(key, Name):
        t.mention(key)
        return f"the {extreme} {t.names.noun(key)}"
    words = t.say(key)
    if words.startswith(_COUNT) and extreme != "total":
        return f"the {'most' if extreme == 'highest' else 'fewest'} {words.removeprefix(_COUNT)}"
    return f"the {extreme} {words.removeprefix('the ').removeprefix('your ')}"


@words_for(nodes.Reduce)
def _reduce(t: Teller, reducer: Keywords[str], key: Value | None, source: Value) -> str:
    if key is None:
        return f"the {reducer.words} of {t.cards(source)}"
    with t.among(source):
        words = measure(t, reducer.words, key)
    return f"{words} {'of' if reducer.words == 'total' else 'among'} {t.cards(source)}"


@words_for(nodes.Top)
def _top(t: Teller, count: Value, source: Value) -> str:
    if t.number(count) is None:
        return f"as many cards as {t.say(count)} from the top of {t.say(source)}"
    return f"the top {t.say(count)} cards of {t.say(source)}"


@words_for(nodes.Position)
def _position(t: Teller, place: Value, source: Value) -> str:
    if t.number(place) is None:
        return f"the position given by {t.say(place)}, counting from the top of {t.say(source)}"
    return f"position {t.say(place)} from the top of {t.say(source)}"


@words_for(nodes.Member)
def _member(t: Teller, row: Value, key: Value) -> str:
    if t.names.type(key) is not Type.NUMBER:
        return f"{t.say(row)} for {t.say(key)}"
    if t.number(key) is None:
        return f"{t.say(row)} whose number is {t.say(key)}"
    return f"{t.say(row).removeprefix('the ')} {t.say(key)}"


@words_for(nodes.Above)
def _above(t: Teller, noun: Name, card: Value) -> str:
    return f"any {spaced(noun.text)} that lie on {t.say(card)}"


@words_for(nodes.Best)
def _best(t: Teller, table: Name, source: Value) -> str:
    return f"the best that {t.cards(source)} can make from the {table.text} combos"


@words_for(nodes.Every)
def _every(t: Teller, name: Name, source: Value | None) -> str:
    return f"every {spaced(name.text)}" + (f" in {t.say(source)}" if source else "")


@words_for(nodes.Random)
def _random(t: Teller, noun: Name, source: Value | None) -> str:
    return f"a random {spaced(noun.text)}" + (f" from {t.say(source)}" if source else "")


def condition_on(t: Teller, selection: Node, is_plural: bool = True) -> str:
    """The words of a selection that follow its list, or "" for one that has no wording here."""
    with t.among(getattr(selection, "items", None)):
        match selection:
            case nodes.Where() | nodes.Whose():
                return clause(t, selection.test, is_plural)
            case nodes.WithExtreme():
                return f"with {measure(t, selection.extreme.words, selection.key)}"
    return (
        f"other than {t.cards(selection.left_out)}" if isinstance(selection, nodes.Except) else ""
    )


@words_for(nodes.Where, nodes.Whose)
def _where(t: Teller, node: Node, items: Value, test: Value) -> str:
    if isinstance(items, Name) and items.key == "player" and not t.names.thing(items):
        return f"the player {condition_on(t, node, is_plural=False)}"
    lead = "those of " * isinstance(items, nodes.Listing)
    return f"{lead}{_items(t, items)} {condition_on(t, node)}"


def _items(t: Teller, items: Value) -> str:
    """A row's items are its piles."""
    return t.say(items) if t.names.type(items) is Type.ZONES else t.cards(items)


@words_for(nodes.WithExtreme)
def _with_extreme(t: Teller, node: Node, items: Value, extreme: object, key: Value) -> str:
    return f"{_items(t, items)} {condition_on(t, node)}"


@words_for(nodes.Except)
def _except(t: Teller, node: Node, items: Value, left_out: Value) -> str:
    return f"{_items(t, items)} {condition_on(t, node)}"


@words_for(nodes.Preferring)
def _preferring(t: Teller, items: Value, test: Value) -> str:
    whole = _items(t, items)
    with t.among(items):
        return f"{whole}, keeping if possible to those {clause(t, test)}"


def one(t: Teller, name: Name) -> str:
    noun = noun_for(t, name)
    return f"some {noun}" if looks_plural(noun) else f"{article(noun)} {noun}"
