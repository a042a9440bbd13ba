"""The lines of a block."""

from __future__ import annotations

from dataclasses import field
from typing import Literal

from rulesrun.syntax.nodes.values import Amount, Facing, Total
from rulesrun.syntax.tree import Flag, Keywords, Name, NewName, Node, Opener, Several, Text, Value


class Prose(Node):
    """Words for the players, in one or more pieces joined by `+`."""

    texts: Several[Text]


class Step(Node):
    prompt: Prompt | None = field(default=None, kw_only=True)

    @property
    def name_for_later(self) -> Name | None:
        """The name that it gives for the lines after it, and not just those under it."""
        return None if isinstance(self, Opener) else next(iter(self.names_given()), None)


class MenuItem(Node):
    name: Name


class ByName(MenuItem):
    pass


class ByPlaying(MenuItem):
    """`play Spells`."""


Menu = tuple[MenuItem, ...]


class Argument(Node):
    value: Value
    label: Name | None


class UntilEnd(Node):
    stretch: Name


class UntilMyTurn(Node):
    pass


Expiry = UntilEnd | UntilMyTurn


class Control(Step):
    """Decides what happens next, and for whom."""


class Unread(Control):
    """Stands in for a line that could not be read, in a block of any kind."""


class Prompt(Control):
    """The parser joins it to the line below."""

    prose: Prose


class DoNothing(Control):
    pass


class AsBefore(Control):
    pass


class EarlierLines(Control):
    """What `as before` stands for, once a variant is merged."""

    body: tuple[Step, ...]


class QuotedLine(Node):
    which: Keywords[Literal["first", "last"]] | None
    text: Text


class Rewording(Control, Opener[Step]):
    how: Keywords[Literal["before", "after", "replace"]]
    line: QuotedLine


class RemoveLine(Control):
    line: QuotedLine


# A variant's change to one line. Merging carries it out.
LineEdit = Rewording | RemoveLine


class Let(Control):
    name: NewName
    value: Value


class Choose(Control):
    secretly: Flag
    amount: Amount | None
    noun: NewName
    source: Value
    total: Total | None
    into: Value | None
    if_any: Flag


class Call(Control):
    force: Flag
    menu: Menu
    arguments: Several[Argument]


class TakeActions(Control):
    up_to: Flag
    count: Value
    menu: Menu


class TakeAny(Control):
    menu: Menu


class Branching(Control, Opener[Step]):
    otherwise: tuple[Step, ...] = field(default=(), kw_only=True)


class May(Branching):
    step: Step
    needs_block = False


class If(Branching):
    test: Value


class Otherwise(Branching):
    """The parser joins it to the line that it answers."""

    test: Value | None


class Repeat(Control, Opener[Step]):
    count: Value


class RepeatForever(Control, Opener[Step]):
    pass


class RepeatUntil(Control, Opener[Step]):
    test: Value


class ForEach(Control, Opener[Step]):
    name: NewName
    source: Value


class InTurn(Control, Opener[Step]):
    other: Flag
    first: Value | None


class AtOnce(Control, Opener[Step]):
    other: Flag


class Turns(Control, Opener[Step]):
    first: Value | None
    until: Value | None


class As(Control, Opener[Step]):
    who: Value


class Together(Control, Opener[Step]):
    orderer: Value | None


class End(Control):
    stretch: Name


class StopRepeating(Control):
    pass


class StopTurns(Control):
    pass


class Effect(Step):
    """Changes the table. With `each player` in it, it repeats for them."""


class Move(Effect):
    cards: Value
    place: Value
    any_order: Flag
    facing: Facing | None


class Taking(Effect):
    """Takes some cards from the top of a pile."""

    amount: Amount
    noun: Name
    source: Value
    place: Value


class MoveSome(Taking):
    facing: Facing | None


class Deal(Taking):
    first: Value | None
    facing: Facing | None


class DealAll(Effect):
    source: Value
    place: Value
    first: Value | None
    facing: Facing | None


class Draw(Taking):
    name: NewName | None


class Create(Effect):
    amount: Amount | None
    card: Name
    place: Value


class Pass(Effect):
    zone: Name
    recipient: Value


class Reset(Effect):
    cards: Value


class Shuffle(Effect):
    pile: Value


class TurnOver(Effect):
    cards: Value
    facing: Facing


class Swap(Effect):
    one: Value
    other: Value


class Reveal(Effect):
    secretly: Flag
    cards: Value
    audience: Value | None


class RevealThat(Effect):
    fact: Value


class Set(Effect):
    target: Value
    value: Value
    until: Expiry | None


class Adjusting(Effect):
    amount: Value
    target: Value
    until: Expiry | None


class Add(Adjusting):
    pass


class Subtract(Adjusting):
    pass


class Say(Effect):
    text: Text
    audience: Value | None


class Eliminate(Effect):
    who: Value


class BringBack(Effect):
    who: Value


class Skip(Effect):
    who: Value


class ExtraTurn(Effect):
    who: Value


class Reverse(Effect):
    pass


class ShrugOff(Effect):
    who: Value


class Cancel(Effect):
    pass


class Redirect(Effect):
    target: Value


class Heading(Step):
    """Opens an action or a reaction, before its effect."""


class ReactsTo(Heading):
    menu: Menu
    test: Value | None


class OnlyIf(Heading):
    test: Value


class Costs(Heading):
    amount: Value
    counter: Value | None
    test: Value | None


class CountsAs(Heading):
    groups: tuple[Name, ...]


class OnlyOnce(Heading):
    each: Keywords[Literal["action", "player"]]


class NoReactions(Heading):
    pass


class Description(Heading):
    text: Text


class OfferedAs(Heading):
    prose: Prose


class Detail(Heading):
    name: Name
    value: Value


class Then(Heading):
    pass
