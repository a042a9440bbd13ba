"""Which values may hold what some player was not told, and which lines give them away.

A secret comes from a choice that is not announced, from chance, or from cards that someone can't
see. It can be kept in a named value or in a counter that is not shown. Bots must not read it, so
the engine notes how each came about, and works it out afresh in an imagined world.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeGuard

from rulesrun.ir.declaring import Block, Expr, Node, Role, Statement, Trait, walk
from rulesrun.ir.effects import RestoreLater, Reveal, Say, SubtractLater
from rulesrun.ir.glimpses import RevealPart
from rulesrun.ir.lists import Fixed, Loop
from rulesrun.ir.reading import statements_of, zones_of
from rulesrun.ir.rules import Rules
from rulesrun.ir.steps import (
    Assign,
    AtOnce,
    Call,
    Choose,
    Confirm,
    ForEach,
    If,
    Labelled,
    Leave,
    Offer,
    Routine,
    Together,
    Turns,
    While,
)
from rulesrun.ir.things import Counter
from rulesrun.ir.types import Type, Variable
from rulesrun.ir.values import (
    NOBODY,
    Can,
    CounterOf,
    Detail,
    DetailOf,
    Evaluate,
    Function,
    Read,
    SlotOf,
)
from rulesrun.syntax.diagnostics import Span

Holder = Variable | Counter
_QUESTIONS = (Choose, Confirm, Offer)
_ASKING = (*_QUESTIONS, Call, AtOnce)


class Secrets:
    """`kept` are the holders that the engine follows. `unsafe` are the lines that it can't."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._inside: dict[Function | Detail, set[Holder]] = {}
        self._looks: dict[tuple[Function | Detail, bool], bool] = {}
        self._lines = list(statements_of(rules))
        # If the view gives the score, a counter that goes into it is no secret.
        scored = self.read_by(rules.score.value) if rules.score and rules.shows_scores else set()
        self._unshown = {c for c in rules.counters if c.span and not c.is_shown} - scored
        self._seen_cards = {line.variable for line in self._lines if self._picks_in_view(line)}
        # Each place that a value goes to: what it is worked out from, and by which line.
        self._flows = [flow for r in rules.routines for flow in self._flows_in(r.body)]
        self._flows += [
            (choice.variable, choice)
            for routine in rules.routines
            for choice in routine.choices
            if choice.is_secret
        ]
        self.all = self._secret_holders()
        self._lasting = {h for h in self.all if isinstance(h, Counter)} | self._lasting_variables()
        beyond_reach = self._beyond_reach()
        self.kept = self._worth_keeping(self.all - beyond_reach)
        self.unsafe = sorted(
            {*self._unsafe_branches(), *self._unsafe_values(beyond_reach)},
            key=lambda span: (span.source.path, span.line),
        )

    def read_by(self, value: Node) -> set[Holder]:
        """All the holders that it reads, also through definitions."""
        found: set[Holder] = set()
        # A holder that is only written to is not read.
        targets = {id(part.target) for part in walk(value) if isinstance(part, Assign)}
        for part in walk(value):
            if isinstance(part, Read | CounterOf) and id(part) not in targets:
                found.add(holder_of(part))
            elif isinstance(part, Evaluate | DetailOf):
                shared = part.function if isinstance(part, Evaluate) else part.detail
                if shared not in self._inside:
                    self._inside[shared] = {h for v in _values_of(shared) for h in self.read_by(v)}
                found |= self._inside[shared]
        return found

    def is_fresh(self, line: Statement) -> bool:
        """Whether it makes a secret even out of what is public."""
        if isinstance(line, Choose | Confirm):
            return True
        uses_chance = any(part.traits & Trait.USES_CHANCE for part in walk(line))
        return uses_chance or self._looks_at_hidden_cards(line, {})

    def is_quiet(self, line: Statement) -> bool:
        """Whether it only works out values, so that the table can't tell what it did."""
        match line:
            case Assign(target=Read(variable=variable)):
                return variable.name != "me"
            case Assign(target=CounterOf(counter=counter)):
                return counter in self._unshown
            case If():
                return all(map(self.is_quiet, (*line.body, *line.otherwise)))
            case ForEach() | Labelled():
                return all(map(self.is_quiet, line.body))
        return isinstance(line, Say) and not isinstance(line.audience, Fixed)

    def phases_run_by(self, routine: Routine) -> set[Routine]:
        return {part.routine for part in walk(routine.body) if isinstance(part, Call)}

    # Where secrets go

    def _flows_in(self, block: Block) -> Iterator[tuple[Holder, Statement]]:
        for index, line in enumerate(block):
            following = block[index + 1 : index + 2]
            if self.is_quiet(line):
                yield from ((target, line) for target in targets_of(line))
                continue
            if isinstance(line, Choose) and not line.into and _is_untold(line):
                yield line.variable, line
            if isinstance(line, Choose | Confirm) and line.was_made:
                is_told = isinstance(line, Choose) and (line.into or not _is_untold(line))
                if not is_told and all(map(self.is_quiet, following)):
                    yield line.was_made, line
            if isinstance(line, Call) and not line.routine.is_announced:
                for parameter, value in zip(line.routine.parameters, line.arguments, strict=True):
                    yield parameter, Assign(line.span, Read(parameter), value)
            for inner in _blocks_of(line):
                yield from self._flows_in(inner)

    def _secret_holders(self) -> set[Holder]:
        secret = {target for target, line in self._flows if self.is_fresh(line)}
        reads = [(target, self.read_by(line)) for target, line in self._flows]
        while more := {target for target, read in reads if read & secret} - secret:
            secret |= more
        return secret

    def _beyond_reach(self) -> set[Holder]:
        """Counters that change by themselves or set rules off, and lists of combos."""
        found: set[Holder] = {h for h in self.all if h.type is Type.COMBOS}
        for line in self._lines:
            if isinstance(line, RestoreLater | SubtractLater) and isinstance(line.slot, SlotOf):
                found.add(line.slot.counter)
        watched = (subject for trigger in self._rules.triggers for subject in trigger.subjects)
        return (found | {subject for subject in watched if isinstance(subject, Counter)}) & self.all

    def _worth_keeping(self, secret: set[Holder]) -> set[Holder]:
        """Those that outlast a question, and those that go into them."""
        kept = secret & self._lasting
        reads = [(target, self.read_by(line) & secret) for target, line in self._flows]
        while more := {h for target, read in reads if target in kept for h in read} - kept:
            kept |= more
        return kept

    def _lasting_variables(self) -> set[Holder]:
        """The secret variables that are read after a player may have been asked something."""
        named_by: dict[Statement, set[Holder]] = {}
        for target, line in self._flows:
            named_by.setdefault(line, set()).add(target)
        rules_ask = any(_asks(trigger.routine.body) for trigger in self._rules.triggers)
        lasting: set[Holder] = set()
        for routine in self._rules.routines:
            # Reactions can read an action's choices.
            lasting |= self.all.intersection(choice.variable for choice in routine.choices)
            named, waited = self.all.intersection(routine.parameters), set[Holder]()
            for line in (part for part in walk(routine.body) if isinstance(part, Statement)):
                if waited:
                    lasting |= waited & {
                        h for value in line.operands() for h in self.read_by(value)
                    }
                if named and isinstance(line, While | ForEach | Turns) and _asks([line]):
                    lasting |= named & {h for inner in line.body for h in self.read_by(inner)}
                if isinstance(line, _ASKING) or (rules_ask and named and not self.is_quiet(line)):
                    waited |= named
                named |= named_by.get(line, set()) & self.all
        return lasting

    # Cards

    def _picks_in_view(self, line: Statement) -> TypeGuard[Choose]:
        if not isinstance(line, Choose):
            return False
        return all(z.sight == "face up" for z in zones_of(line.into or line.source, self._rules))

    def _is_in_view(self, cards: Expr, items: Mapping[Variable, bool]) -> bool:
        if isinstance(cards, Read):
            return items.get(cards.variable, cards.variable in self._seen_cards)
        return all(zone.sight == "face up" for zone in zones_of(cards, self._rules))

    def _looks_at_hidden_cards(self, value: Node, known: Mapping[Variable, bool]) -> bool:
        """`known` says of some variables whether everyone can see their cards."""
        items = dict(known)
        for part in walk(value):
            if isinstance(part, Loop | ForEach):
                item = part.item if isinstance(part, Loop) else part.variable
                items[item] = self._is_in_view(part.items, items)
            if isinstance(part, Can):
                return True
            if any(not self._is_in_view(cards, items) for cards in part.operands(Role.LOOKED_AT)):
                return True
            if isinstance(part, Evaluate | DetailOf):
                shared = part.function if isinstance(part, Evaluate) else part.detail
                is_seen = isinstance(part, Evaluate) and self._is_in_view(part.given, items)
                if (shared, is_seen) not in self._looks:
                    parameter = shared.parameter if isinstance(shared, Function) else None
                    given = {parameter: is_seen} if parameter else {}
                    looks = any(self._looks_at_hidden_cards(v, given) for v in _values_of(shared))
                    self._looks[shared, is_seen] = looks
                if self._looks[shared, is_seen]:
                    return True
        return False

    # What can't be imagined afresh

    def _unsafe_values(self, beyond_reach: set[Holder]) -> Iterator[Span]:
        for target, line in self._flows:
            is_secret = self.is_fresh(line) or self.read_by(line) & self.all
            if target in beyond_reach and is_secret and target in self._lasting:
                yield line.span

    def _unsafe_branches(self) -> Iterator[Span]:
        """Branches that hang on a secret and look the same, yet each goes its own way."""
        blocks = [routine.body for routine in self._rules.routines]
        blocks += [block for line in self._lines for block in _blocks_of(line)]
        for block in blocks:
            for index, line in enumerate(block):
                if isinstance(line, If) and not self.is_quiet(line):
                    is_left = bool(line.body) and isinstance(line.body[-1], Leave)
                    other = (*line.otherwise, *(block[index + 1 :] if is_left else ()))
                    test = Assign(line.span, Read(Variable("", Type.TRUTH)), line.condition)
                    if self._look_alike(line.body, other) and (
                        self.is_fresh(test) or self.read_by(test) & self.all
                    ):
                        yield line.span

    def _look_alike(self, one: Block, other: Block) -> bool:
        (told, asked, works), (also_told, also_asked, also_works) = map(self._seen_of, (one, other))
        return (
            told == also_told
            and asked == also_asked
            and bool(asked or (told and (works or also_works)))
        )

    def _seen_of(self, block: Block) -> tuple[list[str], str, bool]:
        """Up to its first question: the wording of what it does openly, that of the question, and
        whether it also sets a counter that is not shown."""
        told: list[str] = []
        works, waiting, entered = False, list(reversed(block)), set()
        while waiting:
            line = waiting.pop()
            if isinstance(line, _QUESTIONS):
                return told, line.span.text.lower(), works
            if self.is_quiet(line):
                works |= any(isinstance(target, Counter) for target in targets_of(line))
            elif isinstance(line, Call) and line.me is not NOBODY and line.routine not in entered:
                entered.add(line.routine)
                waiting += reversed(line.routine.body)
            elif inner := _blocks_of(line):
                waiting += reversed(inner[0])
            elif not isinstance(line, Leave) and not _is_private(line):
                told.append(line.span.text.lower())
        return told, "", works


def holder_of(place: Read | CounterOf) -> Holder:
    return place.variable if isinstance(place, Read) else place.counter


def targets_of(line: Statement) -> list[Holder]:
    """What it sets, leaving out names that last no longer than it does."""
    places = (part.target for part in walk(line) if isinstance(part, Assign))
    found = (holder_of(place) for place in places if not isinstance(place, DetailOf))
    return [
        holder
        for holder in dict.fromkeys(found)
        if isinstance(line, Assign)
        or isinstance(holder, Counter)
        or 0 < holder.line < line.span.line
    ]


def _is_untold(choice: Choose) -> bool:
    """A card that is only chosen is not announced."""
    is_card = choice.source.type is Type.CARDS and not choice.is_ordering
    return choice.is_secret or is_card


def _is_private(line: Statement) -> bool:
    is_me = isinstance(line, Assign) and isinstance(line.target, Read)
    return is_me or (isinstance(line, Reveal | RevealPart) and line.is_secret)


def _blocks_of(line: Statement) -> list[Block]:
    if isinstance(line, If):
        return [line.body, line.otherwise]
    return (
        [line.body]
        if isinstance(line, While | ForEach | Labelled | Turns | AtOnce | Together)
        else []
    )


def _asks(lines: Sequence[Statement]) -> bool:
    return any(isinstance(part, _ASKING) for part in walk(lines))


def _values_of(shared: Function | Detail) -> list[Expr]:
    return [shared.value] if isinstance(shared, Function) else list(shared.cases.values())
