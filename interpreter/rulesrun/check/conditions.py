"""Checks whatever is answered with yes or no."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from attrs import define, evolve

from rulesrun.check.cell_columns import ways_to_make
from rulesrun.check.coercion import as_list, as_one_value, common_type, fit, misfit, present
from rulesrun.check.column_conditions import (
    as_yes_or_no,
    check_own_column,
    compare_cell,
    is_cell_of_names,
    is_own_cell,
)
from rulesrun.check.context import Context, Lifted, Scope
from rulesrun.check.dispatch import Checks
from rulesrun.check.glimpses import column_of_cards, which_cards
from rulesrun.check.lookup import Lookup
from rulesrun.check.misreadings import compared_with_itself
from rulesrun.check.rows import is_a_place
from rulesrun.check.targets import sort_asked_about
from rulesrun.check.teams import are_a_team
from rulesrun.check.totals import can_total
from rulesrun.ir.declaring import Expr
from rulesrun.ir.glimpses import KnowsPart
from rulesrun.ir.lists import AnyOf, Contains, Count, Filter, IsAny, Loop, SameItems
from rulesrun.ir.reading import uses_chance, variables_in
from rulesrun.ir.rows import Lies, PilesOf
from rulesrun.ir.targets import CardIfAny, IsCard, IsPlayer
from rulesrun.ir.things import Column, Combos
from rulesrun.ir.types import ABSENT, ITEM_OF, Type, Variable
from rulesrun.ir.values import (
    And,
    AnswersTo,
    AtLeast,
    AtMost,
    Between,
    ByFace,
    Can,
    ComboName,
    ComboRank,
    Constant,
    Equal,
    IsOneOf,
    Knows,
    LessThan,
    Let,
    Makes,
    Matches,
    MoreThan,
    Not,
    Or,
    Players,
    Read,
)
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Name, Value, wording_of
from rulesrun.syntax.words import fold

_checks: Checks[Conditions, [Scope], Expr] = Checks()
_BOUNDS: dict[nodes.Bound, Callable[[Expr, Expr], Expr]] = {
    "at least": AtLeast,
    "at most": AtMost,
    "more than": MoreThan,
    "less than": LessThan,
}
_ANYTHING = ("card", "cards", "player", "players")
_SORTS: dict[str, Callable[[Expr], Expr]] = {"card": IsCard, "player": IsPlayer}


def _unless(is_negated: object, condition: Expr) -> Expr:
    return Not(condition) if is_negated else condition


@define
class Conditions:
    context: Context
    lookup: Lookup
    value: Callable[[Value, Scope], Expr]

    def check(self, node: Value, scope: Scope, who: str = "this") -> Expr:
        lifted = Lifted()
        scope = evolve(scope, lifted=lifted, depth=scope.depth + 1)
        if isinstance(node, nodes.Condition):
            condition = _checks.of(node)(self, node, scope)
            self.context.misreadings += compared_with_itself(node, scope, self.lookup.holds)
        else:
            condition = self._plain(node, scope, who)
        if lifted.variable is None:
            return condition
        assert lifted.players
        test = _unless(lifted.quantifier == "each", condition)
        return _unless(lifted.quantifier != "any", AnyOf(lifted.variable, lifted.players, test))

    def fits(self, item: Variable, thing: Value, scope: Scope, is_counted: bool) -> Expr | None:
        """Whether `item` is the sort of thing named. None when anything is: `3 cards`."""
        if isinstance(thing, Name):
            if thing.key in _ANYTHING and (is_counted or thing.key not in scope.variables):
                is_of = _SORTS[thing.key.removesuffix("s")]
                return is_of(Read(item)) if item.type is Type.TARGET else None
            return self.matches(Read(item), self.lookup.pattern(thing, scope), thing)
        is_bracketed = isinstance(thing, nodes.Operation)
        value = self.value(thing, scope.about(item) if is_bracketed else scope)
        if value.type is Type.NUMBER and is_own_cell(Read(item), value):
            value = as_yes_or_no(self.context, value) or value
        return value if value.type is Type.TRUTH else self.matches(Read(item), value, thing)

    def recipe_in(self, node: Value, scope: Scope) -> tuple[Combos, Expr] | None:
        """For a cell of a column of recipes, its table and the name of the recipe."""
        name = node.name if isinstance(node, nodes.Property) else node
        column = self.context.values.get(name.key) if isinstance(name, Name) else None
        if isinstance(column, Column) and column.recipes:
            return column.recipes, self.value(node, scope)
        return None

    def matches(self, item: Expr, pattern: Expr, node: Value) -> Expr:
        if item.type is Type.TARGET and pattern.type is Type.NAME:
            item = CardIfAny(item)
        if item.type is Type.COMBO and pattern.type is Type.NAME:
            item = ComboName(item)
        if item.type is Type.CARD and pattern.type is Type.NAME:
            if is_own_cell(item, pattern):
                if says_yes := as_yes_or_no(self.context, pattern):
                    return says_yes
                check_own_column(self.context, pattern, node)
            if not isinstance(pattern, Constant):
                return AnswersTo(item, pattern)
            symbol = self.context.rules.symbols[pattern.value]
            if (
                pattern.value != ABSENT
                and not symbol.faces
                and isinstance(node, Name)
                and node.key == fold(symbol.name)
            ):
                hint = "Name a card, a deck or a word in a card table."
                if symbol.kind == "combo":
                    hint = "For a combo, write `CARDS makes COMBO`, or `TABLE in CARDS has COMBO`."
                raise mistake(f"No card is a `{symbol.name}`.", node.span, hint)
            faces = range(len(self.context.rules.faces) + 1)
            return ByFace(
                tuple(face in symbol.faces and pattern.value != ABSENT for face in faces),
                item,
                Type.TRUTH,
            )
        if item.type is Type.COMBO and pattern.type is Type.COMBO:
            return Equal(*_ranks(item, pattern))
        if found := compare_cell(self.context, item, pattern) or compare_cell(
            self.context, pattern, item
        ):
            return found
        type = common_type(item, pattern)
        if type is None:
            wanted = Type.CARDS if item.type is Type.ZONE else item.type
            raise misfit(pattern, wanted.value, node, "this comparison", wanted)
        are_places = any(is_a_place(self.context.rules, side) for side in (item, pattern))
        type = Type.CARDS if type is Type.ZONE and not are_places else type
        sides = fit(item, type, node, ""), fit(pattern, type, node, "")
        return SameItems(*sides) if type in ITEM_OF else Equal(*sides)

    def _plain(self, node: Value, scope: Scope, who: str) -> Expr:
        subject = scope.subjects[-1] if scope.subjects else None
        has_names = subject and subject.type in (Type.CARD, Type.COMBO, Type.NAME, Type.TARGET)
        value = self.value(node, scope)
        is_symbol = isinstance(node, Name) and node.key in self.context.symbols
        if has_names and is_symbol and isinstance(node, Name) and value.type is not Type.TRUTH:
            value = self.lookup.pattern(node, scope)
        if subject and has_names and value.type is Type.NAME:
            return self.matches(subject, value, node)
        return as_yes_or_no(self.context, value) or fit(value, Type.TRUTH, node, who)

    @_checks(nodes.And)
    def _and(self, node: nodes.And, scope: Scope) -> Expr:
        return And(self.check(node.left, scope, "`and`"), self.check(node.right, scope, "`and`"))

    @_checks(nodes.Or)
    def _or(self, node: nodes.Or, scope: Scope) -> Expr:
        comparison = _last_comparison(node.left)
        if comparison and self._is_alternative(comparison, node.right, scope):
            return self.check(_with_alternative(node.left, node.right), scope)
        return Or(self.check(node.left, scope, "`or`"), self.check(node.right, scope, "`or`"))

    def _is_alternative(self, comparison: nodes.Is | nodes.Has, right: Value, scope: Scope) -> bool:
        """Whether this is the `or B` of `x is A or B`, and not a condition of its own."""
        if isinstance(right, nodes.Condition):
            return False
        if isinstance(comparison, nodes.Has):
            is_name = isinstance(right, Name) and right.key in self.context.symbols
            return is_name and not any(subject.type is Type.CARD for subject in scope.subjects)
        if all(
            self._is_a_state(comparison, part, scope) for part in (comparison.options[0], right)
        ):
            return True
        type = self.value(right, evolve(scope, lifted=Lifted())).type
        subject = comparison.subject
        # In `where suit is led or Eight`, Eight describes the card, not its suit.
        column = self.context.rules.columns.get(subject.key) if isinstance(subject, Name) else None
        if column and type is Type.NAME:
            symbol = self.context.symbols.get(right.key) if isinstance(right, Name) else None
            return symbol is None or symbol.id in column.values
        return type is not Type.TRUTH

    def _is_a_state(self, comparison: nodes.Is, word: Value, scope: Scope) -> bool:
        """Whether this is the `safe` of `I am safe`."""
        subject = self.value(comparison.subject, evolve(scope, lifted=Lifted()))
        return isinstance(word, Name) and self._state(subject, word, scope) is not None

    @_checks(nodes.Not)
    def _not(self, node: nodes.Not, scope: Scope) -> Expr:
        return Not(self.check(node.inner, scope, "`not`"))

    @_checks(nodes.Is)
    def _is(self, node: nodes.Is, scope: Scope) -> Expr:
        subject = found = self.value(node.subject, scope)
        once = Variable("", found.type, may_be_absent=True)
        if node.options[1:] and uses_chance(found):
            subject = Read(once)
        condition = self._is_of_sort(subject, node, scope) or self._is_one(
            subject, node.subject, node.options[0], scope
        )
        for alternative in node.options[1:]:
            condition = Or(condition, self._is_one(subject, node.subject, alternative, scope))
        return _unless(node.negated, condition if subject is found else Let(once, found, condition))

    def _is_of_sort(self, subject: Expr, node: nodes.Is, scope: Scope) -> Expr | None:
        """`is a player` and `is a card`, unless the game has its own meaning for the word."""
        sort, context = sort_asked_about(node, node.options[0]), self.context
        if context.rules.teams and wording_of(node).endswith(" a team"):
            players = fit(subject, Type.PLAYERS, node.subject, "`are a team`")
            return are_a_team(context.rules, players, scope)
        is_taken = any(
            sort in names for names in (scope.variables, context.symbols, context.values)
        )
        if not sort or (is_taken and subject.type is not Type.TARGET):
            return None
        return _SORTS[sort](fit(subject, Type.TARGET, node.subject, f"`is a {sort}`"))

    def _is_one(self, subject: Expr, left: Value, right: Value, scope: Scope) -> Expr:
        if subject.type is Type.EVENT and isinstance(right, Name):
            ids = tuple(routine.id for routine in self.lookup.routines_named(right))
            return IsOneOf(subject, ids)
        if subject.type is Type.NOTHING:
            raise misfit(subject, "something to look at", left, "`is`")
        if isinstance(right, Name) and (state := self._state(subject, right, scope)):
            return state
        takes_names = subject.type in (
            Type.CARD,
            Type.NAME,
            Type.COMBO,
            Type.ZONE,
            Type.CARDS,
            Type.TARGET,
        )
        if takes_names and isinstance(right, Name):
            other = self.lookup.pattern(right, scope)
        else:
            other = self.value(right, scope)
        if subject.type in (Type.ZONE, Type.CARDS):
            if other.type is Type.NUMBER:
                raise misfit(subject, other.type.value, left, "this comparison", other.type)
            if other.type is Type.NAME:
                pile, name = as_one_value(left), right.span.text
                hint = f"Write `{pile} has {name}` or `has no {name}`, or ask about its top."
                raise mistake(f"`{left.span.text}` is a pile, not one card.", left.span, hint)
        return self.matches(subject, other, right)

    def _state(self, subject: Expr, name: Name, scope: Scope) -> Expr | None:
        """`I am safe` and `the card is wild`, for a yes-or-no counter, column or definition."""
        if subject.type is Type.TARGET:
            return self._state_of_either(subject, name, scope)
        if subject.type not in (Type.PLAYER, Type.CARD) or name.key in scope.variables:
            return None
        if (
            name.key == "eliminated"
            and subject.type is Type.PLAYER
            and name.key not in self.context.values
        ):
            return Not(Contains(Players(), subject))
        if subject.type is Type.CARD and name.key in self.context.symbols:
            return None
        found = self.lookup.declared_property(name, subject, scope, is_implied=True)
        return found if not found or found.type is Type.TRUTH else as_yes_or_no(self.context, found)

    def _state_of_either(self, target: Expr, name: Name, scope: Scope) -> Expr | None:
        """No player is `tapped`, and no card is `eliminated`."""
        sort = self.lookup.sort_with(name)
        if sort is None:
            found = self.lookup.declared_property(name, target, scope, is_implied=True)
            is_state = found and found.type is Type.TRUTH and name.key not in scope.variables
            return found if is_state else None
        state = self._state(fit(target, sort, name, ""), name, scope)
        return state and And((IsCard if sort is Type.CARD else IsPlayer)(target), state)

    @_checks(nodes.IsBound)
    def _is_bound(self, node: nodes.IsBound, scope: Scope) -> Expr:
        first, second = self.value(node.subject, scope), self.value(node.limit, scope)
        if first.type is Type.COMBO and second.type is Type.COMBO:
            sides = _ranks(first, second)
        else:
            who = f"`{node.bound.words}`"
            sides = (
                fit(first, Type.NUMBER, node.subject, who),
                fit(second, Type.NUMBER, node.limit, who),
            )
        return _unless(node.negated, _BOUNDS[node.bound.words](*sides))

    @_checks(nodes.IsBetween)
    def _is_between(self, node: nodes.IsBetween, scope: Scope) -> Expr:
        numbers = [
            self._number(part, scope, "`between`") for part in (node.low, node.subject, node.high)
        ]
        return _unless(node.negated, Between(*numbers))

    @_checks(nodes.IsEmpty)
    def _is_empty(self, node: nodes.IsEmpty, scope: Scope) -> Expr:
        items = as_list(self.value(node.subject, scope), node.subject, "`is empty`")
        if isinstance(items, PilesOf):
            items = _cards_of(items, node.subject, is_clear=not node.negated)
        return _unless(not node.negated, IsAny(items))

    @_checks(nodes.IsFacing)
    def _is_facing(self, node: nodes.IsFacing, scope: Scope) -> Expr:
        words = node.facing.words
        card = fit(self.value(node.subject, scope), Type.CARD, node.subject, f"`{words}`")
        return _unless(node.negated, Lies(card, words == "face up"))

    @_checks(nodes.IsIn)
    def _is_in(self, node: nodes.IsIn, scope: Scope) -> Expr:
        items = as_list(self.value(node.items, scope), node.items, "`is in`")
        wanted = self.value(node.subject, scope)
        if items.type is Type.ZONES and wanted.type is not Type.ZONE:
            items = fit(items, Type.CARDS, node.items, "")
        item = Variable("", ITEM_OF[items.type])
        if Type.TARGET in (wanted.type, item.type) and wanted.type is not Type.NAME:
            items = fit(items, Type.TARGETS, node.items, "`is in`")
            among = Contains(items, fit(wanted, Type.TARGET, node.subject, "`is in`"))
            return _unless(node.negated, among)
        if item.type is Type.NAME and (lists := compare_cell(self.context, wanted, Read(item))):
            return _unless(node.negated, AnyOf(item, items, lists))
        if wanted.type is item.type and wanted.type is not Type.COMBO:
            return _unless(node.negated, Contains(items, wanted))
        pair = (wanted, Read(item)) if wanted.type is Type.CARD else (Read(item), wanted)
        return _unless(
            node.negated, AnyOf(item, items, self.matches(pair[0], pair[1], node.subject))
        )

    @_checks(nodes.Has)
    def _has(self, node: nodes.Has, scope: Scope) -> Expr:
        left, amount, thing = node.subject, node.amount, node.thing
        owner = self.value(left, scope)
        if owner.type is Type.PLAYER:
            hint = "Name the zone or counter: `my hand has 3 cards`, `my coins is at least 3`."
            raise mistake("`has` looks inside a pile or a list, not a player.", left.span, hint)
        if amount is None and is_cell_of_names(owner):
            return self._lists(owner, left, thing, scope)
        items = as_list(owner, left, "`has`")
        if items.type is Type.ZONES:
            items = _cards_of(items, left, is_clear=False)
        if isinstance(left, nodes.Where | nodes.Preferring):
            _refuse_overreach(items, left.test)
        if isinstance(thing, Name) and isinstance(self.context.values.get(thing.key), Combos):
            table = self.context.lookup(thing, Combos, "combo table")
            items = Matches(table, fit(items, Type.CARDS, left, "`has`"))
        elif recipe := self.recipe_in(thing, scope):
            items = ways_to_make(*recipe, fit(items, Type.CARDS, left, "`has`"))
        else:
            item = Variable("", ITEM_OF[items.type])
            if test := self.fits(item, thing, scope, is_counted=amount is not None):
                items = Filter(item, items, test)
        if amount is None or amount.is_article:
            return (
                AnyOf(items.item, items.items, items.each)
                if isinstance(items, Filter)
                else IsAny(items)
            )
        count = Count(items)
        if amount.least and amount.most:
            return Equal(count, self._number(amount.least, scope, "`has`"))
        limit = amount.least or amount.most
        assert limit
        return (AtLeast if amount.least else AtMost)(count, self._number(limit, scope, "`has`"))

    @_checks(nodes.HasTotal)
    def _has_total(self, node: nodes.HasTotal, scope: Scope) -> Expr:
        cards = fit(self.value(node.subject, scope), Type.CARDS, node.subject, "`has`")
        card = Variable("", Type.CARD)
        if test := self.fits(card, node.thing, scope, is_counted=True):
            cards = Filter(card, cards, test)
        return can_total(self.lookup, cards, node.amount, node.total, scope)

    def _lists(self, cell: Expr, left: Value, thing: Value, scope: Scope) -> Expr:
        """`keywords has Flying`, and perhaps `or Haste`."""
        if isinstance(thing, nodes.Or):
            return Or(*(self._lists(cell, left, part, scope) for part in (thing.left, thing.right)))
        return self._is_one(cell, left, thing, scope)

    @_checks(nodes.Makes)
    def _makes(self, node: nodes.Makes, scope: Scope) -> Expr:
        cards = fit(self.value(node.subject, scope), Type.CARDS, node.subject, "`makes`")
        if isinstance(self.context.values.get(node.combo.key), Combos):
            table = self.context.lookup(node.combo, Combos, "combo table")
            return Makes(table, cards)
        symbol = self.context.find_symbol(node.combo)
        for table in self.context.rules.combos:
            if symbol and symbol.id in table.symbols:
                return Makes(table, cards, table.symbols.index(symbol.id))
        tables = self.context.rules.combos
        known = [recipe.name for table in tables for recipe in table.table.recipes]
        raise self.context.unknown(node.combo, known, "combo")

    @_checks(nodes.Knows)
    def _knows(self, node: nodes.Knows, scope: Scope) -> Expr:
        player = self._knower(node, scope)
        if part := column_of_cards(node.cards, self.lookup, self.value, scope):
            return KnowsPart(player, *part)
        return Knows(player, fit(self.value(node.cards, scope), Type.CARDS, node.cards, "`knows`"))

    @_checks(nodes.KnowsWhich)
    def _knows_which(self, node: nodes.KnowsWhich, scope: Scope) -> Expr:
        player = self._knower(node, scope)
        return KnowsPart(player, *which_cards(node.which, self.lookup, self.value, scope))

    def _knower(self, node: nodes.Comparison, scope: Scope) -> Expr:
        if not scope.is_test:
            hint = "Rules can't depend on it. Keep track with a counter or a zone."
            raise mistake("Only a test can ask what a player knows.", node.span, hint)
        return present(fit(self.value(node.subject, scope), Type.PLAYER, node.subject, "`knows`"))

    @_checks(nodes.Can)
    def _can(self, node: nodes.Can, scope: Scope) -> Expr:
        player = present(fit(self.value(node.subject, scope), Type.PLAYER, node.subject, "`can`"))
        actions = [
            found for found in self.lookup.routines_named(node.action) if found.kind == "action"
        ]
        if not actions:
            raise mistake(
                f"`{node.action.text}` is not an action.", node.action.span, "Name an action here."
            )
        scope.usage.zones.update(self.context.rules.zones)
        ids = tuple(action.id for action in actions)
        return _unless(node.ability.words == "cannot", Can(player, ids))

    def _number(self, node: Value, scope: Scope, who: str) -> Expr:
        return fit(self.value(node, scope), Type.NUMBER, node, who)


_checks.must_cover(nodes.Condition)


def _cards_of(piles: Expr, node: Value, is_clear: bool) -> Expr:
    if isinstance(node, nodes.Every) and not is_clear:
        name = node.name.text
        hint = f"Write `each {name}`, or for them all together, `the cards in every {name}`."
        raise mistake("This could be about each pile, or about all their cards.", node.span, hint)
    return fit(piles, Type.CARDS, node, "")


def _refuse_overreach(selection: Expr, test: Value) -> None:
    """In `has a card where A or B`, a B that is not about the card was not meant to be inside."""
    if not isinstance(selection, Loop) or not isinstance(condition := selection.each, And | Or):
        return
    if not isinstance(test, nodes.And | nodes.Or):
        return
    is_as_written = isinstance(test, nodes.And) == isinstance(condition, And)
    if is_as_written and selection.item not in variables_in(condition.right):
        hint = f"Put brackets around what comes before this `{test.rule}`, from the pile on."
        message = "This is read as part of the `where`, but is not about the item."
        raise mistake(message, test.right.span, hint)


def _ranks(left: Expr, right: Expr) -> tuple[Expr, Expr]:
    return ComboRank(left), ComboRank(right)


def _last_comparison(node: Value | None) -> nodes.Is | nodes.Has | None:
    if isinstance(node, nodes.Or | nodes.And | nodes.Not):
        return _last_comparison(node.last)
    return node if isinstance(node, nodes.Is | nodes.Has) else None


def _with_alternative(node: Value, alternative: Value) -> Value:
    """The same condition, with one more thing that its last `is` or `has` accepts."""
    if isinstance(node, nodes.Is):
        return replace(node, options=(*node.options, alternative))
    if isinstance(node, nodes.Has):
        return replace(node, thing=nodes.Or(alternative.span, node.thing, alternative))
    assert isinstance(node, nodes.Condition) and node.last
    return node.with_last(_with_alternative(node.last, alternative))
