"""The engine's numbered faults as messages, with the line and the rules in progress."""

from __future__ import annotations

from typing import assert_never

from rulesrun.engine import tables
from rulesrun.engine.faults import Trouble
from rulesrun.engine.machine import Machine
from rulesrun.ir.rules import HOLDS
from rulesrun.ir.things import EITHER_WAY
from rulesrun.ir.types import ABSENT
from rulesrun.lower.build import Build
from rulesrun.subset import Fault
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Span
from rulesrun.wording.combos import too_many_ways
from rulesrun.wording.events import fact
from rulesrun.wording.values import item_name, zone_name
from rulesrun.wording.words import listing, player_name

ENDLESS = f"The rules ran {limits.STEPS_BETWEEN_DECISIONS:,} steps without asking anyone anything."
_CHAIN_SHOWN = 8
_ONLY_THEIR_OWN = (
    "Inside `each player at once`, players may only decide about their own cards and counters."
)
_WIDE = "Narrow it. For a choice, write it like: choose any amount from 1 to my chips"
_STRETCHES = {tables.GAME: "The game", tables.TURN: "A turn", tables.TURNS: "`take turns`"}


def as_error(build: Build, m: Machine, fault: Fault) -> RulesError:
    chain = []
    for frame in (frame for frame in m.frames if frame.routine != ABSENT):
        routine = build.rules.routines[frame.routine]
        who = "" if frame.me == ABSENT else f" for {player_name(frame.me)}"
        chain.append(f"{routine.name}{who} (line {routine.span.line})")
    if len(chain) > _CHAIN_SHOWN:
        chain[_CHAIN_SHOWN // 2 : -_CHAIN_SHOWN // 2] = ["..."]
    message, hint = _explained(build, m, fault)
    notes = (f"during: {' > '.join(chain)}",)
    return RulesError(Diagnostic(message, _place(build, m, fault), hint, notes))


def _place(build: Build, m: Machine, fault: Fault) -> Span | None:
    if fault.kind == Trouble.INVARIANT_BROKEN:
        return build.tests[fault.first].span
    if fault.kind == Trouble.ZONE_HOLDS_BANNED_CARD:
        return build.numbering.zones[fault.first][0].span
    spans = (build.step_spans[frame.step] for frame in reversed(m.frames))
    return build.module.failed_line(fault.__traceback__) or next(filter(None, spans), None)


def _explained(build: Build, m: Machine, fault: Fault) -> tuple[str, str]:
    """The message and the hint."""
    rules, first, second, trouble = build.rules, fault.first, fault.second, Trouble(fault.kind)
    match trouble:
        case Trouble.ENDLESS:
            return ENDLESS, "Look for a loop whose condition never comes true."
        case Trouble.ENDLESS_CHAIN:
            return _endless_chain(build, m)
        case Trouble.DEPENDS_ON_ITSELF:
            hint = "Look for an action whose `only if` asks, through `can`, about itself."
            return "This depends on itself without end.", hint
        case Trouble.NUMBER_TOO_LARGE:
            return f"A number here grew past {limits.NUMBER:,}.", "Use smaller numbers."
        case Trouble.RANGE_TOO_LONG:
            return f"This range has more than {limits.LIST_LENGTH:,} numbers.", _WIDE
        case Trouble.DIVIDES_BY_ZERO:
            return "This divides by 0.", "Check for that first, with `if`."
        case Trouble.NO_PLAYER:
            return _absent("player", "nobody")
        case Trouble.NO_CARD:
            return _absent("card", "nothing")
        case Trouble.NO_NAME:
            return _absent("name", "nothing")
        case Trouble.TARGET_IS_A_CARD:
            return (
                "This needs a player, but got a card.",
                "Check for that first: if ... is a player",
            )
        case Trouble.TARGET_IS_A_PLAYER:
            message = f"This needs a card, but got the player {player_name(first)}."
            return message, "Check for that first: if ... is a card"
        case Trouble.SEVERAL_PLAYERS_FIT:
            return (
                f"This needs one player, but {player_name(first)} and {player_name(second)} fit.",
                "For all who fit, write `the players whose ...`. Or `choose` among them.",
            )
        case Trouble.NOT_ONE_TEAM:
            return "These players are not one team.", "Check for that first: if ... are a team"
        case Trouble.NO_ZONE:
            return "This needs a pile, but there is none.", "Check for that first, with `if`."
        case Trouble.NO_SUCH_PILE:
            row = build.numbering.zones[first][0].row
            assert row
            piles = list(row.piles.values())
            return (
                f"There is no `{row.name}` for `{item_name(rules, row.type, second)}`.",
                f"They go from `{piles[0].name}` to `{piles[-1].name}`. Check first, with `if`.",
            )
        case Trouble.CANNOT_LIE_SO:
            return (
                f"No card can lie face {'up' if second else 'down'} in {zone_name(build, first)}.",
                f"For cards that lie either way, declare the zone as `{EITHER_WAY}`.",
            )
        case Trouble.TOO_MANY_WAYS:
            return too_many_ways(rules.combos[first].table, second)
        case Trouble.ZONE_RAN_OUT:
            what = "cards" if second == ABSENT else rules.symbols[second].name
            return (
                f"This needs another card, but {zone_name(build, first)} has no {what} left.",
                "Add cards, or give the zone a result for this: `may run out` or "
                "`refills from ZONE`.",
            )
        case Trouble.UNTRUE_CLUE:
            claim = fact(build, first, second, fault.third)
            return f"This reveals that {claim}, which is not so.", "Put it under an `if`."
        case Trouble.SHUFFLE_LACKS_CARD:
            name = rules.faces[first].name
            return f"The supplied shuffle needs `{name}`, which is not in this pile.", ""
        case Trouble.TOO_MANY_TOKENS:
            token = rules.faces[first]
            return (
                f"This would make more than {token.most} of `{token.name}` at once.",
                "Create fewer, or move those that are done with to the box, where they are gone.",
            )
        case Trouble.TOO_FEW_TO_CHOOSE:
            return _too_few(first, second, fault.third)
        case Trouble.NO_SUCH_TOTAL:
            return (
                f"{player_name(first)} has no legal move: no cards here total {second}.",
                "Write `may choose`, or check first: if ... has cards that total ...",
            )
        case Trouble.TOO_MANY_SUMS:
            return "These cards add up in too many ways.", "Use fewer cards, or smaller numbers."
        case Trouble.NO_LEGAL_MOVE:
            names = [rules.routines[action].name for action in build.questions[second].menu[:8]]
            none = f"not one of {', '.join(names)} is" if names[1:] else f"{''.join(names)} is not"
            return (
                f"{player_name(first)} has no legal move: {none} possible.",
                "Write `may`, or check first with `if I can`. A card's action needs the card.",
            )
        case Trouble.NO_TARGET_TO_REDIRECT:
            action, sort = rules.routines[first].name, "card" if second else "player"
            message = f"`{action}` targets no {sort}, so it can't be redirected."
            return message, f"React only to actions that choose a {sort}."
        case Trouble.NOT_UNDER_WAY:
            routine = first - tables.FIRST_ROUTINE_LABEL
            what = _STRETCHES.get(first) or f"`{rules.routines[routine].name}`"
            message = f"{what} is not under way here, so it can't be ended."
            return message, "Use this line only inside what it ends."
        case Trouble.AT_ONCE_INSIDE_ANOTHER:
            return "One `each player at once` can't be inside another.", "Put it after the first."
        case Trouble.ASKED_OUT_OF_TURN:
            asked, deciding = player_name(first), player_name(second)
            return f"{asked} is asked in the middle of {deciding}'s choices.", _ONLY_THEIR_OWN
        case Trouble.ALL_TAKE_FROM_ONE_ZONE:
            message = f"Players can't all take from {zone_name(build, first)} at the same moment."
            return message, _ONLY_THEIR_OWN
        case Trouble.ALL_TAKE_AND_ADD:
            name = build.numbering.zones[first][0].name
            return (
                f"Players can't both take from `{name}` and add to each other's.",
                f"Put the cards in another zone, then write: pass each player's {name} to ...",
            )
        case Trouble.OPTIONS_CHANGED:
            message = f"What others did at the same moment changed {player_name(first)}'s options."
            return message, _ONLY_THEIR_OWN
        case Trouble.INVARIANT_BROKEN:
            hint = "Either a rule is wrong, or this line promises too much."
            return "This `always` rule is broken.", hint
        case Trouble.ZONE_HOLDS_BANNED_CARD:
            name, zone = rules.faces[second].name, zone_name(build, first)
            hint = "Move it out before anyone has to decide."
            return f"`{name}` is in {zone}, which never holds it.", hint
    assert_never(trouble)


def _absent(noun: str, absent: str) -> tuple[str, str]:
    hint = f"Check for that first: if ... is not {absent}"
    return f"This needs a {noun}, but got `{absent}`.", hint


def _too_few(seat: int, needed: int, found: int) -> tuple[str, str]:
    there = f"there {'is' if found == 1 else 'are'} only {found}" if found else "there is nothing"
    return (
        f"{player_name(seat)} has no legal move: this needs {needed}, but {there} to choose.",
        "Write `may choose` or `choose up to`, or check first with `if`.",
    )


def _endless_chain(build: Build, m: Machine) -> tuple[str, str]:
    frames = m.frames[len(m.frames) // 2 :]
    recent = {frame.routine for frame in frames}
    routines = [build.rules.routines[number] for number in sorted(recent - {ABSENT})]
    names = ", ".join(f"`{routine.name}` (line {routine.span.line})" for routine in routines[:12])
    if all(routine.kind == "reaction" for routine in routines):
        return (
            f"This chain has reached the limit of {limits.RULES_IN_PROGRESS // 2:,} reactions "
            f"that answer each other: {names}.",
            "Make the reaction cost a card or a counter, so that a chain of them must end.",
        )
    about_cards = {t.routine.id for t in build.rules.triggers if t.faces or t.happening == HOLDS}
    faces = {m.faces[f.it] for f in frames if f.routine in about_cards and f.it != ABSENT}
    cards = [f"`{build.rules.faces[face].name}`" for face in sorted(faces)[:12]]
    involved = f" The cards involved: {listing(cards)}." * bool(cards)
    if not routines[1:] and routines[0].kind == "whenever":
        hint = (
            "A `whenever` rule runs until its test fails, so its lines must change what it tests."
        )
        return f"This rule runs without end: {names}.{involved}", hint
    return (
        f"These rules set each other off without end: {names}.{involved}",
        f"Give one of them a condition that stops the loop. At most "
        f"{limits.RULES_IN_PROGRESS:,} can be in progress at once.",
    )
