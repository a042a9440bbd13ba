"""Expands the steps that ask a player: choices, and offers of actions."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.engine import choices, events, hands, knowledge, offers, options, tables, totals
from rulesrun.engine.records import FORCED, FREE, PAID
from rulesrun.ir.declaring import Expr, Statement, Trait
from rulesrun.ir.effects import IN_ORDER, PLAINLY, Move, Reveal
from rulesrun.ir.lists import Contains, Count, Fixed, Ladder, ListIfPresent, ListOf
from rulesrun.ir.reading import source_zones, variables_in
from rulesrun.ir.steps import Assign, Choose, Confirm, If, Labelled, Leave, Offer, While
from rulesrun.ir.targets import CardsAmong
from rulesrun.ir.types import ABSENT, ITEM_OF, Type, Variable
from rulesrun.ir.values import (
    NOBODY,
    YES,
    And,
    AtLeast,
    ComboCards,
    Constant,
    MoreThan,
    NoCombo,
    Not,
    Players,
    Read,
    is_present,
)
from rulesrun.lower.context import Context, Question
from rulesrun.lower.control import (
    Answer,
    AnsweredItem,
    Budget,
    Do,
    Pause,
    Result,
    SetBudget,
    Show,
    Steps,
    Tell,
    WasAnswered,
    WasNotDeclined,
    Yield,
    numbers,
    temporary,
)

# Events give a value's type by its place in this.
TYPES = list(Type)
_KINDS = {
    Type.PLAYER: tables.PLAYERS,
    Type.NUMBER: tables.NUMBERS,
    Type.NAME: tables.NAMES,
    Type.TRUTH: tables.TRUTHS,
    Type.COMBO: tables.COMBOS,
    Type.TARGET: tables.TARGETS,
    Type.ZONE: tables.ZONES,
}


def kind_of(source: Expr) -> int:
    if source.type is not Type.CARDS:
        return _KINDS[ITEM_OF[source.type]]
    return tables.CARDS_OF_ONE_ZONE if source_zones(source) else tables.CARDS


def as_cards(variable: Variable) -> Expr | None:
    value = Read(variable)
    if variable.type is Type.CARD:
        return ListOf((value,), Type.CARDS) if is_present(value) else ListIfPresent(value)
    if variable.type in (Type.TARGET, Type.TARGETS):
        return CardsAmong(value if variable.type in ITEM_OF else ListOf((value,), Type.TARGETS))
    return {Type.CARDS: value, Type.COMBO: ComboCards(value)}.get(variable.type)


def expand_choose(context: Context, line: Choose, following: Sequence[Statement]) -> Steps:
    span = line.span
    then = move_chosen(line, PLAINLY)
    then += context.fire_waiting(span) if then else []
    if line.was_made and following and isinstance(following[0], If):
        following = following[0].body
    is_told = line.variable.type not in (Type.CARD, Type.CARDS) and not line.into
    is_mixed = line.source.type is Type.TARGETS
    then += hide_pick(line, () if is_mixed else following)
    then += tell_choice(line, line.chooser) if is_told else []
    if line.was_made:
        then = [If(span, Read(line.was_made), tuple(then))]
    return [*ask(context, line, line.source), *context.keeper.after_choosing(line), *then]


def ask(context: Context, choice: Choose, source: Expr) -> Steps:
    """Asks for a choice among `source`, and stores the answer."""
    span, chosen = choice.span, Read(choice.variable)
    site = context.site(
        Question(
            "choose",
            choice.variable.name,
            is_optional=choice.was_made is not None,
            is_quiet=bool(choice.was_made) or choice.is_secret or _is_open_ended(choice),
            is_about_cards=source.type is Type.CARDS,
            is_ordering=choice.is_ordering,
            is_open=isinstance(choice.source, Ladder),
            span=span,
            type=chosen.type,
            total=choice.total,
        )
    )
    who, what = numbers(site, choice.chooser), numbers(source, choice.into or ABSENT)
    kind = Constant(kind_of(choice.source))
    made = [Assign(span, Read(choice.was_made), WasNotDeclined())] if choice.was_made else []
    if choice.least is None or choice.most is None:
        question = Pause(span, choices.choose, (*who, kind, *what), is_question=True)
        answer: Expr = AnsweredItem(chosen.type)
        if chosen.type is Type.COMBO:
            question = Pause(span, choices.choose_combo, (*who, *what), is_question=True)
            answer = Result(choices.chosen_combo, (), Type.COMBO)
        elif chosen.type is Type.NUMBER:
            answer = Result(options.item_of, (Answer(Type.NUMBER),), Type.NUMBER)
        store = Assign(span, chosen, answer)
        return [question, *made, If(span, WasAnswered(), (store,)) if made else store]
    done, amounts = object(), (chosen, choice.least, choice.most)
    given = (*who, kind, *what, *amounts)
    question = Pause(span, choices.choose_more, given, is_question=True)
    if choice.total:
        total = choice.total.among(source)
        given += numbers(total.amounts, total.bound, total.total)
        question = Pause(span, totals.choose_towards, given, is_question=True)
    one_more = (
        question,
        *made,
        Assign(span, chosen, Result(choices.with_answer, (chosen,), chosen.type)),
        If(span, Not(WasAnswered()), (Leave(span, done),)),
        If(span, AtLeast(Count(chosen), choice.most), (Leave(span, done),)),
    )
    start = Assign(span, chosen, ListOf((), chosen.type))
    return [start, Labelled(span, done, (While(span, YES, one_more),))]


def tell_choice(choice: Choose, chooser: Expr) -> Steps:
    span, chosen = choice.span, Read(choice.variable)
    told = numbers(TYPES.index(chosen.type), chooser, Show(chosen), int(choice.is_secret))
    noted = [Tell(span, hands.note_chosen, (chosen,))] if chosen.type is Type.COMBO else []
    return [*noted, Tell(span, events.tell_choice, told)]


def move_chosen(choice: Choose, manner: int) -> Steps:
    cards = as_cards(choice.variable)
    if choice.into is None or cards is None:
        return []
    return [Move(choice.span, cards, choice.into, manner | (IN_ORDER if choice.least else PLAINLY))]


def hide_pick(choice: Choose, following: Sequence[Statement]) -> Steps:
    """Needless when the very next thing is to move the cards, or show them to all."""
    cards = as_cards(choice.variable)
    if cards is None or choice.into or _parts_with(following, choice.variable):
        return []
    return [Do(choice.span, knowledge.hide_pick, (cards, choice.chooser))]


def expand_confirm(context: Context, line: Confirm) -> Steps:
    site = context.site(Question("confirm", is_optional=True, is_quiet=True, span=line.span))
    # Answers that read alike are one move, wherever they are offered.
    text = context.rules.texts.index(context.rules.texts[line.text])
    return [
        Pause(line.span, choices.confirm, numbers(site, line.player, text), is_question=True),
        Assign(line.span, Read(line.was_made), WasAnswered()),
        *context.keeper.after_choosing(line),
    ]


def expand_offer(context: Context, line: Offer) -> Steps:
    span, player = line.span, line.player
    mode = PAID if line.budget else FORCED if line.is_forced else FREE
    question = _question(context, line, mode)
    act = (Yield(span, offers.start, numbers(player, NOBODY, mode)), *context.check_endings(span))
    if line.budget is None:
        if line.was_made is None and line.card is None:
            return [question, *act]
        made = [Assign(span, Read(line.was_made), WasAnswered())] if line.was_made else []
        return [question, *made, If(span, WasAnswered(), act)]
    goes_on = And(MoreThan(Budget(player), Constant(0)), Contains(Players(), player))
    stop, outer = SetBudget(span, player, Constant(0)), temporary()
    return [
        Assign(span, outer, Budget(player)),
        SetBudget(span, player, line.budget),
        While(span, goes_on, (question, If(span, WasAnswered(), act, (stop,)))),
        SetBudget(span, player, outer),
    ]


def _question(context: Context, line: Offer, mode: int) -> Pause:
    is_optional = line.was_made is not None
    site = context.site(
        Question(
            "action",
            is_optional=is_optional,
            is_quiet=is_optional,
            has_budget=mode == PAID,
            is_one_of_many=mode == PAID or line.is_open_ended,
            menu=tuple(action.id for action in line.actions),
            span=line.span,
        )
    )
    asked = numbers(site, line.player, mode)
    if line.card:
        return Pause(line.span, offers.offer_card, (*asked, line.card), is_question=True)
    if line.first:
        first = (NOBODY, line.first) if line.first.type is Type.COMBO else (line.first, NoCombo())
        return Pause(line.span, offers.offer_with, (*asked, *first), is_question=True)
    return Pause(line.span, offers.offer, asked, is_question=True)


def _is_open_ended(choice: Choose) -> bool:
    match choice.least, choice.most:
        case (None, _) | (_, None):
            return False
        case Constant(value=least), Constant(value=most):
            return least != most
        case Read(variable=fewest), Read(variable=largest):
            return fewest is not largest
    return choice.least is not choice.most


def _parts_with(lines: Sequence[Statement], cards: Variable) -> bool:
    match next((line for line in lines if not isinstance(line, Assign)), None):
        case If() as branch:
            return _parts_with(branch.body, cards) and _parts_with(branch.otherwise, cards)
        case Reveal(audience=Fixed()) as shown:
            return cards in variables_in(shown)
        case Statement() as step if step.code and step.traits & Trait.MOVES_CARDS:
            return cards in variables_in(step)
    return False
