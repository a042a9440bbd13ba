"""Checks values: arithmetic, lists, selections and combos."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import replace

from attrs import evolve

from rulesrun.check import rows, seating, teams
from rulesrun.check.cell_columns import ways_to_make
from rulesrun.check.coercion import as_list, common_type, convert, empty_value, fit, joined, misfit
from rulesrun.check.conditions import Conditions
from rulesrun.check.context import Context, Definition, Scope, already_reported
from rulesrun.check.dispatch import Checks
from rulesrun.check.lookup import Lookup
from rulesrun.check.misreadings import second_where
from rulesrun.check.phrases import use_definition
from rulesrun.ir.declaring import Expr
from rulesrun.ir.lists import (
    Among,
    Contains,
    Count,
    Filter,
    Fixed,
    Highest,
    ItemAt,
    ListOf,
    Lowest,
    Map,
    OnlyPlayer,
    Position,
    Prefer,
    Random,
    Range,
    ThosePresent,
    Top,
    TopFew,
    Total,
    WithHighest,
    WithLowest,
    Without,
)
from rulesrun.ir.rows import Above, TopsOf
from rulesrun.ir.steps import Routine
from rulesrun.ir.targets import IsPlayer
from rulesrun.ir.things import Column, Combos, Counter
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
    Evaluate,
    EveryCard,
    Matches,
    Multiply,
    NoCombo,
    Not,
    Or,
    OtherPlayers,
    Players,
    Read,
    Remainder,
    Some,
    Subtract,
)
from rulesrun.syntax import limits, nodes
from rulesrun.syntax.diagnostics import RulesError, mistake
from rulesrun.syntax.recognising import habit_around
from rulesrun.syntax.tree import Name, Node, Number, Value, wording_of
from rulesrun.syntax.words import fold

_ARITHMETIC: dict[nodes.Sign, Callable[[Expr, Expr], Expr]] = {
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
_checks: Checks[Expressions, [Scope], Expr] = Checks()


class Expressions:
    def __init__(self, context: Context, check_heading: Callable[[Routine], None]) -> None:
        self.context = context
        self.lookup = Lookup(context, self.value, check_heading)
        self.conditions = Conditions(context, self.lookup, self.value)

    def value(self, node: Value, scope: Scope) -> Expr:
        if scope.depth > limits.EXPRESSION_DEPTH:
            message = f"This is built up more than {limits.EXPRESSION_DEPTH} levels deep."
            raise mistake(message, node.span, "Give parts of it names with `define`.")
        value = _checks.of(node)(self, node, evolve(scope, depth=scope.depth + 1))
        self.context.rules.types[node] = value.type
        return value

    def typed(self, node: Value, wanted: Type, scope: Scope, who: str) -> Expr:
        if wanted is Type.TRUTH:
            return self.conditions.check(node, scope, who)
        return fit(self.value(node, scope), wanted, node, who)

    def items(self, node: Value, scope: Scope, who: str) -> tuple[Expr, Variable]:
        """A list, and a variable for going through it."""
        items = as_list(self.value(node, scope), node, who)
        return items, Variable("", ITEM_OF[items.type])

    def sort_named(self, noun: Name, item: Variable) -> Expr | None:
        """In `choose a Heart`, the noun also says which cards may be chosen."""
        symbol = self.context.symbol_for_noun(noun)
        if item.type not in (Type.CARD, Type.COMBO, Type.TARGET):
            return None
        if symbol is None or noun.key in ("card", "cards"):
            return None
        if not (symbol.kind == "combo" if item.type is Type.COMBO else symbol.faces):
            return None
        fits = self.conditions.matches(Read(item), Constant(symbol.id, Type.NAME), noun)
        return Or(IsPlayer(Read(item)), fits) if item.type is Type.TARGET else fits

    @_checks(nodes.OtherPlayers)
    def other_players(self, node: Node, scope: Scope) -> Expr:
        return OtherPlayers(scope.player(node.span, "`other`"))

    @_checks(nodes.OtherPlayer)
    @_checks(nodes.PlayerOpposite)
    def _across(self, node: nodes.Pronoun, scope: Scope) -> Expr:
        return seating.across(self.context.rules, node, scope)

    @_checks(Number)
    def _number(self, node: Number, scope: Scope) -> Expr:
        return Constant(node.value)

    @_checks(Name)
    def _name(self, node: Name, scope: Scope) -> Expr:
        return self.lookup.bare(node, scope)

    @_checks(nodes.Property)
    def _property(self, node: nodes.Property, scope: Scope) -> Expr:
        if selection := self._among_tops(node, node.owner, scope):
            return self.value(selection, scope)
        if isinstance(node.owner, nodes.It) and self.lookup.is_of_the_action(node.name, scope):
            return self.value(node, evolve(scope, subjects=()))
        thing = self.context.values.get(node.name.key)
        if isinstance(thing, Definition) and len(thing.declaration.parameters or ()) > 1:
            define = self.context.mention(node.name.span, thing).declaration
            return use_definition(self.context, define, node.owner, scope, self.value)
        return self.lookup.property(node.name, self.value(node.owner, scope), node.owner, scope)

    def _among_tops(self, top: nodes.Property, owner: Value, scope: Scope) -> Value | None:
        """`the top of the columns where ...` asks about the top cards, not the piles."""
        is_selection = isinstance(owner, nodes.Where | nodes.Preferring | nodes.WithExtreme)
        if not (is_selection and top.name.key == "top" and self.context.rules.rows):
            return None
        assert isinstance(owner, nodes.Selection)
        tops = self._among_tops(top, owner.items, scope)
        if not tops and self.value(owner.items, scope).type is Type.ZONES:
            tops = replace(top, owner=owner.items)
        return tops and replace(owner, items=tops)

    @_checks(nodes.Condition)
    def _condition(self, node: nodes.Condition, scope: Scope) -> Expr:
        return self.conditions.check(node, scope)

    @_checks(nodes.Me)
    def _me(self, node: nodes.Me, scope: Scope) -> Expr:
        return scope.player(node.span, f"`{node.span.text}`")

    @_checks(nodes.CurrentPlayer)
    def _current_player(self, node: nodes.CurrentPlayer, scope: Scope) -> Expr:
        return CurrentPlayer()

    @_checks(nodes.Previous)
    def _previous(self, node: nodes.Previous, scope: Scope) -> Expr:
        message = "There is no earlier value for `as before` to stand for."
        raise mistake(message, node.span, "It belongs in `change define` or `change score`.")

    @_checks(nodes.AsMany)
    def _as_many(self, node: nodes.AsMany, scope: Scope) -> Expr:
        lists = [one for one in scope.variables.values() if one is None or one.type in ITEM_OF]
        if len(lists) != 1:
            message = f"{'Several lists are' if lists else 'No list is'} named above this line."
            hint = "Say which to count, like: draw (count of the cards) cards"
            raise mistake(f"As many as what? {message}", node.span, hint)
        return Count(Read(lists[0] or already_reported()))

    @_checks(nodes.Others)
    def _others(self, node: nodes.Others, scope: Scope) -> Expr:
        hint = "Name the kind of card, or write `except this`."
        raise mistake("`other` has no place here.", node.span, hint)

    @_checks(nodes.It)
    def _it(self, node: nodes.It, scope: Scope) -> Expr:
        if scope.subjects and scope.it and scope.it.type is scope.subjects[-1].type:
            hint = (
                "Above this, name the rule's card: let found = it. An item's columns need no `its`."
            )
            raise mistake("`it` could be the rule's card, or the one looked at.", node.span, hint)
        if it := scope.subjects[-1] if scope.subjects else scope.it:
            return it
        hint = "`it` is the item inside `where`, or what a `when` or a reaction is about."
        raise mistake("There is nothing for `it` to mean here.", node.span, hint)

    @_checks(nodes.Quantified)
    def _quantified(self, node: nodes.Quantified, scope: Scope) -> Expr:
        lifted, quantifier = scope.lifted, node.quantifier.words
        if lifted is None:
            hint = "For the whole group write `players`; for all their cards, `everyone's hand`."
            raise mistake(f"`{node.span.text}` can't be used here.", node.span, hint)
        if lifted.is_choosing:
            if quantifier == "any":
                return self.other_players(node, scope) if node.other else Players()
            return self._quantified(node, evolve(scope, lifted=None))
        is_for_others = isinstance(lifted.players, OtherPlayers)
        if lifted.variable and lifted.variable.type is Type.ZONE:
            raise _mixed_with_piles(node)
        if lifted.variable is None:
            everyone = Players()
            lifted.players = self.other_players(node, scope) if node.other else everyone
            lifted.variable, lifted.quantifier = Variable("", Type.PLAYER), quantifier
        elif {lifted.quantifier, quantifier} != {"each"} or is_for_others != bool(node.other):
            message = f"`{node.span.text}` can't be mixed with the other players named here."
            raise mistake(message, node.span, "Use `players where ...` for one of them.")
        return Read(lifted.variable)

    @_checks(nodes.QuantifiedPile)
    def _quantified_pile(self, node: nodes.QuantifiedPile, scope: Scope) -> Expr:
        lifted, quantifier, named = scope.lifted, node.quantifier.words, node.piles
        if isinstance(named, Name) and named.key == "team" and not self.context.is_taken("team"):
            return teams.quantified(self.context.rules, node, scope)
        is_row = not isinstance(named, Name) or rows.row_named(self.context, named)
        piles = self.value(named, evolve(scope, lifted=None)) if is_row else None
        if piles is None or piles.type is not Type.ZONES:
            hint = f"`{quantifier}` goes before `player`, or a row of zones. Or write `for each`."
            message = f"I don't know what you mean by `{node.span.text}`."
            raise mistake(message, node.span, habit_around(node.span) or hint)
        if lifted is None or lifted.is_choosing:
            if lifted and quantifier == "any":
                return piles
            hint = "For all the piles, write `every` or the plural, like `the columns`."
            raise mistake(f"`{node.span.text}` can't be used here.", node.span, hint)
        if lifted.variable is None:
            lifted.variable, lifted.quantifier = Variable(wording_of(named), Type.ZONE), quantifier
            lifted.players = piles
        elif (lifted.variable.name, lifted.quantifier, quantifier) != (
            wording_of(named),
            "each",
            "each",
        ):
            raise _mixed_with_piles(node)
        return Read(lifted.variable)

    @_checks(nodes.Member)
    def _member(self, node: nodes.Member, scope: Scope) -> Expr:
        if not self.context.rules.rows:
            if fold(node.row.span.text) in self.context.unread_words:
                already_reported()
            is_known = self.context.is_taken(node.row.span.text)
            hint = "" if is_known else habit_around(node.span)
            hint = hint or "Take out its second part, or put a word such as `is` or `+` between."
            raise mistake(f"I can't read `{node.span.text}` as one thing.", node.span, hint)
        piles, key = self.value(node.row, scope), self.value(node.key, scope)
        return rows.one_pile(self.context, piles, node.row, key, node.key)

    @_checks(nodes.Above)
    def _above(self, node: nodes.Above, scope: Scope) -> Expr:
        if node.noun.key != "cards":
            hint = "Write `the cards above` a card. To compare numbers, write `is more than`."
            raise mistake("`above` is for the cards that lie on another.", node.span, hint)
        scope.usage.zones.update(self.context.rules.zones)
        return Above(self.typed(node.card, Type.CARD, scope, "`above`"))

    @_checks(nodes.Group)
    def _group(self, node: nodes.Group, scope: Scope) -> Expr:
        return self.value(node.inner, scope)

    @_checks(nodes.Listing)
    def _list(self, node: nodes.Listing, scope: Scope) -> Expr:
        first = self.value(node.items[0], scope)
        type = Type.NUMBER if first.type is Type.COMBO else first.type
        if type not in LIST_OF or (type is Type.ZONE and not self.context.rules.rows):
            raise misfit(first, "numbers, names, players or single cards", node.items[0], "a list")
        rest = [self.typed(part, type, scope, "this list") for part in node.items[1:]]
        items = ListOf((fit(first, type, node, "this list"), *rest), LIST_OF[type])
        return items if type is Type.NUMBER else ThosePresent(items)

    @_checks(nodes.Range)
    def _range(self, node: nodes.Range, scope: Scope) -> Expr:
        ends = [
            self.typed(end, Type.NUMBER, scope, "a range with `to`")
            for end in (node.low, node.high)
        ]
        if (
            isinstance(node.low, Number)
            and isinstance(node.high, Number)
            and node.low.value > node.high.value
        ):
            hint = "Write the smaller number first. To count down, list them: (3, 2, 1)."
            raise mistake("This range is empty.", node.span, hint)
        return Range(*ends)

    @_checks(nodes.Minus)
    def _minus(self, node: nodes.Minus, scope: Scope) -> Expr:
        number = self.typed(node.number, Type.NUMBER, scope, "`-`")
        if isinstance(number, Constant):
            return Constant(-number.value)
        return Subtract(Constant(0), number)

    @_checks(nodes.Except)
    def _except(self, node: nodes.Except, scope: Scope) -> Expr:
        (items, item), left_out = self.items(node.items, scope, "`except`"), node.left_out
        name = self.lookup.pattern(left_out, scope) if isinstance(left_out, Name) else None
        if name and name.type is Type.NAME:
            return Filter(item, items, Not(self.conditions.matches(Read(item), name, left_out)))
        others = self.value(left_out, scope)
        if others.type in (Type.TARGET, Type.TARGETS) and convert(items, Type.TARGETS):
            others = fit(others, Type.TARGETS, left_out, "")
            is_among = Contains(others, fit(Read(item), Type.TARGET, left_out, ""))
            return Filter(item, items, Not(is_among))
        return Without(items, fit(others, items.type, left_out, "`except`"))

    @_checks(nodes.Arithmetic)
    def _arithmetic(self, node: nodes.Arithmetic, scope: Scope) -> Expr:
        left, sign, right = node.left, node.sign, node.right
        first, who = self.value(left, scope), f"`{sign}`"
        second = self.value(right, scope)
        if sign == "+" and not convert(first, Type.NUMBER) and not convert(second, Type.NUMBER):
            return joined(first, second, left, right, who)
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

    @_checks(nodes.Conditional)
    def _conditional(self, node: nodes.Conditional, scope: Scope) -> Expr:
        first = self.value(node.then, scope)
        test = self.conditions.check(node.test, scope, "`if`")
        second = self.value(node.otherwise, scope) if node.otherwise else empty_value(first.type)
        if second is None:
            raise mistake("This `if` needs an `otherwise`.", node.span, "Add one at the end.")
        type = common_type(first, second)
        if type is None:
            raise misfit(
                second, first.type.value, node.otherwise or node, "this `otherwise`", first.type
            )
        return Either(fit(first, type, node.then, ""), test, fit(second, type, node, ""))

    def _selecting(
        self, node: nodes.Selection, scope: Scope, who: str
    ) -> tuple[Expr, Variable, Scope]:
        """As `items`, with a scope in which the item has the name that `each NAME in` gave it."""
        named = node.naming
        if named is None or named.quantifier.words != "each":
            return *self.items(node.items, scope, who), scope
        items, item = self.items(named.source if named is node.items else node.items, scope, who)
        item = self.context.variable(named.name, item.type)
        if named is node.items and (sort := self.sort_named(named.name, item)):
            items, item = Filter(item, items, sort), self.context.variable(named.name, item.type)
        return items, item, scope.binding(item)

    @_checks(nodes.NamedItems)
    def _named_items(self, node: nodes.NamedItems, scope: Scope) -> Expr:
        """It gets this far only with no selection after it."""
        words, source = f"{node.quantifier.words} {node.name.span.text}", node.source.span.text
        hint = (
            f"To test them, write `{source} has a card where ...` or `has no card where ...`. "
            f"To name the item of a selection, write `each {node.name.span.text} in {source} "
            "where ...`. To repeat a step, start it with `for each`."
        )
        raise mistake(f"I can't tell what `{words} in` is for here.", node.span, hint)

    @_checks(nodes.Where)
    def _where(self, node: nodes.Where, scope: Scope) -> Expr:
        items, item, scope = self._selecting(node, scope, "`where`")
        self.context.misreadings += second_where(node)
        return Filter(item, items, self.conditions.check(node.test, scope.about(item), "`where`"))

    @_checks(nodes.Whose)
    def _whose(self, node: nodes.Whose, scope: Scope) -> Expr:
        is_one = isinstance(node.items, Name) and node.items.key == "player"
        among = Name(node.items.span, "players") if is_one else node.items
        found = self._where(nodes.Where(node.span, among, node.test), scope)
        return OnlyPlayer(fit(found, Type.PLAYERS, node, "`whose`")) if is_one else found

    @_checks(nodes.Preferring)
    def _preferring(self, node: nodes.Preferring, scope: Scope) -> Expr:
        items, item, scope = self._selecting(node, scope, "`preferring`")
        test = self.conditions.check(node.test, scope.about(item), "`preferring`")
        return Prefer(item, items, test)

    @_checks(nodes.WithExtreme)
    def _with_extreme(self, node: nodes.WithExtreme, scope: Scope) -> Expr:
        items, item, scope = self._selecting(node, scope, f"`{node.extreme.words}`")
        return self.with_extreme(node.extreme.words, items, item, node.key, scope)

    def with_extreme(
        self, extreme: nodes.Extreme, items: Expr, item: Variable, key: Value, scope: Scope
    ) -> Expr:
        value = self.value(key, scope.about(item))
        if value.type is Type.COMBO:
            value = ComboRank(value)
        else:
            value = fit(value, Type.NUMBER, key, f"`{extreme}`")
        return (WithHighest if extreme == "highest" else WithLowest)(item, items, value)

    @_checks(nodes.Within)
    def _within(self, node: nodes.Within, scope: Scope) -> Expr:
        if isinstance(node.thing, Name) and isinstance(
            self.context.values.get(node.thing.key), Combos
        ):
            return Matches(*self._table_and_cards(node.thing, node.source, scope))
        if recipe := self.conditions.recipe_in(node.thing, scope):
            return ways_to_make(*recipe, self.typed(node.source, Type.CARDS, scope, "`in`"))
        items, item = self.items(node.source, scope, "`in`")
        if item.type is Type.ZONE:
            items, item = fit(items, Type.CARDS, node, ""), Variable("", Type.CARD)
        test = self.conditions.fits(item, node.thing, scope, is_counted=False)
        return Filter(item, items, test) if test else items

    @_checks(nodes.Best)
    def _best(self, node: nodes.Best, scope: Scope) -> Expr:
        return Best(*self._table_and_cards(node.table, node.source, scope))

    def _table_and_cards(self, table: Name, source: Value, scope: Scope) -> tuple[Combos, Expr]:
        combos = self.context.lookup(table, Combos, "combo table")
        return combos, self.typed(source, Type.CARDS, scope, f"`{table.text}`")

    @_checks(nodes.Reduce)
    def _reduce(self, node: nodes.Reduce, scope: Scope) -> Expr:
        word, source = node.reducer.words, node.source
        who = f"`{word}`"
        items, item = self.items(source, scope, who)
        key = self.context.values.get(node.key.key) if isinstance(node.key, Name) else None
        if item.type is Type.ZONE and isinstance(key, Column | Counter):
            items, item = fit(items, Type.CARDS, node, ""), Variable("", Type.CARD)
        if node.key is None and not convert(Read(item), Type.NUMBER):
            hint = f"Name a column, counter or definition: {word} NAME of {source.span.text}"
            raise mistake(f"The {word} what?", node.reducer.span, hint)
        value = self.value(node.key, scope.about(item)) if node.key else Read(item)
        return _REDUCERS[word](item, items, fit(value, Type.NUMBER, node.key or node, who))

    @_checks(nodes.Top)
    def _top(self, node: nodes.Top, scope: Scope) -> Expr:
        items, _ = self.items(node.source, scope, "`top`")
        if items.type is Type.ZONES:
            if isinstance(node.count, Name) and node.count.key in ("card", "cards"):
                return TopsOf(items)
            raise misfit(items, "one pile", node.source, "`top`", Type.ZONE)
        if isinstance(node.count, Name) and node.count.key == "card" and items.type is Type.CARDS:
            return Top(items, Constant(ABSENT, Type.CARD))
        return TopFew(items, self.typed(node.count, Type.NUMBER, scope, "`top`"))

    @_checks(nodes.Position)
    def _position(self, node: nodes.Position, scope: Scope) -> Expr:
        pile = self.value(node.source, scope)
        if pile.type is Type.ZONES:
            raise misfit(pile, "one pile", node.source, "`position`", Type.ZONE)
        if pile.type in (Type.NUMBERS, Type.NAMES):
            place = self.typed(node.place, Type.NUMBER, scope, "`position`")
            return ItemAt(pile, place, empty_value(ITEM_OF[pile.type]) or Constant(0))
        cards = fit(pile, Type.CARDS, node.source, "`position`")
        return Position(cards, self.typed(node.place, Type.NUMBER, scope, "`position`"))

    @_checks(nodes.Every)
    def _every(self, node: nodes.Every, scope: Scope) -> Expr:
        if node.name.key == "card" and node.source is None:
            scope.usage.zones.update(self.context.rules.zones)
            return EveryCard()
        if node.source is None and (row := rows.row_named(self.context, node.name)):
            return rows.all_piles(self.context, row, node.name, None, scope)
        card, faces = Variable("", Type.CARD), self.context.rules.faces
        value: Expr
        if node.name.key == "name":
            type, value = Type.NAME, CardName(Read(card))
            values = [self.context.symbols[face.key].id for face in faces if not face.is_removed]
        else:
            column = self.context.lookup(node.name, Column, "column")
            type, value = column.type, self.lookup.cell(column, Read(card), node.name, scope)
            cells = zip(column.values, faces, strict=False)
            values = [cell for cell, face in cells if cell is not None and not face.is_removed]
        if value.type not in (Type.NAME, Type.NUMBER):
            raise mistake(
                "`every` needs a column of names or numbers.", node.name.span, "Name one."
            )
        distinct = tuple(sorted(set(values)))
        if node.source is None:
            return Fixed(distinct, LIST_OF[type])
        cards = self.typed(node.source, Type.CARDS, scope, "`every`")
        if isinstance(value, Evaluate):
            hint = f"Ask about the cards: {node.source.span.text} has a card where ..."
            message = f"`every` lists printed values, but `{node.name.text}` changes in play."
            raise mistake(message, node.span, hint)
        return Among(Map(card, cards, value), distinct)

    @_checks(nodes.Random)
    def _random(self, node: nodes.Random, scope: Scope) -> Expr:
        if not scope.allows_chance:
            raise mistake(
                "Chance can't be used here, as this is looked at again and again.",
                node.span,
                "Draw it once, in a step of the game: let x = a random ...",
            )
        if node.source is None and node.noun.key != "player":
            hint = f"Say from where: a random {node.noun.text} in my hand, or in (1 to 6)."
            raise mistake(f"A random {node.noun.text} from where?", node.span, hint)
        items = self.items(node.source, scope, "`random`")[0] if node.source else Players()
        items = rows.as_called(self.context, items, node.noun)
        item = Variable("", ITEM_OF[items.type])
        if item.type is Type.ZONE:
            return Some(Random(items, Constant(ABSENT, Type.ZONE)))
        if item.type is Type.CARD and node.noun.key in self.context.symbols:
            is_match = self.conditions.fits(item, node.noun, scope, is_counted=True)
            items = Filter(item, items, is_match) if is_match else items
        nothing = empty_value(item.type) or NoCombo()
        return Random(items, nothing)


_checks.must_cover(Value)


def _mixed_with_piles(node: Node) -> RulesError:
    message = f"`{node.span.text}` can't be mixed with the other `each` or `any` here."
    return mistake(message, node.span, "Use `for each` for one of them.")
