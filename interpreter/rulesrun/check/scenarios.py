"""Checks designers' tests, turning each into steps that the scenario runner carries out."""

from __future__ import annotations

from typing import Any

from attrs import field, frozen

from rulesrun.check.checker import Checker
from rulesrun.check.coercion import convert, fit, misfit, snapshot
from rulesrun.check.context import Lifted, Scope
from rulesrun.check.labels import current_label
from rulesrun.check.move_words import MoveWords
from rulesrun.ir.declaring import Expr
from rulesrun.ir.steps import Routine
from rulesrun.ir.types import ITEM_OF, Type
from rulesrun.ir.values import Constant, CounterOf, Function, SlotOf
from rulesrun.syntax.diagnostics import (
    Diagnostic,
    RulesError,
    Span,
    did_you_mean,
    mistake,
    refusing_deep_nesting,
)
from rulesrun.syntax.tree import (
    Command,
    Declaration,
    Name,
    Node,
    Number,
    Operation,
    Phrase,
    Property,
    wording_of,
)


@frozen
class Setting:
    """The first `given` line: what must be known before the rules are loaded."""

    players: int | None = None
    options: tuple[tuple[str, str], ...] = ()
    seed: int = 0
    bots: tuple[str, ...] = ()


@frozen
class Placement:
    """Cards for a zone, top first, or (with `faces` None) a value for a counter."""

    span: Span
    place: Function
    faces: tuple[int, ...] | None = None
    is_on_top: bool = False
    value: Function | None = None
    is_kept: bool = False


@frozen
class Step:
    """`kind` is the line's name in the grammar. `about` is described beside each in this file."""

    span: Span
    kind: str
    about: dict[str, Any] = field(factory=dict)


def setting_of(test: Declaration) -> Setting:
    first = test.body[0] if test.body else None
    found: dict[str, Any] = {}
    options = []
    for part in filter(None, first.parts if first and first.verb == "given" else ()):
        if part.words in ("players", "player", "seed"):
            found["seed" if part.words == "seed" else "players"] = part.parts[0].value
        elif part.words == "=":
            options.append((part.parts[0].key, part.parts[1].span.text.strip('"')))
        elif part.words == "played by":
            found["bots"] = tuple(name.text for name in part.parts[0])
    return Setting(options=tuple(options), **found)


def check_scenario(checker: Checker, test: Declaration) -> list[Step]:
    lines = _ScenarioChecker(checker)
    steps: list[Step] = []
    mistakes: list[Diagnostic] = []
    for command in test.body:
        try:
            with refusing_deep_nesting(command.span):
                about = getattr(lines, command.verb)(command, *command.parts)
            kind = about.pop("kind", command.verb)
            steps.append(Step(command.span, kind, about))
        except RulesError as error:
            mistakes += error.diagnostics
        if command.verb == "given" and command is not test.body[0]:
            settings = [part for part in command.parts if part and "start" not in part.words]
            if settings:
                hint = "Move it to the test's first line."
                mistakes += mistake("This is settled already.", settings[0].span, hint).diagnostics
    if not mistakes and not any(
        step.kind.startswith(("expect", "step", "attempt", "play")) for step in steps
    ):
        mistakes += mistake("This test checks nothing.", test.span, "Add an `expect`.").diagnostics
    mistakes += _check_many_games(steps)
    if mistakes:
        raise RulesError(*mistakes)
    return steps


def _check_many_games(steps: list[Step]) -> list[Diagnostic]:
    is_about_many = [step.kind in ("expect_wins", "expect_average") for step in steps]
    for step, is_many in zip(steps, is_about_many, strict=True):
        is_setting = step.kind == "given" and not any(
            v not in (None, []) for v in step.about.values()
        )
        if any(is_about_many) and not is_many and not is_setting:
            message = "A test over many games plays each from the start, so this line can't apply."
            return [Diagnostic(message, step.span, "Put it in a test of its own.")]
    return []


About = dict[str, Any]


class _ScenarioChecker:
    def __init__(self, checker: Checker) -> None:
        self._context = checker.context
        self._expressions = checker.expressions

    def given(self, command: Command, *settings: Phrase | None) -> About:
        """`phase` or `turn` (a seat) to play up to, then `placements`, and the `players` in."""
        phase: Routine | None = None
        turn = None
        for setting in (part for part in settings if part and part.words.startswith("at start")):
            if setting.words.endswith("turn"):
                turn = self._seat(setting.parts[0])
            else:
                phase = self._context.phase(setting.parts[0])
        placements, players = [], None
        for line in command.body:
            if isinstance(line.parts[0], Name) and line.parts[0].key == "players":
                players = self._players_in(line.parts[1])
            else:
                placements.append(self._placement(line.span, *line.parts))
        return {"phase": phase, "turn": turn, "placements": placements, "players": players}

    def _players_in(self, items: tuple[Phrase, ...]) -> tuple[int, ...]:
        if [wording_of(item) for item in items] == ["everyone"]:
            return tuple(range(self._context.rules.players))
        for item in items:
            if item.parts[0] or not isinstance(item.parts[1], Name):
                hint = "List them, like `players: P1, P3`, or write `players: everyone`."
                raise mistake("This line says who is still in.", item.span, hint)
        return tuple(sorted({self._seat(item.parts[1]) for item in items}))

    def step(self, command: Command, player: Name, *answers: Node) -> About:
        return {"seat": self._seat(player), "words": self._words(answers)}

    def attempt(self, command: Command, player: Name, *answers: Node) -> About:
        return {"seat": self._seat(player), "words": self._known_words(answers)}

    def play_on(self, command: Command) -> About:
        return {}

    def play_to_end(self, command: Command) -> About:
        return {}

    def play_until(self, command: Command, name: Name) -> About:
        return {"phase": self._context.phase(name)}

    def expect(self, command: Command, claim: Node) -> About:
        """`holds`, and the values that it `compares`: (wording, function) pairs."""
        if isinstance(claim, Operation) and claim.operator == "is":
            subject, negated, other = claim.operands
            is_name = isinstance(other, Name) and other.key in self._context.symbols
            found = self._value(subject, Scope(is_test=True, lifted=Lifted()))
            if is_name and not negated and found.type in (Type.ZONE, Type.CARDS):
                return self.expect_items(
                    command, subject, (Phrase(other.span, "item", (None, other)),)
                )
        holds = self._expressions.typed(claim, Type.TRUTH, Scope(is_test=True), "`expect`")
        compares = []
        for node in _compared(claim):
            try:
                compares.append((node.span.text, self._function(node, self._value(node))))
            except RulesError:
                continue  # `each player's ...` has no one value to show.
        return {"holds": self._function(claim, holds), "compares": compares}

    def expect_items(self, command: Command, subject: Node, items: tuple[Phrase, ...]) -> About:
        """The list `actual` must hold exactly `expected`: faces, for cards."""
        actual = self._value(subject)
        actual = convert(actual, Type.CARDS) or actual
        if actual.type not in ITEM_OF or actual.type is Type.COMBOS:
            raise misfit(actual, "a pile or a list", subject, "a list of items")
        if actual.type is Type.CARDS:
            expected = self._faces(items)
        else:
            expected = tuple(self._constant(item, ITEM_OF[actual.type]) for item in items)
        function = self._function(subject, actual)
        wording = subject.span.text
        return {
            "kind": "expect_items",
            "wording": wording,
            "actual": function,
            "expected": expected,
        }

    def expect_move(self, command: Command, player: Name, ability: Phrase, *answers: Node) -> About:
        words = self._known_words(answers)
        return {"seat": self._seat(player), "words": words, "can": ability.words == "can"}

    def _known_words(self, answers: tuple[Node, ...]) -> tuple[str, ...]:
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

    def _words(self, answers: tuple[Node, ...]) -> tuple[str, ...]:
        return tuple(current_label(_answer(node), self._context.rules) for node in answers)

    def expect_asked(self, command: Command, player: Name, negated: Phrase | None) -> About:
        return {"seat": self._seat(player), "is_so": not negated}

    def expect_heard(
        self, command: Command, player: Name, never: Phrase | None, text: Any
    ) -> About:
        if not text.value.strip():
            raise mistake("There are no words here to listen for.", text.span, "Write some.")
        return {"seat": self._seat(player), "text": text.value, "is_so": not never}

    def expect_status(self, command: Command, negated: Phrase | None, status: Phrase) -> About:
        return {"status": status.words, "is_so": not negated}

    def expect_wins(
        self, command: Command, who: Phrase, low: Number, high: Number, games: Number
    ) -> About:
        """Each of `seats` wins from `low` to `high` percent of `games`."""
        seats = [self._seat(who.parts[0])] if who.parts else range(self._context.rules.players)
        return {"seats": tuple(seats), "low": low.value, "high": high.value, "games": _games(games)}

    def expect_average(
        self, command: Command, subject: Node, low: Node, high: Node, games: Number
    ) -> About:
        """`figure`, taken at the end of each of `games`, averages from `low` to `high`."""
        figure = fit(self._value(subject), Type.NUMBER, subject, "`averages`")
        ends = [
            self._constant(Phrase(end.span, "item", (None, end)), Type.NUMBER)
            for end in (low, high)
        ]
        return {
            "wording": subject.span.text,
            "figure": self._function(subject, figure),
            "low": ends[0],
            "high": ends[1],
            "games": _games(games),
        }

    def _value(self, node: Node, scope: Scope | None = None) -> Expr:
        return self._expressions.value(node, scope or Scope(is_test=True))

    def _function(self, node: Node, value: Expr) -> Function:
        return self._context.function(node.span, snapshot(value), Scope().usage)

    def _seat(self, name: Name) -> int:
        seats = [f"p{seat + 1}" for seat in range(self._context.rules.players)]
        if name.key not in seats:
            hint = f"The players here are P1 to P{len(seats)}. For more, write: given 4 players"
            raise mistake(f"There is no player called `{name.text}`.", name.span, hint)
        return seats.index(name.key)

    def _placement(self, span: Span, node: Node, items: tuple[Phrase, ...]) -> Placement:
        is_on_top = isinstance(node, Property) and node.name.key == "top"
        place = self._value(node.owner if isinstance(node, Property) and is_on_top else node)
        if place.type is Type.ZONE:
            function = self._context.function(span, place, Scope().usage)
            if [wording_of(item) for item in items] == ["unchanged"]:
                return Placement(span, function, (), is_kept=True)
            return Placement(span, function, self._faces(items), is_on_top)
        if not isinstance(place, CounterOf) or len(items) > 1 or items[0].parts[0]:
            hint = "Give a zone its cards, or a counter one value."
            raise mistake(f"`{node.span.text}` can't be set up like this.", node.span, hint)
        value = fit(self._value(items[0].parts[1]), place.type, items[0], f"`{node.span.text}`")
        slot = SlotOf(place.counter, place.holder)
        return Placement(span, self._function(node, slot), value=self._function(node, value))

    def _faces(self, items: tuple[Phrase, ...]) -> tuple[int, ...]:
        all_faces = self._context.rules.faces
        faces: list[int] = []
        for count, name in (item.parts for item in items):
            if isinstance(name, Number):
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
            faces += exact * min(count.value if count else 1, all_faces[exact[0]].count + 1)
        return tuple(faces)

    def _constant(self, item: Phrase, type: Type) -> int:
        value = fit(self._value(item.parts[1]), type, item, "this list")
        if not isinstance(value, Constant) or item.parts[0]:
            raise mistake("This must be a fixed value.", item.span, "Write the value itself.")
        return int(value.value)


def _games(games: Number) -> int:
    if not 0 < games.value <= 100_000:
        raise mistake("A test plays 1 to 100,000 games.", games.span, "Pick a number in between.")
    return games.value


def _answer(node: Any) -> str:
    if isinstance(node, Operation):
        return str(-node.operands[0].value)
    return node.text if isinstance(node, Name) else str(node.value)


def _compared(claim: Node) -> list[Node]:
    if not isinstance(claim, Operation):
        return [claim]
    if claim.operator in ("and", "or", "not", "group"):
        return [node for operand in claim.operands for node in _compared(operand)]
    first, last = claim.operands[0], claim.operands[-1]
    if claim.operator in ("knows", "can"):
        return [last] if claim.operator == "knows" else []
    is_value = claim.operator.startswith("is") and isinstance(last, Property | Operation)
    return [node for node in (first, last if is_value else None) if isinstance(node, Node)]
