"""Checks designers' tests, turning each into steps that the scenario runner carries out."""

from __future__ import annotations

from typing import assert_never

from attrs import evolve, frozen

from rulesrun.check import facing
from rulesrun.check import scenario_steps as checked
from rulesrun.check.checker import Checker
from rulesrun.check.coercion import convert, fit, misfit, snapshot
from rulesrun.check.context import Lifted, Scope
from rulesrun.check.dispatch import Checks
from rulesrun.check.labels import current_label
from rulesrun.check.move_words import MoveWords
from rulesrun.check.scenario_steps import Placement, Step
from rulesrun.ir.declaring import Expr
from rulesrun.ir.steps import Routine
from rulesrun.ir.types import ITEM_OF, Type
from rulesrun.ir.values import Constant, CounterOf, Function, SlotOf
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import (
    Diagnostic,
    RulesError,
    Span,
    did_you_mean,
    mistake,
    refusing_deep_nesting,
)
from rulesrun.syntax.tree import Keywords, Name, Node, Number, Value, wording_of


@frozen
class Setting:
    """The first `given` line: what must be known before the rules are loaded."""

    players: int | None = None
    options: tuple[tuple[str, str], ...] = ()
    seed: int = 0
    bots: tuple[str, ...] = ()


def setting_of(test: nodes.Test) -> Setting:
    first, setting = test.body[0] if test.body else None, Setting()
    for part in first.settings if isinstance(first, nodes.Given) else ():
        match part:
            case nodes.WithPlayers():
                setting = evolve(setting, players=part.count)
            case nodes.WithSeed():
                setting = evolve(setting, seed=part.seed)
            case nodes.WithOption():
                option = part.name.key, part.value.span.text.strip('"')
                setting = evolve(setting, options=(*setting.options, option))
            case nodes.PlayedBy():
                setting = evolve(setting, bots=tuple(name.text for name in part.bots))
            case nodes.AtPhase() | nodes.AtTurn():
                pass
            case _:
                assert_never(part)
    return setting


def check_scenario(checker: Checker, test: nodes.Test) -> list[Step]:
    lines = _ScenarioChecker(checker)
    steps: list[Step] = []
    mistakes: list[Diagnostic] = []
    for line in (line for line in test.body if not isinstance(line, nodes.Unread)):
        try:
            with refusing_deep_nesting(line.span):
                steps.append(_checks.of(line)(lines, line))
        except RulesError as error:
            mistakes += error.diagnostics
        if isinstance(line, nodes.Given) and line is not test.body[0]:
            late = [
                one for one in line.settings if not isinstance(one, nodes.AtPhase | nodes.AtTurn)
            ]
            if late:
                hint = "Move it to the test's first line."
                mistakes.append(Diagnostic("This is settled already.", late[0].span, hint))
    if not mistakes and all(isinstance(step, checked.Given) for step in steps):
        mistakes.append(Diagnostic("This test checks nothing.", test.span, "Add an `expect`."))
    mistakes += _check_many_games(steps)
    if mistakes:
        raise RulesError(*mistakes)
    return steps


def _check_many_games(steps: list[Step]) -> list[Diagnostic]:
    is_about_many = [isinstance(step, checked.OverManyGames) for step in steps]
    for step, is_many in zip(steps, is_about_many, strict=True):
        is_setting = isinstance(step, checked.Given) and step.is_only_settings
        if any(is_about_many) and not is_many and not is_setting:
            message = "A test over many games plays each from the start, so this line can't apply."
            return [Diagnostic(message, step.span, "Put it in a test of its own.")]
    return []


_checks: Checks[_ScenarioChecker, [], Step] = Checks()


class _ScenarioChecker:
    def __init__(self, checker: Checker) -> None:
        self._context = checker.context
        self._expressions = checker.expressions

    @_checks(nodes.Given)
    def _given(self, line: nodes.Given) -> Step:
        phase: Routine | None = None
        turn = None
        for setting in line.settings:
            if isinstance(setting, nodes.AtTurn):
                turn = self._seat(setting.player)
            elif isinstance(setting, nodes.AtPhase):
                phase = self._context.phase(setting.phase)
        placements, players = [], None
        for one in (one for one in line.body if isinstance(one, nodes.Placement)):
            if isinstance(one.place, Name) and one.place.key == "players":
                players = self._players_in(one.items)
            else:
                placements.append(self._placement(one.span, one.place, one.items))
        return checked.Given(line.span, phase, turn, placements, players)

    def _players_in(self, items: tuple[nodes.Item, ...]) -> tuple[int, ...]:
        if [wording_of(item) for item in items] == ["everyone"]:
            return tuple(range(self._context.rules.players))
        for item in items:
            if item.count or not isinstance(item.thing, Name):
                hint = "List them, like `players: P1, P3`, or write `players: everyone`."
                raise mistake("This line says who is still in.", item.span, hint)
        return tuple(
            sorted({self._seat(one.thing) for one in items if isinstance(one.thing, Name)})
        )

    @_checks(nodes.MakesMove)
    def _makes_move(self, line: nodes.MakesMove) -> Step:
        return checked.MakeMove(line.span, self._seat(line.player), self._words(line.answers))

    @_checks(nodes.Attempt)
    def _attempt(self, line: nodes.Attempt) -> Step:
        return checked.Attempt(line.span, self._seat(line.player), self._known_words(line.answers))

    @_checks(nodes.PlayOn)
    def _play_on(self, line: nodes.PlayOn) -> Step:
        return checked.PlayOn(line.span)

    @_checks(nodes.PlayToEnd)
    def _play_to_end(self, line: nodes.PlayToEnd) -> Step:
        return checked.PlayToEnd(line.span)

    @_checks(nodes.PlayUntil)
    def _play_until(self, line: nodes.PlayUntil) -> Step:
        return checked.PlayUntil(line.span, self._context.phase(line.phase))

    @_checks(nodes.Expect)
    def _expect(self, line: nodes.Expect) -> Step:
        claim = line.claim
        if isinstance(claim, nodes.Is):
            subject, other = claim.subject, claim.last
            found = self._value(subject, Scope(is_test=True, lifted=Lifted()))
            is_of_pile = not claim.negated and found.type in (Type.ZONE, Type.CARDS)
            if is_of_pile and isinstance(other, Name) and other.key in self._context.symbols:
                items = (nodes.Item(other.span, None, other),)
                return self._expect_items(nodes.ExpectItems(line.span, subject, items))
        holds = self._expressions.typed(claim, Type.TRUTH, Scope(is_test=True), "`expect`")
        compares = []
        for node in _compared(claim):
            try:
                compares.append((node.span.text, self._function(node, self._value(node))))
            except RulesError:
                continue  # `each player's ...` has no one value to show.
        return checked.Expect(line.span, self._function(claim, holds), compares)

    @_checks(nodes.ExpectItems)
    def _expect_items(self, line: nodes.ExpectItems) -> Step:
        subject, items = line.subject, line.items
        for item in (item for item in items if item.is_face_down):
            hint = "List only the cards, and ask apart: expect the top of ZONE is face down"
            raise mistake("`face down` is for setting up, under `given`.", item.span, hint)
        actual = self._value(subject)
        actual = convert(actual, Type.CARDS) or actual
        if actual.type not in ITEM_OF or actual.type is Type.COMBOS:
            raise misfit(actual, "a pile or a list", subject, "a list of items")
        if actual.type is Type.CARDS:
            expected = self._faces(items)
        else:
            expected = tuple(self._fixed_item(item, ITEM_OF[actual.type]) for item in items)
        function = self._function(subject, actual)
        return checked.ExpectItems(line.span, subject.span.text, function, expected)

    @_checks(nodes.ExpectMove)
    def _expect_move(self, line: nodes.ExpectMove) -> Step:
        words, can = self._known_words(line.answers), line.ability.words == "can"
        return checked.ExpectMove(line.span, self._seat(line.player), words, can)

    def _known_words(self, answers: tuple[nodes.Answer, ...]) -> tuple[str, ...]:
        """A misspelt name must not make `cannot` or `tries` pass for the wrong reason."""
        words = MoveWords(self._context.rules)
        for name in (part for part in answers if isinstance(part, Name)):
            # A whole label may be quoted.
            if words.is_name(name.text) or words.names_in(name.text):
                continue
            if name.key in self._context.routines:
                message = f"`{name.text}` is not a move: the rules run it, unasked."
                raise mistake(message, name.span, "Name an action, a reaction or a choice.")
            raise self._context.unknown(name, words.known)
        return self._words(answers)

    def _words(self, answers: tuple[nodes.Answer, ...]) -> tuple[str, ...]:
        return tuple(current_label(_answer(node), self._context.rules) for node in answers)

    @_checks(nodes.ExpectAsked)
    def _expect_asked(self, line: nodes.ExpectAsked) -> Step:
        return checked.ExpectAsked(line.span, self._seat(line.player), not line.negated)

    @_checks(nodes.ExpectHeard)
    def _expect_heard(self, line: nodes.ExpectHeard) -> Step:
        text = line.text
        if not text.value.strip():
            raise mistake("There are no words here to listen for.", text.span, "Write some.")
        return checked.ExpectHeard(line.span, self._seat(line.player), text.value, not line.never)

    @_checks(nodes.ExpectStatus)
    def _expect_status(self, line: nodes.ExpectStatus) -> Step:
        return checked.ExpectStatus(line.span, line.status.words, not line.negated)

    @_checks(nodes.ExpectWins)
    def _expect_wins(self, line: nodes.ExpectWins) -> Step:
        player, low, high = line.who.player, line.low.value, line.high.value
        seats = [self._seat(player)] if player else range(self._context.rules.players)
        return checked.ExpectWins(line.span, tuple(seats), low, high, _games(line.games))

    @_checks(nodes.ExpectShare)
    def _expect_share(self, line: nodes.ExpectShare) -> Step:
        test = self._expressions.typed(line.test, Type.TRUTH, Scope(is_test=True), "`expect`")
        wording, is_at_the_end = line.test.span.text, line.moment.words == "at end of"
        bounds = line.low.value, line.high.value, _games(line.games)
        function = self._function(line.test, test)
        return checked.ExpectShare(line.span, wording, function, is_at_the_end, *bounds)

    @_checks(nodes.ExpectAverage)
    def _expect_average(self, line: nodes.ExpectAverage) -> Step:
        subject = line.subject
        value = fit(self._value(subject), Type.NUMBER, subject, "`averages`")
        low, high = (self._fixed(end, Type.NUMBER, end) for end in (line.low, line.high))
        figure, games = self._function(subject, value), _games(line.games)
        return checked.ExpectAverage(line.span, subject.span.text, figure, low, high, games)

    def _value(self, node: Value, scope: Scope | None = None) -> Expr:
        return self._expressions.value(node, scope or Scope(is_test=True))

    def _function(self, node: Value, value: Expr) -> Function:
        return self._context.function(node.span, snapshot(value), Scope().usage)

    def _seat(self, name: Name) -> int:
        seats = [f"p{seat + 1}" for seat in range(self._context.rules.players)]
        if name.key not in seats:
            hint = f"The players here are P1 to P{len(seats)}. For more, write: given 4 players"
            raise mistake(f"There is no player called `{name.text}`.", name.span, hint)
        return seats.index(name.key)

    def _placement(self, span: Span, node: Value, items: tuple[nodes.Item, ...]) -> Placement:
        is_on_top = isinstance(node, nodes.Property) and node.name.key == "top"
        place = self._value(node.owner if isinstance(node, nodes.Property) and is_on_top else node)
        if place.type is Type.ZONES and [wording_of(item) for item in items] != ["nothing"]:
            hint = "Give each pile its own line. A whole row can only be emptied, with `nothing`."
            raise mistake("This does not say which pile the cards go to.", node.span, hint)
        if place.type in (Type.ZONE, Type.ZONES):
            function = self._context.function(span, place, Scope().usage)
            if [wording_of(item) for item in items] == ["unchanged"]:
                return Placement(span, function, (), is_kept=True)
            is_down: list[bool] = []
            for item in items:
                if item.is_face_down:
                    facing.is_up(self._context.rules, Keywords(item.span, "face down"), place)
                is_down += [item.is_face_down] * len(self._faces((item,)))
            return Placement(span, function, self._faces(items), is_on_top, is_down=tuple(is_down))
        if not isinstance(place, CounterOf) or len(items) > 1 or items[0].count:
            hint = "Give a zone its cards, or a counter one value."
            raise mistake(f"`{node.span.text}` can't be set up like this.", node.span, hint)
        value = fit(self._value(items[0].thing), place.type, items[0], f"`{node.span.text}`")
        slot = SlotOf(place.counter, place.holder)
        return Placement(span, self._function(node, slot), value=self._function(node, value))

    def _faces(self, items: tuple[nodes.Item, ...]) -> tuple[int, ...]:
        all_faces = self._context.rules.faces
        faces: list[int] = []
        for count, name in ((item.count, item.thing) for item in items):
            if isinstance(name, Number):
                name = Name(name.span, str(name.value))
                if not any(face.name == name.text for face in all_faces):
                    raise mistake("Which card?", name.span, "Write a card's name after the number.")
            if name.key == "nothing":
                continue
            symbol = self._context.card_symbol(name)
            exact = [
                face
                for face in symbol.faces
                if all_faces[face].name.casefold() == symbol.name.casefold()
            ]
            if not exact:
                hint = did_you_mean(name.text, (all_faces[face].name for face in symbol.faces))
                example = f"Name one, like `{all_faces[min(symbol.faces)].name}`."
                raise mistake(
                    f"`{name.text}` is not the name of one card.", name.span, hint or example
                )
            faces += exact * min(count.value if count else 1, all_faces[exact[0]].most + 1)
        return tuple(faces)

    def _fixed_item(self, item: nodes.Item, type: Type) -> int:
        value = self._fixed(item.thing, type, item)
        if item.count:
            raise _not_fixed(item)
        return value

    def _fixed(self, node: Value, type: Type, whole: Node) -> int:
        value = fit(self._value(node), type, whole, "this list")
        if not isinstance(value, Constant):
            raise _not_fixed(whole)
        return int(value.value)


_checks.must_cover(nodes.TestLine)


def _not_fixed(node: Node) -> RulesError:
    return mistake("This must be a fixed value.", node.span, "Write the value itself.")


def _games(games: Number) -> int:
    if not 0 < games.value <= 100_000:
        raise mistake("A test plays 1 to 100,000 games.", games.span, "Pick a number in between.")
    return games.value


def _answer(node: nodes.Answer) -> str:
    return node.text if isinstance(node, Name) else str(node.value)


def _compared(claim: Value) -> list[Value]:
    """The parts whose values are worth showing when the claim is not so."""
    match claim:
        case nodes.And() | nodes.Or():
            return _compared(claim.left) + _compared(claim.right)
        case nodes.Not() | nodes.Group():
            return _compared(claim.inner)
        case nodes.Knows():
            return [claim.cards]
        case nodes.KnowsWhich():
            return [claim.which.cards]
        case nodes.Can():
            return []
        case nodes.Has() | nodes.Makes():
            return [claim.subject]
        case nodes.Comparison(last=nodes.Property() | nodes.Operation() as last):
            return [claim.subject, last]
        case nodes.Comparison():
            return [claim.subject]
        case nodes.Conditional():
            return [claim.then]
    return [claim]
