"""Checks values: arithmetic, lists, selections and combos."""

from __future__ import annotations

import operator
from collections.abc import Callable

from attrs import evolve

from rulesrun.check.coercion import as_list, common_type, convert, empty_value, fit, misfit
from rulesrun.check.conditions import CONDITIONS, Conditions
from rulesrun.check.context import Context, Scope
from rulesrun.check.lookup import Lookup, column_of
from rulesrun.ir.declaring import Expr
from rulesrun.ir.lists import (
    Among,
    Filter,
    Fixed,
    Highest,
    ListOf,
    Lowest,
    Map,
    Position,
    Prefer,
    Random,
    Range,
    ThosePresent,
    Top,
    TopFew,
    Total,
    Union,
    WithHighest,
    WithLowest,
    Without,
)
from rulesrun.ir.things import Column, Combos
from rulesrun.ir.types import ABSENT, ITEM_OF, LIST_OF, Type, Variable
from rulesrun.ir.values import (
    Add,
    Best,
    CardName,
    ComboRank,
    Constant,
    CurrentPlayer,
    Divide,
    Either,
    EveryCard,
    Matches,
    Multiply,
    NoCombo,
    Not,
    OtherPlayers,
    Players,
    Read,
    Remainder,
    Subtract,
)
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Name, Node, Number, Operation, Phrase, Property, Quantified

_ARITHMETIC: dict[str, Callable[[Expr, Expr], Expr]] = {
    "+": Add,
    "-": Subtract,
    "*": Multiply,
    "/": Divide,
    "mod": Remainder,
}
_REDUCERS: dict[str, Callable[[Variable, Expr, Expr], Expr]] = {
    "total": Total,
    "highest": Highest,
    "lowest": Lowest,
}
_FOLDED = {"+": operator.add, "-": operator.sub, "*": operator.mul}


class Expressions:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.lookup = Lookup(context, self.value)
        self.conditions = Conditions(context, self.lookup, self.value)

    def value(self, node: Node, scope: Scope) -> Expr:
        if scope.depth > limits.EXPRESSION_DEPTH:
            message = f"This is built up more than {limits.EXPRESSION_DEPTH} levels deep."
            raise mistake(message, node.span, "Give parts of it names with `define`.")
        scope = evolve(scope, depth=scope.depth + 1)
        match node:
            case Number():
                return Constant(node.value)
            case Name():
                return self.lookup.bare(node, scope)
            case Property(owner=Phrase(words="it")) if self.lookup.is_of_the_action(
                node.name, scope
            ):
                return self.value(node, evolve(scope, subjects=()))
            case Property():
                return self.lookup.property(
                    node.name, self.value(node.owner, scope), node.owner, scope
                )
            case Quantified():
                return self._quantified(node, scope)
            case Phrase():
                return self._phrase(node, scope)
            case Operation() if node.operator in CONDITIONS:
                return self.conditions.check(node, scope)
        assert isinstance(node, Operation)
        checked: Expr = getattr(self, f"_{node.operator}")(node, scope, *node.operands)
        return checked

    def typed(self, node: Node, wanted: Type, scope: Scope, who: str) -> Expr:
        if wanted is Type.TRUTH:
            return self.conditions.check(node, scope, who)
        return fit(self.value(node, scope), wanted, node, who)

    def items(self, node: Node, scope: Scope, who: str) -> tuple[Expr, Variable]:
        """A list, and a variable for going through it."""
        items = as_list(self.value(node, scope), node, who)
        return items, Variable("", ITEM_OF[items.type])

    def other_players(self, node: Node, scope: Scope) -> Expr:
        return OtherPlayers(scope.player(node.span, "`other`"))

    def _phrase(self, node: Phrase, scope: Scope) -> Expr:
        match node.words:
            case "me":
                return scope.player(node.span, f"`{node.span.text}`")
            case "other_players":
                return self.other_players(node, scope)
            case "current_player":
                return CurrentPlayer()
            case "previous":
                message = "There is no earlier value for `as before` to stand for."
                raise mistake(
                    message, node.span, "It belongs in `change define` or `change score`."
                )
        if scope.subjects and scope.it and scope.it.type is scope.subjects[-1].type:
            hint = (
                "Above this, name the rule's card: let found = it. An item's columns need no `its`."
            )
            raise mistake("`it` could be the rule's card, or the one looked at.", node.span, hint)
        if it := scope.subjects[-1] if scope.subjects else scope.it:
            return it
        hint = "`it` is the item inside `where`, or what a `when` or a reaction is about."
        raise mistake("There is nothing for `it` to mean here.", node.span, hint)

    def _quantified(self, node: Quantified, scope: Scope) -> Expr:
        lifted = scope.lifted
        if lifted is None:
            hint = "For the whole group write `players`; for all their cards, `everyone's hand`."
            raise mistake(f"`{node.span.text}` can't be used here.", node.span, hint)
        is_for_others = isinstance(lifted.players, OtherPlayers)
        if lifted.variable is None:
            everyone = Players()
            lifted.players = self.other_players(node, scope) if node.others_only else everyone
            lifted.variable, lifted.quantifier = Variable("", Type.PLAYER), node.quantifier
        elif (lifted.quantifier, node.quantifier) != (
            "each",
            "each",
        ) or is_for_others != node.others_only:
            message = f"`{node.span.text}` can't be mixed with the other players named here."
            raise mistake(message, node.span, "Use `players where ...` for one of them.")
        return Read(lifted.variable)

    def _group(self, node: Node, scope: Scope, inner: Node) -> Expr:
        return self.value(inner, scope)

    def _list(self, node: Node, scope: Scope, *parts: Node) -> Expr:
        first = self.value(parts[0], scope)
        type = Type.NUMBER if first.type is Type.COMBO else first.type
        if type not in LIST_OF:
            raise misfit(first, "numbers, names, players or single cards", parts[0], "a list")
        rest = [self.typed(part, type, scope, "this list") for part in parts[1:]]
        items = ListOf((fit(first, type, node, "this list"), *rest), LIST_OF[type])
        return items if type is Type.NUMBER else ThosePresent(items)

    def _range(self, node: Node, scope: Scope, low: Node, high: Node) -> Expr:
        ends = [self.typed(end, Type.NUMBER, scope, "a range with `to`") for end in (low, high)]
        if isinstance(low, Number) and isinstance(high, Number) and low.value > high.value:
            hint = "Write the smaller number first. To count down, list them: (3, 2, 1)."
            raise mistake("This range is empty.", node.span, hint)
        return Range(*ends)

    def _minus(self, node: Node, scope: Scope, operand: Node) -> Expr:
        number = self.typed(operand, Type.NUMBER, scope, "`-`")
        if isinstance(number, Constant):
            return Constant(-number.value)
        return Subtract(Constant(0), number)

    def _binary(self, node: Node, scope: Scope, sign: str, left: Node, right: Node) -> Expr:
        first, who = self.value(left, scope), f"`{sign}`"
        if sign == "except":
            items = as_list(first, left, who)
            if (
                isinstance(right, Name)
                and (name := self.lookup.pattern(right, scope)).type is Type.NAME
            ):
                item = Variable("", ITEM_OF[items.type])
                is_match = self.conditions.matches(Read(item), name, right)
                return Filter(item, items, Not(is_match))
            return Without(items, self.typed(right, items.type, scope, who))
        second = self.value(right, scope)
        if sign == "+" and not convert(first, Type.NUMBER) and not convert(second, Type.NUMBER):
            items = as_list(convert(first, Type.NAMES) or first, left, who)
            return Union(items, fit(second, items.type, right, who))
        if (
            first.type is Type.COMBO
            and convert(second, Type.CARDS)
            and second.type is not Type.COMBO
        ):
            hint = "Put brackets around all the cards: best NAME in (these + those)."
            raise mistake("This adds cards to a combo's worth.", node.span, hint)
        one, other = fit(first, Type.NUMBER, left, who), fit(second, Type.NUMBER, right, who)
        if sign in _FOLDED and isinstance(one, Constant) and isinstance(other, Constant):
            result = _FOLDED[sign](one.value, other.value)
            if abs(result) <= limits.NUMBER:
                return Constant(result)
        return _ARITHMETIC[sign](one, other)

    def _conditional(
        self, node: Node, scope: Scope, then: Node, condition: Node, otherwise: Node | None
    ) -> Expr:
        first = self.value(then, scope)
        test = self.conditions.check(condition, scope, "`if`")
        second = self.value(otherwise, scope) if otherwise else empty_value(first.type)
        if second is None:
            raise mistake("This `if` needs an `otherwise`.", node.span, "Add one at the end.")
        type = common_type(first, second)
        if type is None:
            raise misfit(
                second, first.type.value, otherwise or node, "this `otherwise`", first.type
            )
        return Either(fit(first, type, then, ""), test, fit(second, type, node, ""))

    def _select(self, node: Node, scope: Scope, selector: str, source: Node, test: Node) -> Expr:
        items, item = self.items(source, scope, f"`{selector}`")
        if selector in ("highest", "lowest"):
            return self.with_extreme(selector, items, item, test, scope)
        condition = self.conditions.check(test, scope.about(item), f"`{selector}`")
        return (Filter if selector == "where" else Prefer)(item, items, condition)

    def with_extreme(
        self, extreme: str, items: Expr, item: Variable, key: Node, scope: Scope
    ) -> Expr:
        value = self.value(key, scope.about(item))
        if value.type is Type.COMBO:
            value = ComboRank(value)
        else:
            value = fit(value, Type.NUMBER, key, f"`{extreme}`")
        return (WithHighest if extreme == "highest" else WithLowest)(item, items, value)

    def _within(self, node: Node, scope: Scope, thing: Node, source: Node) -> Expr:
        if isinstance(thing, Name) and isinstance(self.context.values.get(thing.key), Combos):
            return Matches(*self._table_and_cards(thing, source, scope))
        items, item = self.items(source, scope, "`in`")
        test = self.conditions.fits(item, thing, scope, is_counted=False)
        return Filter(item, items, test) if test else items

    def _best(self, node: Node, scope: Scope, table: Name, source: Node) -> Expr:
        return Best(*self._table_and_cards(table, source, scope))

    def _table_and_cards(self, table: Name, source: Node, scope: Scope) -> tuple[Combos, Expr]:
        combos = self.context.lookup(table, Combos, "combo table")
        return combos, self.typed(source, Type.CARDS, scope, f"`{table.text}`")

    def _reduce(
        self, node: Node, scope: Scope, reducer: Phrase, key: Node | None, source: Node
    ) -> Expr:
        who = f"`{reducer.words}`"
        items, item = self.items(source, scope, who)
        if key is None and not convert(Read(item), Type.NUMBER):
            hint = (
                f"Name a column, counter or definition: {reducer.words} NAME of {source.span.text}"
            )
            raise mistake(f"The {reducer.words} what?", reducer.span, hint)
        value = self.value(key, scope.about(item)) if key else Read(item)
        return _REDUCERS[reducer.words](item, items, fit(value, Type.NUMBER, key or node, who))

    def _top(self, node: Node, scope: Scope, count: Node, source: Node) -> Expr:
        items, _ = self.items(source, scope, "`top`")
        if isinstance(count, Name) and count.key == "card" and items.type is Type.CARDS:
            return Top(items, Constant(ABSENT, Type.CARD))
        return TopFew(items, self.typed(count, Type.NUMBER, scope, "`top`"))

    def _position(self, node: Node, scope: Scope, place: Node, source: Node) -> Expr:
        cards = self.typed(source, Type.CARDS, scope, "`position`")
        return Position(cards, self.typed(place, Type.NUMBER, scope, "`position`"))

    def _every(self, node: Node, scope: Scope, name: Name, source: Node | None) -> Expr:
        if name.key == "card" and source is None:
            scope.usage.zones.update(self.context.rules.zones)
            return EveryCard()
        card, faces = Variable("", Type.CARD), self.context.rules.faces
        value: Expr
        if name.key == "name":
            type, value = Type.NAME, CardName(Read(card))
            values = [self.context.symbols[face.key].id for face in faces if not face.is_removed]
        else:
            column = self.context.lookup(name, Column, "column")
            type, value = column.type, column_of(column, Read(card))
            cells = zip(column.values, faces, strict=False)
            values = [cell for cell, face in cells if cell is not None and not face.is_removed]
        if type is Type.TRUTH:
            raise mistake("`every` needs a column of names or numbers.", name.span, "Name one.")
        distinct = tuple(sorted(set(values)))
        if source is None:
            return Fixed(distinct, LIST_OF[type])
        cards = self.typed(source, Type.CARDS, scope, "`every`")
        return Among(Map(card, cards, value), distinct)

    def _random(self, node: Node, scope: Scope, noun: Name, source: Node | None) -> Expr:
        if not scope.allows_chance:
            raise mistake(
                "Chance can't be used here, as this is looked at again and again.",
                node.span,
                "Draw it once, in a step of the game: let x = a random ...",
            )
        if source is None and noun.key != "player":
            hint = f"Say from where: a random {noun.text} in my hand, or in (1 to 6)."
            raise mistake(f"A random {noun.text} from where?", node.span, hint)
        items = self.items(source, scope, "`random`")[0] if source else Players()
        item = Variable("", ITEM_OF[items.type])
        if item.type is Type.CARD and noun.key in self.context.symbols:
            is_match = self.conditions.fits(item, noun, scope, is_counted=True)
            items = Filter(item, items, is_match) if is_match else items
        nothing = empty_value(item.type) or NoCombo()
        return Random(items, nothing)
