"""Checks strategies, and advice for bots."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from rulesrun.check.coercion import fit
from rulesrun.check.context import Context, Definition, Scope
from rulesrun.check.expressions import Expressions
from rulesrun.check.merge import Merged
from rulesrun.ir.declaring import Expr
from rulesrun.ir.reading import variables_in
from rulesrun.ir.steps import Routine
from rulesrun.ir.strategies import BOTS, Leaning, Strategy
from rulesrun.ir.types import ME, Type, Variable
from rulesrun.ir.values import YES, And, Constant, Function, Read, Subtract
from rulesrun.syntax import limits, nodes
from rulesrun.syntax.diagnostics import RulesError, Span, did_you_mean, mistake
from rulesrun.syntax.tree import Name, Value

_TAKEN_NAMES = (*BOTS, "you", "guest")
_DECLINING = ("decline", "done")
_SORTS = {"card": Type.CARD, "player": Type.PLAYER, "number": Type.NUMBER}
_USUAL_BOT = "expert", 1


def check_bots(context: Context, expressions: Expressions, merged: Merged) -> None:
    checker = _Checker(context, expressions)
    for advice in merged.of_kind(nodes.Advice):
        with context.recovering():
            context.rules.advice.append(checker.advice(advice))
    for strategy in merged.of_kind(nodes.Strategy):
        with context.recovering():
            context.rules.strategies[strategy.name.key] = checker.strategy(strategy)


class _Checker:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self._context, self._expressions = context, expressions

    def advice(self, advice: nodes.Advice) -> Function:
        scope, node = Scope(me=Read(ME)), advice.value
        if isinstance(node, Name):
            node = self._applied(node)
        value = self._expressions.typed(node, Type.NUMBER, scope, "`bots prefer`")
        if advice.direction.words == "low":
            value = Subtract(Constant(0), value)
        return self._context.function(advice.span, value, scope.usage)

    def _applied(self, name: Name) -> Value:
        """A definition that the rules use of players is about me, and one of piles my hand."""
        found, me = self._context.values.get(name.key), nodes.Me(name.span)
        if not isinstance(found, Definition) or None in found.checked:
            return name
        hands = [zone for zone in self._context.rules.zones if zone.sight == "seen by owner"]
        if Type.PLAYER in found.checked:
            return nodes.Property(name.span, name, me)
        if len(hands) == 1 and not found.checked.keys().isdisjoint((Type.CARDS, Type.ZONE)):
            start = evolve(name.span, end_column=name.span.column)
            hand = nodes.Property(start, Name(start, hands[0].name), me)
            return nodes.Property(name.span, name, hand)
        return name

    def strategy(self, strategy: nodes.Strategy) -> Strategy:
        name, leanings = strategy.name, []
        if name.key in _TAKEN_NAMES or not name.key or set(name.text) & {",", ":"}:
            hint = f"Pick a name with no comma or colon, other than {', '.join(_TAKEN_NAMES)}."
            raise mistake(f"`--seats` couldn't name a strategy `{name.text}`.", name.span, hint)
        bots = [line for line in strategy.body if isinstance(line, nodes.PlaysAs)]
        for extra in bots[1:]:
            raise mistake("A strategy plays as only one bot.", extra.span, "Keep one of the lines.")
        for line in strategy.body:
            if isinstance(line, nodes.ActionLeaning | nodes.ChoiceLeaning | nodes.Preference):
                with self._context.recovering():
                    leanings.append(self._leaning(line))
        return Strategy(name.text, name.span, tuple(leanings), *_bot(bots[0] if bots else None))

    def _leaning(
        self, line: nodes.ActionLeaning | nodes.ChoiceLeaning | nodes.Preference
    ) -> Leaning:
        if isinstance(line, nodes.Preference):
            sign = 1 if line.extreme.words == "highest" else -1
            leaning = Leaning(sign, rating=self._key(line), is_preference=True)
        else:
            leaning = Leaning(1 if line.frequency.words == "always" else -1)
            if isinstance(line, nodes.ChoiceLeaning):
                leaning = evolve(leaning, rating=self._sort(line))
            else:
                leaning = self._with_actions(leaning, [item.name for item in line.actions])
        if line.test:
            scope = Scope(me=Read(ME))
            test = self._expressions.typed(line.test, Type.TRUTH, scope, "`if`")
            leaning = evolve(
                leaning, condition=self._context.function(line.span, test, scope.usage)
            )
        return evolve(leaning, during=self._stretches(line.during)) if line.during else leaning

    def _with_actions(self, leaning: Leaning, names: list[Name]) -> Leaning:
        context = self._context
        for name in names:
            is_own = name.key in context.routines or name.key in context.groups
            if name.key in _DECLINING and not is_own:
                leaning = evolve(leaning, is_about_declining=True)
                continue
            if not is_own and (symbol := context.symbol_for_noun(name)) and symbol.faces:
                hint = f"Put `choose` before it: choose {name.span.text}"
                raise mistake(f"`{name.text}` is a card, not an action.", name.span, hint)
            found = self._expressions.lookup.routines_named(name)
            moves = [routine for routine in found if routine.kind in ("action", "reaction")]
            if not moves:
                hint = "Name an action or a reaction."
                raise mistake(f"No player picks `{name.text}`.", name.span, hint)
            leaning = evolve(leaning, actions=(*leaning.actions, *moves))
        return leaning

    def _stretches(self, name: Name) -> tuple[Routine, ...]:
        context = self._context
        if name.key in context.routines and context.routines[name.key].kind == "phase":
            return (context.phase(name),)
        if name.key not in context.routines and name.key not in context.groups:
            known = (routine.name for routine in context.routines.values() if routine.id)
            raise context.unknown(name, known, "phase or action")
        return tuple(self._expressions.lookup.routines_named(name))

    def _key(self, line: nodes.Preference) -> Function:
        """It is of a card if it can be, or else of a player. `number` alone is a number chosen."""
        key, who = line.key, f"`{line.extreme.words}`"

        def value(item: Variable, scope: Scope) -> Expr:
            return fit(self._expressions.value(key, scope), Type.NUMBER, key, who)

        rules, failures = self._context.rules, []
        is_number = isinstance(key, Name) and key.key == "number"
        if is_number and "number" not in rules.columns and not self._context.is_taken("number"):
            return self._about(Type.NUMBER, line.span, lambda item, _: Read(item))
        for type in (Type.CARD, Type.PLAYER):
            try:
                function = self._about(type, line.span, value)
            except RulesError as error:
                failures.append(error)
                continue
            if function.parameter in variables_in(function.value):
                return function
            failures.insert(0, _same_for_all(key))
        raise failures[0]

    def _sort(self, line: nodes.ChoiceLeaning) -> Function:
        noun, conditions = line.noun, self._expressions.conditions
        type = _SORTS.get(noun.key.removesuffix("s"))
        if type is None:
            symbol = self._context.symbol_for_noun(noun) or self._context.card_symbol(noun)
            type = Type.CARD if symbol.faces else Type.NAME

        def value(item: Variable, scope: Scope) -> Expr:
            test: Expr = YES
            if noun.key.removesuffix("s") not in _SORTS:
                test = conditions.fits(item, noun, scope, is_counted=False) or YES
            return And(test, conditions.check(line.where, scope, "`where`")) if line.where else test

        return self._about(type, line.span, value)

    def _about(self, type: Type, span: Span, value: Callable[[Variable, Scope], Expr]) -> Function:
        item = Variable("", type)
        scope = Scope(me=Read(ME)).about(item)
        return self._context.function(span, value(item, scope), scope.usage, item)


def _same_for_all(key: Value) -> RulesError:
    hint = "Name something that a card or a player has, or write `number` for a number chosen."
    return mistake("This is the same whatever is chosen.", key.span, hint)


def _bot(line: nodes.PlaysAs | None) -> tuple[str, int]:
    if line is None:
        return _USUAL_BOT
    name = line.bot
    if name.key not in BOTS:
        hint = did_you_mean(name.text, BOTS) or f"The bots are {', '.join(BOTS)}."
        raise mistake(f"There is no bot called `{name.text}`.", name.span, hint)
    if line.budget is None:
        return name.key, BOTS[name.key]
    most = limits.BUDGET_IN_RULES
    if not BOTS[name.key] or not 1 <= line.budget <= most:
        hint = f"`random` takes none. For the others it is from 1 to {most:,}."
        raise mistake("I can't use this budget.", line.span, hint)
    return name.key, line.budget
