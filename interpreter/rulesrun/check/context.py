"""What the checker knows: the declared names, and what is in reach of the line being checked."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

from attrs import define, evolve, field, frozen

from rulesrun.ir.declaring import Expr
from rulesrun.ir.rules import Rules, Template
from rulesrun.ir.steps import GAME, TURN, Routine
from rulesrun.ir.things import Named, Row, Symbol, Zone
from rulesrun.ir.types import ME, Type, Variable
from rulesrun.ir.values import NOBODY, Detail, Function, MaybeNobody, Read, Some, is_variable
from rulesrun.syntax import limits, nodes
from rulesrun.syntax.diagnostics import (
    Diagnostic,
    RulesError,
    Span,
    UsageError,
    did_you_mean,
    mistake,
)
from rulesrun.syntax.recognising import habit_around
from rulesrun.syntax.tree import Name
from rulesrun.syntax.words import as_written, fold, singulars

LITERALS = ("yes", "no", "nobody", "nothing")
BUILT_IN_VALUES = (*LITERALS, "players", "everyone")
_Thing = TypeVar("_Thing", bound=Named)


@define(eq=False)
class Definition:
    """A `define`. It is checked once for each type of value that it is used on."""

    name: str
    span: Span | None
    declaration: nodes.Define
    checked: dict[Type | None, Function | None] = field(factory=dict)
    failed: dict[Type | None, RulesError] = field(factory=dict)
    kind = "definition"


@frozen(eq=False)
class Phrase:
    """One word of a phrase, which can be renamed by itself."""

    name: str
    span: Span
    declaration: nodes.Phrase
    kind = "phrase"


@define
class Usage:
    """What a routine or a definition turns out to depend on."""

    me: bool = False
    zones: set[Zone] = field(factory=set)
    size: int = 1
    # The phases that it runs for its own `me`.
    callees: set[Routine] = field(factory=set)


@define
class Lifted:
    """Collects the `each player` of one comparison or line, which then repeats for them."""

    variable: Variable | None = None
    quantifier: str = ""
    players: Expr | None = None
    # In what a choice is made from, `another player` stands for all that it could be.
    is_choosing: bool = False


@frozen
class Scope:
    me: Expr | None = None
    # None marks a name whose own line had a mistake.
    variables: Mapping[str, Variable | None] = field(factory=dict)
    # The items being looked at by `where` and its kin, innermost last.
    subjects: tuple[Expr, ...] = ()
    it: Expr | None = None
    # What `it` may be, when it is an action.
    it_routines: frozenset[Routine] = frozenset()
    routine: Routine | None = None
    usage: Usage = field(factory=Usage)
    lifted: Lifted | None = None
    loop: object | None = None
    allows_chance: bool = False
    is_at_once: bool = False
    is_test: bool = False
    depth: int = 0
    # The phrases and definitions that this line is in, and their blanks that need no variable.
    written_out: tuple[nodes.Declaration, ...] = ()
    aliases: Mapping[Variable, Expr] = field(factory=dict)

    def binding(self, variable: Variable) -> Scope:
        return evolve(self, variables={**self.variables, fold(variable.name): variable})

    def about(self, subject: Variable) -> Scope:
        return evolve(self, subjects=(*self.subjects, Read(subject)), lifted=None)

    @property
    def me_or_nobody(self) -> Expr:
        if isinstance(self.me, Some):
            return MaybeNobody(self.me.value)
        return self.me or NOBODY

    def without_chance(self) -> Scope:
        return evolve(self, allows_chance=False)

    def player(self, span: Span, what: str = "This line") -> Expr:
        """Who `me` is here."""
        if self.me is None:
            raise no_player(span, what)
        if is_variable(self.me, ME):
            self.usage.me = True
        return self.me


def no_player(span: Span, what: str) -> RulesError:
    return mistake(
        f"{what} is about one player, but no player is acting here.",
        span,
        "Say whose, like `each player's` or `the current player's`, or put the line under "
        "`take turns`, `each player in turn`, `each player at once` or `as PLAYER`.",
    )


def already_reported() -> NoReturn:
    """Gives up on a line because of a mistake elsewhere."""
    raise RulesError()


@define
class Context:
    rules: Rules
    mistakes: list[Diagnostic]
    unread_words: set[str]
    removals: dict[str, Span]
    has_unread_sheet: bool
    values: dict[str, Any] = field(factory=dict)
    symbols: dict[str, Symbol] = field(factory=dict)
    routines: dict[str, Routine] = field(factory=dict)
    # Names that stand for several actions: by `counts as`, or by the cards they are played with.
    groups: dict[str, list[Routine]] = field(factory=dict)
    # The routines whose lines can now be checked, and all that have ever been among them.
    waiting: deque[Routine] = field(factory=deque)
    _queued: set[Routine] = field(factory=set)
    # Calls made with no player, to be judged once every phase is known.
    playerless_calls: list[tuple[Routine, Span]] = field(factory=list)
    # For the symbol of a cell like `Flying, Haste`, the symbols of the names in it.
    listed_names: dict[int, tuple[int, ...]] = field(factory=dict)
    # For each name, the routines whose values, choices or details may give it.
    givers: dict[str, set[Routine]] = field(factory=dict)
    # What `its NAME` comes to, for the actions that `it` may be.
    details: dict[tuple[str, frozenset[Routine]], Detail] = field(factory=dict)
    # Where the given values are named that may be a card or a player.
    mixed: set[Span] = field(factory=set)
    # Each phrase's words, and the size of all the uses of phrases so far.
    phrases: dict[str, list[Phrase]] = field(factory=dict)
    written_out: int = 0
    definitions_open: int = 0
    has_turns: bool = False
    # Lines that have a meaning, but not the one that they seem to: message, place and hint.
    misreadings: list[tuple[str, Span, str]] = field(factory=list)
    _locals: dict[str, Span] = field(factory=dict)

    @contextmanager
    def recovering(self, name: Name | None = None) -> Iterator[None]:
        """Notes a mistake and carries on. If it spoils `name`, uses of that stay quiet."""
        try:
            yield
        except UsageError:
            raise
        except RulesError as error:
            self.mistakes += [new for new in error.diagnostics if new not in self.mistakes]
            if name:
                self.unread_words.add(name.key)
            if len(self.mistakes) >= limits.MISTAKES_REPORTED:
                raise RulesError(*self.mistakes) from None

    def queue(self, routine: Routine) -> None:
        if routine not in self._queued:
            self._queued.add(routine)
            self.waiting.append(routine)

    def mention(self, span: Span | None, thing: _Thing) -> _Thing:
        if span:
            self.rules.mentions[span] = thing
        return thing

    def declare(self, thing: _Thing) -> _Thing:
        self.check_unused(thing.name, thing.span)
        self.values[fold(thing.name)] = thing
        return self.mention(thing.span, thing)

    def is_taken(self, name: str) -> bool:
        return fold(name) in self.values or fold(name) in BUILT_IN_VALUES

    def check_unused(self, name: str, span: Span | None) -> None:
        if self.is_taken(name):
            other = self.values.get(fold(name))
            what = f"the {other.kind} at {other.span}" if other and other.span else "built in"
            raise mistake(f"The name `{name}` is taken: it is {what}.", span, "Pick another name.")

    def variable(self, name: Name, type: Type, **traits: bool) -> Variable:
        """It may hide a declared name, so that a game can't break the shared parts it uses."""
        self._locals[name.key] = name.span
        if name.key in LITERALS:
            self.check_unused(name.text, name.span)
        return self.mention(name.span, Variable(name.text, type, name.span, **traits))

    def type_given(self, name: Span | None, type: Type) -> Type:
        """The type of a value that a phase or a definition takes, when it is given this."""
        return Type.TARGET if name in self.mixed and type in (Type.CARD, Type.PLAYER) else type

    def symbol(self, name: str, span: Span | None, kind: str) -> Symbol:
        if fold(name) not in self.symbols:
            symbol = Symbol(name, span, kind, len(self.rules.symbols))
            self.symbols[fold(name)] = symbol
            self.rules.symbols.append(symbol)
        return self.mention(span, self.symbols[fold(name)])

    def find_symbol(self, name: Name) -> Symbol | None:
        found = self.symbols.get(name.key)
        return found and self.mention(name.span, found)

    def symbol_for_noun(self, noun: Name) -> Symbol | None:
        """A plural will do: `2 Coins`, `3 Pennies`."""
        forms = singulars(noun.key)
        return next((self.symbols[form] for form in forms if form in self.symbols), None)

    def action_key(self, name: Name) -> str:
        """A plural will do here too: `play Spells`, `Attacks don't affect me`."""
        forms = singulars(name.key)
        return next((key for key in forms if key in self.groups or key in self.routines), name.key)

    def card_symbol(self, name: Name) -> Symbol:
        """A name that covers some cards."""
        symbol = self.symbol_for_noun(name)
        if symbol is None or not symbol.faces:
            known = (symbol.name for symbol in self.rules.symbols if symbol.faces)
            raise self.unknown(name, known, "card or kind of card")
        return self.mention(name.span, symbol)

    def faces_named(self, names: Iterable[Name]) -> frozenset[int]:
        return frozenset(face for name in names for face in self.card_symbol(name).faces)

    def lookup(self, name: Name, kind: type[_Thing], what: str) -> _Thing:
        found = self.values.get(name.key)
        if isinstance(found, Row) and kind is Zone:
            hint = "Only a plain zone can go here."
            raise mistake(f"`{name.text}` is a row of zones.", name.span, hint)
        if not isinstance(found, kind):
            known = (other.name for other in self.values.values() if isinstance(other, kind))
            raise self.unknown(name, known, what)
        return self.mention(name.span, found)

    def built_in_stretch(self, name: Name) -> str | None:
        """GAME or TURN, if that is what this names."""
        label = {GAME: GAME, TURN: TURN}.get(name.key)
        if label and (routine := self.routines.get(name.key)):
            message = f"This could be the {label} itself, or the {routine.kind} `{routine.name}`."
            raise mistake(message, name.span, f"Rename the {routine.kind}, at {routine.span}.")
        return label

    def phase(self, name: Name) -> Routine:
        found = self.routines.get(name.key)
        if found and found.kind != "phase":
            raise mistake(f"`{name.text}` is not a phase.", name.span, "Only a phase can go here.")
        if found is None or found.kind != "phase":
            known = [routine.name for routine in self.routines.values() if routine.kind == "phase"]
            raise self.unknown(name, [*known, "turn"], "phase")
        return self.mention(name.span, found)

    def unknown(
        self, name: Name, known: Iterable[str], what: str = "", hint: str = ""
    ) -> RulesError:
        if name.key in self.unread_words or self.has_unread_sheet:
            return RulesError()
        known = list(known)
        is_quoted = name.span.text.startswith('"')
        close = did_you_mean(name.text, known, str if is_quoted else as_written)
        is_whole_line = name.span.source.line(name.span.line).strip() == name.text
        if name.as_keyword and not close and not is_whole_line:
            return RulesError(name.as_keyword())
        hint = (
            self._cause(name, known, what) or close or hint or "Check the spelling, or declare it."
        )
        message = f"There is no {what} called" if what else "I don't know what you mean by"
        return mistake(f"{message} `{name.text}`.", name.span, hint)

    def _cause(self, name: Name, known: list[str], what: str) -> str:
        if removal := self.removals.get(name.key):
            return f"It was removed at {removal}, so `change` or `remove` what uses it too."
        first, minus, rest = name.key.partition("-")
        keys = set(map(fold, known))
        if minus and first in keys and (rest.isdigit() or rest in keys):
            return f"To subtract, put spaces around the minus: {name.text.replace('-', ' - ')}"
        if re.fullmatch(r"p[0-9]+", name.key):
            return "That seat is not in every game. Use `players`, or say how many play."
        earlier = None if what else self._locals.get(name.key)
        if (
            earlier
            and earlier.source == name.span.source
            and 0 < name.span.line - earlier.line < 15
        ):
            return f"The name given on line {earlier.line} lasts only to the end of its block."
        if what.endswith("action") and (symbol := self.symbols.get(name.key)) and symbol.faces:
            return (
                "To play cards, end their `cards` line with `, played from my hand to ZONE`, and "
                "give each an `action` with its name. For those with no effect, write: "
                f"every {name.span.text}: do nothing"
            )
        return habit_around(name.span)

    def function(
        self, span: Span, value: Expr, usage: Usage, parameter: Variable | None = None
    ) -> Function:
        functions = self.rules.functions
        zones = frozenset(usage.zones)
        functions.append(
            Function(len(functions), span, value, parameter, usage.me, zones, usage.size)
        )
        return functions[-1]

    def text(self, template: Template) -> int:
        self.rules.texts.append(template)
        return len(self.rules.texts) - 1
