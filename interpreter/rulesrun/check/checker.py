"""Checks a whole game, in an order that lets any declaration use any other."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rulesrun.check import components
from rulesrun.check.cards import Reading, check_cards
from rulesrun.check.combos import check_combos
from rulesrun.check.context import Context, Definition, Scope
from rulesrun.check.expressions import Expressions
from rulesrun.check.merge import Merged, key_of
from rulesrun.check.routines import Routines
from rulesrun.check.statements import Statements
from rulesrun.check.triggers import check_trigger, named_zone, waits_for_a_call
from rulesrun.check.vocabulary import vocabulary_of
from rulesrun.ir.declaring import Expr
from rulesrun.ir.rules import Rules, Trigger
from rulesrun.ir.things import Counter, Zone
from rulesrun.ir.types import ME, Type, Variable
from rulesrun.ir.values import CounterOf, Function, Players, Read
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import (
    Diagnostic,
    RulesError,
    Span,
    UsageError,
    mistake,
    refusing_deep_nesting,
)
from rulesrun.syntax.tree import Declaration, Name, Node, wording_of
from rulesrun.syntax.words import fold


class Checker:
    """Raises RulesError with every mistake found. Otherwise `rules` is the checked game."""

    def __init__(self, merged: Merged, players: int | None, options: Mapping[str, Any]) -> None:
        self.merged = merged
        self._top = Span.at(merged.main, 1)
        self.rules = Rules(merged.edition)
        self.words = vocabulary_of(merged)
        self.readings: list[Reading] = []
        self.context = Context(
            self.rules,
            list(merged.mistakes),
            set(merged.unread_words),
            merged.removals,
            merged.has_unread_sheet,
        )
        self.expressions = Expressions(self.context)
        self._statements = Statements(self.context, self.expressions)
        self._routines = Routines(self.context, self.expressions, self._statements)
        try:
            with refusing_deep_nesting(self._top):
                self._components(players, {fold(key): value for key, value in options.items()})
                self._behaviour()
                self._outcome()
        except UsageError:
            raise
        except RulesError as error:
            self.context.mistakes += error.diagnostics
        if self.context.mistakes:
            mistakes = dict.fromkeys(self.context.mistakes)
            raise RulesError(*sorted(mistakes, key=Diagnostic.place))

    def _each(self, *kinds: str) -> list[Declaration]:
        return self.merged.of_kind(*kinds)

    def _lacks(self, message: str, hint: str) -> None:
        if not self.merged.mistakes:
            self.context.mistakes.append(Diagnostic(message, self._top, hint))

    def _components(self, players: int | None, options: Mapping[str, Any]) -> None:
        context, sheets = self.context, self.merged.sheets
        titles = [found.parts[0].value for found in self._each("title")]
        self.rules.title = titles[0] if titles else Path(self.merged.main.path).stem
        self.rules.players = 2
        if not self._each("seats"):
            self._lacks("The game does not say how many play.", "Add: players 2 to 4")
        for declaration in self._each("seats"):
            components.check_seats(context, declaration, players)
        decks = [(deck, self.merged.cards_of(deck)) for deck in self._each("deck")]
        components.add_built_ins(context)
        for declaration in self._each("name_list"):
            with context.recovering(declaration.name):
                components.check_name_list(context, declaration)
        self.readings = check_cards(context, decks, self.words)
        for face in self.rules.faces:
            face.is_removed = face.key in self.merged.removed_cards
        for declaration in self._each("combos"):
            with context.recovering(declaration.name):
                check_combos(context, declaration, sheets[key_of(declaration)])
        for declaration in self._each("option"):
            with context.recovering(declaration.name):
                components.check_option(context, declaration, self.expressions, options)
        if not context.mistakes:
            components.check_options_exist(self._each("option"), options)
        for extra in self._each("zones")[limits.ZONES :]:
            raise mistake(
                f"This game has more than {limits.ZONES} zones.", extra.span, "Use fewer."
            )
        for declaration in self._each("zones"):
            with context.recovering():
                components.declare_zone(context, declaration)
        for declaration in self._each("zones"):
            with context.recovering():
                components.check_zone_traits(context, declaration)
        for declaration in self._each("counters"):
            with context.recovering(declaration.name):
                components.check_counter(context, declaration, self.expressions)

    def _behaviour(self) -> None:
        context, routines = self.context, self._routines
        definitions = self._declare_definitions()
        played = self._played_decks()
        for declaration in self._each("reactions"):
            self.rules.reopens_reactions = declaration.parts[0].words.startswith("until")
        if not self._each("play"):
            hint = "Add a line that says `play`, with the steps of the game indented under it."
            self._lacks("The game does not say how it is played.", hint)
        for declaration in (
            *self._each("play"),
            *self._each("phase", "action", "reaction", "event"),
        ):
            with context.recovering():
                routines.declare(declaration, played)
        routines.check("play", "phase", "action", "event")
        waiting = self._each("trigger", "instead")
        triggers: dict[int, Trigger | None] = {}
        for is_last_pass in (False, True):
            for index, declaration in enumerate(waiting):
                if index not in triggers and (
                    is_last_pass or not waits_for_a_call(context, declaration)
                ):
                    triggers[index] = None
                    with context.recovering():
                        triggers[index] = check_trigger(
                            context, declaration, self.expressions, self._statements, routines
                        )
                    routines.catch_up()
            routines.check("reaction")
        self.rules.triggers = [trigger for _, trigger in sorted(triggers.items()) if trigger]
        routines.finish()
        for definition in definitions:
            name = definition.declaration.name
            if not definition.declaration.parts[0] and name:
                with context.recovering():
                    self.expressions.lookup.definition(definition, None, name)

    def _declare_definitions(self) -> list[Definition]:
        declarations = self._each("define")
        for score in self._each("score"):
            if self.context.is_taken("score") and wording_of(score.parts[0]) != "my score":
                message = "`score` already names something else, so it would mean two things."
                hint = "Rename that, or leave out this line to score by a counter called `score`."
                self.context.mistakes.append(Diagnostic(message, score.span, hint))
            elif not self.context.is_taken("score"):
                name = Name(
                    Span.at(score.span.source, score.span.line, score.span.column, 5), "score"
                )
                declarations.append(Declaration(score.span, "define", name, (None, *score.parts)))
        definitions = []
        for declaration in declarations:
            assert declaration.name
            with self.context.recovering():
                name = declaration.name
                definitions.append(
                    self.context.declare(Definition(name.text, name.span, declaration))
                )
        return definitions

    def _played_decks(self) -> dict[str, tuple[Zone, Zone]]:
        played = {}
        for deck in self._each("deck"):
            for trait in deck.parts[1:]:
                if deck.name and trait.words.startswith("played"):
                    with self.context.recovering(deck.name):
                        source, destination = (named_zone(self.context, z) for z in trait.parts)
                        played[deck.name.key] = source, destination
        return played

    def _outcome(self) -> None:
        context, rules = self.context, self.rules
        for kind, found in (
            ("always", rules.invariants),
            ("ending", rules.endings),
            ("final_round", rules.final_rounds),
        ):
            for declaration in self._each(kind):
                with context.recovering():
                    found.append(self._function(declaration, declaration.parts[0], Type.TRUTH))
                    if kind != "always" and not context.has_turns and not context.mistakes:
                        hint = "Use `take turns`, or write `end the game` where it should end."
                        message = "This is looked at during turns, but the game has none."
                        raise mistake(message, declaration.span, hint)
        counter = context.values.get("score")
        for declaration in self._each("score"):
            with context.recovering():
                rules.score = self._function(
                    declaration, declaration.parts[0], Type.NUMBER, Read(ME)
                )
        if not self._each("score") and isinstance(counter, Counter) and counter.span:
            is_score = counter.holder == "player" and counter.type is Type.NUMBER
            value = CounterOf(counter, Read(ME))
            rules.score = context.function(counter.span, value, Scope().usage) if is_score else None
        for declaration in self._each("winner_list"):
            with context.recovering():
                rules.winners = self._function(declaration, declaration.parts[0], Type.PLAYERS)
        for declaration in self._each("winner_ranking"):
            with context.recovering():
                rules.winners, rules.is_ranked = self._ranking(declaration), True
                extreme, key = declaration.parts[0].parts
                if key.span.text.lower().split() in (["score"], ["my", "score"]):
                    rules.ranks_by_score = -1 if extreme.words == "lowest" else 1
        if not self._each("winner_list", "winner_ranking"):
            self._lacks("The game does not say who wins.", "Add: winner: highest score")

    def _function(
        self, rule: Declaration, node: Node, type: Type, me: Expr | None = None
    ) -> Function:
        scope = Scope(me=me)
        value = self.expressions.typed(
            node, type, scope, f"`{rule.span.text.split()[0].rstrip(':')}`"
        )
        return self.context.function(rule.span, value, scope.usage)

    def _ranking(self, declaration: Declaration) -> Function:
        players: Expr = Players()
        scope = Scope()
        for extreme, key in (ranking.parts for ranking in declaration.parts):
            player = Variable("", Type.PLAYER)
            # `highest my score` and `highest score` both speak of each contender.
            inner = Scope(me=Read(player), usage=scope.usage)
            players = self.expressions.with_extreme(extreme.words, players, player, key, inner)
        return self.context.function(declaration.span, players, scope.usage)
