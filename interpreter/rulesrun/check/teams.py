"""Checks the declaration of teams, and the values that speak of them."""

from __future__ import annotations

from collections.abc import Callable

from rulesrun.check.coercion import misfit, present
from rulesrun.check.context import Context, Scope
from rulesrun.ir.declaring import Expr, Statement
from rulesrun.ir.lists import AnyOf, Filter, First, Fixed, IsAny, OnlyPlayer, Top
from rulesrun.ir.reading import uses_any, variables_in
from rulesrun.ir.rules import Rules
from rulesrun.ir.steps import Assign
from rulesrun.ir.teams import Captain, OnlyCaptain, SameSide, SideOrAlone, Teams
from rulesrun.ir.things import Counter
from rulesrun.ir.types import ABSENT, ME, Type, Variable
from rulesrun.ir.values import (
    NOBODY,
    And,
    CardName,
    CardsIn,
    Constant,
    CounterOf,
    Equal,
    Evaluate,
    Let,
    Not,
    Players,
    Read,
)
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Span, mistake
from rulesrun.syntax.tree import Name, Value

PROPERTIES = ("team", "partner", "partners", "opponents")
DECLARE_TEAMS = "Declare the teams, like `teams of 2` or `teams: P1 and P2 against P3 and P4`."


def check_teams(
    context: Context, declaration: nodes.Teams, value_of: Callable[[Value, Scope], Expr]
) -> None:
    rules = context.rules
    # After a mistake, the lines that speak of teams can still be checked.
    rules.teams = Teams(tuple(range(rules.players)))
    if isinstance(declaration, nodes.TeamsBy):
        rules.teams = _changing(context, declaration, value_of)
        return
    for count in rules.player_counts:
        captains = _captains(declaration, count)
        if count == rules.players:
            rules.teams = Teams(captains)


def check_team_counters(rules: Rules) -> None:
    for counter in (counter for counter in rules.counters if counter.is_for_teams):
        if rules.teams is None:
            raise mistake("This game has no teams.", counter.span, DECLARE_TEAMS)
        if rules.teams.side:
            hint = f"Give each player one, and add them up: total {counter.name} of my team"
            raise mistake("Teams that change can't keep a counter.", counter.span, hint)


def _captains(declaration: nodes.Teams, count: int) -> tuple[int, ...]:
    if isinstance(declaration, nodes.TeamList):
        return _as_listed(declaration, count)
    assert isinstance(declaration, nodes.TeamsOf | nodes.TeamCount)
    if declaration.when and count not in (number.value for number in declaration.when.counts):
        return tuple(range(count))
    is_size = isinstance(declaration, nodes.TeamsOf)
    number = (
        declaration.size if isinstance(declaration, nodes.TeamsOf) else declaration.count
    ).value
    if not number or count % number:
        hint = (
            "Allow only numbers that fit, like `players 4 or 6`. Or end this line with `when 4 "
            "play`, and at other numbers each plays alone."
        )
        raise mistake(f"{count} players can't be split like this.", declaration.span, hint)
    return tuple(seat % (count // number if is_size else number) for seat in range(count))


def _as_listed(declaration: nodes.TeamList, count: int) -> tuple[int, ...]:
    """Seats that a smaller game lacks are left out."""
    team_of: dict[str, int] = {}
    for number, side in enumerate(declaration.sides):
        for seat in side.seats:
            if seat.key[:1] != "p" or not seat.key[1:].isdecimal():
                raise mistake(f"`{seat.text}` is not a seat.", seat.span, "Seats are P1, P2, ...")
            if team_of.setdefault(seat.key, number) != number:
                raise mistake(f"{seat.text} is in two teams.", seat.span, "Keep one of them.")
    teams = [team_of.get(f"p{seat + 1}") for seat in range(count)]
    if None in teams:
        message = f"P{teams.index(None) + 1} is in no team."
        raise mistake(message, declaration.span, "Add that seat. A team may be of one player.")
    return tuple(map(teams.index, teams))


def _changing(
    context: Context, declaration: nodes.TeamsBy, value_of: Callable[[Value, Scope], Expr]
) -> Teams:
    scope = Scope(me=Read(ME), subjects=(Read(ME),))
    side = value_of(declaration.side, scope)
    if side.type is Type.ZONE:
        side = Top(CardsIn(side), Constant(ABSENT, Type.CARD))
    if side.type is Type.CARD:
        side = CardName(side)
    if side.type in (Type.NAME, Type.PLAYER):
        side = SideOrAlone(side, Read(ME))
    if side.type not in (Type.NUMBER, Type.TRUTH):
        raise misfit(side, "a name, a number or a yes or no", declaration.side, "`teams by`")
    function = context.function(declaration.span, side, scope.usage)
    # The function is of `me`, whether or not its words say so.
    function.uses_me = True
    return Teams(side=function, reading=Evaluate(function, Read(ME)))


def counter_of(rules: Rules, counter: Counter, whose: Expr) -> CounterOf:
    """A player's or a card's counter; or a team's, given one or all of its players."""
    if not counter.is_for_teams:
        return CounterOf(counter, present(whose))
    captains = rules.teams.captains if rules.teams else ()
    if whose.type is Type.PLAYERS:
        return CounterOf(counter, OnlyCaptain(captains, whose))
    return CounterOf(counter, Captain(captains, present(whose)))


def property_of(rules: Rules, name: Name, player: Expr, scope: Scope) -> Expr | None:
    if rules.teams is None or name.key not in PROPERTIES:
        return None
    sizes = {rules.teams.captains.count(captain) for captain in rules.teams.captains}
    if name.key == "partner" and max(sizes, default=0) > 2:
        hint = "For all of them, write `partners`. To pick one: choose a friend from my partners"
        raise mistake("In these teams, a player has several partners.", name.span, hint)
    own, other = Variable("", Type.PLAYER), Variable("", Type.PLAYER)
    test = _are_partners(rules, Read(own), Read(other), scope)
    if name.key.startswith("partner"):
        test = And(Not(Equal(Read(own), Read(other))), test)
    found: Expr = Filter(other, _everyone(rules), test)
    if name.key == "opponents":
        found = Filter(other, Players(), Not(test))
    return Let(own, present(player), OnlyPlayer(found) if name.key == "partner" else found)


def _team_of(rules: Rules, player: Expr, span: Span, scope: Scope) -> Expr:
    found = property_of(rules, Name(span, "team"), player, scope)
    if found is None:
        raise mistake("This game has no teams.", span, DECLARE_TEAMS)
    return found


def quantified(rules: Rules, node: nodes.QuantifiedPile, scope: Scope) -> Expr:
    """`each team`, `any team` and `no team` stand for the team of one player from each."""
    lifted, quantifier = scope.lifted, node.quantifier.words
    if lifted is None or lifted.is_choosing:
        hint = "Name one, like `my team`. To go through them, put the lines under `as each team`."
        raise mistake(f"`{node.span.text}` can't be used here.", node.span, hint)
    if lifted.variable is None:
        lifted.variable, lifted.quantifier = Variable("team", Type.PLAYER), quantifier
        lifted.players = one_from_each(rules, Players(), scope)
    elif (lifted.variable.name, lifted.quantifier, quantifier) != ("team", "each", "each"):
        message = f"`{node.span.text}` can't be mixed with the other players named here."
        raise mistake(message, node.span, "Use `players where ...` for one of them.")
    return _team_of(rules, Read(lifted.variable), node.span, scope)


def are_a_team(rules: Rules, players: Expr, scope: Scope) -> Expr:
    """Whether there are some, and they are all on one side."""
    found, other = Read(Variable("", Type.PLAYERS)), Variable("", Type.PLAYER)
    is_rival = Not(_are_partners(rules, First(found, NOBODY), Read(other), scope))
    return Let(found.variable, players, And(IsAny(found), Not(AnyOf(other, found, is_rival))))


def refuse_repeating(steps: list[Statement], each: Variable) -> None:
    for step in steps:
        target = step.target if isinstance(step, Assign) else None
        is_repeated = target and each.name != "team" and each in variables_in(target)
        if is_repeated and isinstance(target, CounterOf) and target.counter.is_for_teams:
            message = "This would change a team's counter once for each player."
            raise mistake(message, step.span, f"Write `each team's {target.counter.name}`.")


def one_from_each(rules: Rules, players: Expr, scope: Scope) -> Expr:
    """The first of these players from each team."""
    one, other = Variable("", Type.PLAYER), Variable("", Type.PLAYER)
    mates = Filter(other, players, _are_partners(rules, Read(one), Read(other), scope))
    return Filter(one, players, Equal(First(mates, NOBODY), Read(one)))


def with_partners(rules: Rules, winners: Expr, scope: Scope) -> Expr:
    if rules.teams is None:
        return winners
    found, one, other = (Variable("", type) for type in (Type.PLAYERS, Type.PLAYER, Type.PLAYER))
    has_won = AnyOf(other, Read(found), _are_partners(rules, Read(one), Read(other), scope))
    return Let(found, winners, Filter(one, _everyone(rules), has_won))


def check_ranking(rules: Rules, key: Expr, ranking: nodes.Ranking) -> None:
    """`highest coins` could be the richest player's team, or the richest team."""
    if rules.teams and not uses_any((Captain, OnlyCaptain, SameSide), key):
        words = f"{ranking.extreme.words} {ranking.key.span.text}"
        hint = (
            f"To add up each team's, write `{ranking.extreme.words} total NAME of my team`. For "
            f"the team of the best player, write `winners: the players with {words}`."
        )
        raise mistake("This could compare the players, or the teams.", ranking.span, hint)


def _are_partners(rules: Rules, one: Expr, other: Expr, scope: Scope) -> Expr:
    teams = rules.teams or Teams()
    if teams.side is None:
        return SameSide(Captain(teams.captains, one), Captain(teams.captains, other))
    scope.usage.zones |= teams.side.zones_read
    return SameSide(Evaluate(teams.side, one), Evaluate(teams.side, other))


def _everyone(rules: Rules) -> Expr:
    return Fixed(tuple(range(rules.players)), Type.PLAYERS)
