"""Checks a whole game, in an order that lets any declaration use any other."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rulesrun.check import components, teams
from rulesrun.check.card_blocks import CardBlocks
from rulesrun.check.cards import Reading, check_cards
from rulesrun.check.combos import check_combos
from rulesrun.check.context import Context, Definition, Scope, Usage
from rulesrun.check.leaks import gives_secrets_away
from rulesrun.check.merge import Merged, key_of
from rulesrun.check.phrases import declare_phrase
from rulesrun.check.routines import Routines
from rulesrun.check.sparing import check_sparing
from rulesrun.check.standing import StandingEffects
from rulesrun.check.starting import Starting
from rulesrun.check.strategies import check_bots
from rulesrun.check.targets import Widened, tested_names
from rulesrun.check.triggers import check_trigger, named_zone, waits_for_a_call
from rulesrun.check.vocabulary import vocabulary_of
from rulesrun.ir.card_tests import card_tests
from rulesrun.ir.declaring import Expr
from rulesrun.ir.rules import Rules, Trigger
from rulesrun.ir.things import Counter
from rulesrun.ir.types import ME, Type, Variable
from rulesrun.ir.values import Function, Players, Read
from rulesrun.syntax import limits, nodes
from rulesrun.syntax.diagnostics import (
    Diagnostic,
    RulesError,
    Span,
    UsageError,
    mistake,
    refusing_deep_nesting,
)
from rulesrun.syntax.tree import Name, Value, wording_of
from rulesrun.syntax.words import fold


class Checker:
    """Raises RulesError with every mistake found. Otherwise `rules` is the checked game."""

    def __init__(self, merged: Merged, players: int | None, options: Mapping[str, Any]) -> None:
        self.merged = merged
        self._each = merged.of_kind
        self._top = Span.at(merged.main, 1)
        self.words = vocabulary_of(merged)
        mixed: set[Span] = set()
        while True:
            try:
                return self._check(players, options, mixed)
            except Widened as widened:
                mixed.add(widened.name)

    def _check(self, players: int | None, options: Mapping[str, Any], mixed: set[Span]) -> None:
        merged = self.merged
        self.rules = Rules(merged.edition)
        self.readings: list[Reading] = []
        self.context = Context(
            self.rules,
            list(merged.mistakes),
            set(merged.unread_words),
            merged.removals,
            merged.has_unread_sheet,
        )
        self._routines = Routines(self.context)
        self.expressions = self._routines.expressions
        try:
            with refusing_deep_nesting(self._top):
                self._components(players, {fold(key): value for key, value in options.items()})
                taken = {*self.context.symbols, *self.words.declared}
                self.context.mixed = mixed | tested_names(merged.declarations.values(), taken)
                self._behaviour()
                self._outcome()
                self._routines.statements.wordings.declarations(merged)
                check_bots(self.context, self.expressions, merged)
                for span, card, test in card_tests(self.rules):
                    self.rules.card_tests.append(self.context.function(span, test, Usage(), card))
        except UsageError:
            raise
        except RulesError as error:
            self.context.mistakes += error.diagnostics
        if self.context.mistakes:
            mistakes = dict.fromkeys(self.context.mistakes)
            raise RulesError(*sorted(mistakes, key=Diagnostic.place))

    def _lacks(self, message: str, hint: str) -> None:
        if not self.merged.mistakes:
            self.context.mistakes.append(Diagnostic(message, self._top, hint))

    def _components(self, players: int | None, options: Mapping[str, Any]) -> None:
        context, sheets = self.context, self.merged.sheets
        titles = [found.text.value for found in self._each(nodes.Title)]
        self.rules.title = titles[0] if titles else Path(self.merged.main.path).stem
        self.rules.players = 2
        if not self._each(nodes.Seats):
            self._lacks("The game does not say how many play.", "Add: players 2 to 4")
        for seats in self._each(nodes.Seats):
            components.check_seats(context, seats, players)
        decks = [(deck, self.merged.cards_of(deck)) for deck in self._each(nodes.Deck)]
        components.add_built_ins(context)
        for names in self._each(nodes.NameList):
            with context.recovering(names.name):
                components.check_name_list(context, names)
        self.readings = check_cards(context, decks, self.words)
        for face in self.rules.faces:
            face.is_removed = face.key in self.merged.removed_cards
        for combos in self._each(nodes.Combos):
            with context.recovering(combos.name):
                check_combos(context, combos, sheets[key_of(combos)])
        for option in self._each(nodes.Option):
            with context.recovering(option.name):
                components.check_option(context, option, self.expressions, options)
        if not context.mistakes:
            components.check_options_exist(self._each(nodes.Option), options)
        for extra in self._each(nodes.Zones)[limits.ZONES :]:
            raise mistake(
                f"This game has more than {limits.ZONES} zones.", extra.span, "Use fewer."
            )
        for zone in self._each(nodes.Zones):
            with context.recovering(zone.own_name):
                components.declare_zone(context, zone, self.expressions)
        starting = Starting(context, lambda node: components.fixed(node, self.expressions))
        for zone in self._each(nodes.Zones):
            with context.recovering():
                components.check_zone_traits(context, zone, starting)
        starting.finish(self.merged.declarations.values())
        for counter in self._each(nodes.Counters):
            with context.recovering(counter.own_name):
                components.check_counter(context, counter, self.expressions)

    def _behaviour(self) -> None:
        context, routines = self.context, self._routines
        definitions = self._declare_definitions()
        for phrase in self._each(nodes.Phrase):
            declare_phrase(context, phrase)
        declarations = self.merged.declarations.values()
        cards = CardBlocks(context, functools.partial(named_zone, context))
        cards.read(declarations)
        for reactions in self._each(nodes.Reactions):
            self.rules.reopens_reactions = reactions.reopening.words == "until everyone declines"
        if not self._each(nodes.Play):
            hint = "Add a line that says `play`, with the steps of the game indented under it."
            self._lacks("The game does not say how it is played.", hint)
        blocks: list[nodes.Play | nodes.Routine] = [
            *self._each(nodes.Play),
            *self._each(nodes.Routine),
        ]
        for block in blocks:
            with context.recovering():
                routines.declare(block, cards)
        for block in cards.routines():
            with context.recovering():
                routines.declare(block, cards)
        standing = StandingEffects(self.expressions, cards)
        standing.prepare(declarations)
        for declared in self._each(nodes.Teams):
            with context.recovering():
                teams.check_teams(context, declared, self.expressions.value)
        with context.recovering():
            teams.check_team_counters(self.rules)
        routines.check("play", "phase", "action", "event")
        waiting = [placed for placed in cards.rules if not isinstance(placed.line, nodes.Standing)]
        triggers: dict[int, Trigger | None] = {}
        for is_last_pass in (False, True):
            for index, placed in enumerate(waiting):
                if index not in triggers and (
                    is_last_pass or not waits_for_a_call(context, placed.line)
                ):
                    triggers[index] = None
                    with context.recovering():
                        triggers[index] = check_trigger(context, placed, routines)
                    routines.catch_up()
            routines.check("reaction")
        self.rules.triggers = [trigger for _, trigger in sorted(triggers.items()) if trigger]
        routines.finish()
        standing.finish()
        check_sparing(self.expressions, cards)
        for definition in definitions:
            name = definition.declaration.name
            if not definition.declaration.parameter:
                with context.recovering():
                    self.expressions.lookup.definition(definition, None, name)

    def _declare_definitions(self) -> list[Definition]:
        declarations = self._each(nodes.Define)
        for score in self._each(nodes.Score):
            if self.context.is_taken("score") and wording_of(score.value) != "my score":
                message = "`score` already names something else, so it would mean two things."
                hint = "Rename that, or leave out this line to score by a counter called `score`."
                self.context.mistakes.append(Diagnostic(message, score.span, hint))
            elif not self.context.is_taken("score"):
                name = Name(
                    Span.at(score.span.source, score.span.line, score.span.column, 5), "score"
                )
                declarations.append(nodes.Define(score.span, name, None, score.value))
        definitions = []
        for declaration in declarations:
            with self.context.recovering():
                name = declaration.name
                definitions.append(
                    self.context.declare(Definition(name.text, name.span, declaration))
                )
        return definitions

    def _outcome(self) -> None:
        context, rules = self.context, self.rules
        for kind, found in (
            (nodes.Always, rules.invariants),
            (nodes.Ending, rules.endings),
            (nodes.FinalRound, rules.final_rounds),
        ):
            for declaration in self._each(kind):
                with context.recovering():
                    found.append(self._function(declaration, declaration.test, Type.TRUTH))
                    if kind is not nodes.Always and not context.has_turns and not context.mistakes:
                        hint = "Use `take turns`, or write `end the game` where it should end."
                        message = "This is looked at during turns, but the game has none."
                        raise mistake(message, declaration.span, hint)
        counter = context.values.get("score")
        for score in self._each(nodes.Score):
            with context.recovering():
                rules.score = self._function(score, score.value, Type.NUMBER, Read(ME))
        if not self._each(nodes.Score) and isinstance(counter, Counter) and counter.span:
            is_score = counter.holder == "player" and counter.type is Type.NUMBER
            value = teams.counter_of(rules, counter, Read(ME))
            rules.score = context.function(counter.span, value, Scope().usage) if is_score else None
        rules.shows_scores = not (rules.score and gives_secrets_away(rules, rules.score))
        for winners in self._each(nodes.WinnerList):
            with context.recovering():
                rules.winners = self._function(winners, winners.value, Type.PLAYERS)
        for winner in self._each(nodes.WinnerRanking):
            with context.recovering():
                rules.winners, rules.is_ranked = self._ranking(winner), True
                extreme, key = winner.rankings[0].extreme, winner.rankings[0].key
                if key.span.text.lower().split() in (["score"], ["my", "score"]):
                    rules.ranks_by_score = -1 if extreme.words == "lowest" else 1
        if not self._each(nodes.WinnerList) and not self._each(nodes.WinnerRanking):
            self._lacks("The game does not say who wins.", "Add: winner: highest score")

    def _function(
        self, rule: nodes.Declaration, node: Value, type: Type, me: Expr | None = None
    ) -> Function:
        scope = Scope(me=me)
        value = self.expressions.typed(
            node, type, scope, f"`{rule.span.text.split()[0].rstrip(':')}`"
        )
        if isinstance(rule, nodes.WinnerList):
            value = teams.with_partners(self.rules, value, scope)
        return self.context.function(rule.span, value, scope.usage)

    def _ranking(self, declaration: nodes.WinnerRanking) -> Function:
        players: Expr = Players()
        scope = Scope()
        for ranking in declaration.rankings:
            player = Variable("", Type.PLAYER)
            # `highest my score` and `highest score` both speak of each contender.
            inner = Scope(me=Read(player), usage=scope.usage)
            players = self.expressions.with_extreme(
                ranking.extreme.words, players, player, ranking.key, inner
            )
            if ranking is declaration.rankings[0]:
                teams.check_ranking(self.rules, players, ranking)
        players = teams.with_partners(self.rules, players, scope)
        return self.context.function(declaration.span, players, scope.usage)
