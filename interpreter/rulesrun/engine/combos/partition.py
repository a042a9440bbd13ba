"""Chooses matches that share no card: the most worth, then the fewest, then the strongest."""

from __future__ import annotations

from rulesrun.engine.combos.budget import Budget
from rulesrun.engine.combos.model import ComboTable, Match
from rulesrun.engine.combos.packing import Option, best_packing
from rulesrun.engine.combos.piles import Pile, piles_of
from rulesrun.engine.combos.ranking import strength
from rulesrun.subset import Fault, mark, release


def best_partition(table: ComboTable, found: list[Match], held: list[int]) -> list[Match]:
    """`found` is in the table's order, and `held` is the hand's copies of each face.

    The order in which faces are settled decides between equal partitions. Saved games rest on its
    being from the last face down, so a quicker order is used only where that takes too long.
    """
    options = [
        Option(match, [face for face in match.faces if not table.reusable[face]])
        for match in found
        if match.worth > 0
    ]
    free = [option.match for option in options if not option.needs]
    options = _strongest_for_needs([option for option in options if option.needs])
    point = mark()
    try:
        return free + _pack(table, options, held, False)
    except Fault:
        release(point)
    thrifty = [option for option in options if not _is_wasteful(option, options)]
    return free + _pack(table, thrifty, held, True)


def _pack(
    table: ComboTable, options: list[Option], held: list[int], scarcest_first: bool
) -> list[Match]:
    budget = Budget(table.number, sum(held), 0)
    chosen: list[Match] = []
    for rivals in _rival_groups(options, len(held)):
        if len(rivals) == 1:
            times = min(held[pile.face] // pile.copies for pile in piles_of(rivals[0].needs))
            chosen += [rivals[0].match] * times
        else:
            faces = _scarcest_first(rivals, budget) if scarcest_first else _last_first(rivals)
            piles = [Pile(face, held[face]) for face in faces]
            chosen += best_packing(rivals, piles, _shares(table, rivals), budget)
    return chosen


def _strongest_for_needs(options: list[Option]) -> list[Option]:
    """Of the options that use up the same cards, only the first of the strongest can matter."""
    kept: list[Option] = []
    for option in sorted(options, key=lambda option: option.needs):
        if not kept or kept[-1].needs != option.needs:
            kept.append(option)
        elif strength(option.match) > strength(kept[-1].match):
            kept[-1] = option
    return kept


def _rival_groups(options: list[Option], faces: int) -> list[list[Option]]:
    """Splits the options into groups that share no card, and so can be solved apart."""
    links = list(range(faces))
    for option in options:
        for face in option.needs:
            links[_leader(links, face)] = _leader(links, option.needs[0])
    groups: list[list[Option]] = []
    latest = -1
    for option in sorted(options, key=lambda option: _leader(links, option.needs[0])):
        leader = _leader(links, option.needs[0])
        if leader == latest:
            groups[-1].append(option)
        else:
            groups.append([option])
        latest = leader
    return groups


def _leader(links: list[int], face: int) -> int:
    """The face that stands for all those linked to this one."""
    while links[face] != face:
        links[face] = links[links[face]]
        face = links[face]
    return face


def _is_wasteful(option: Option, options: list[Option]) -> bool:
    """Whether another does as well with one card fewer. The options are in order of their needs."""
    for pile in piles_of(option.needs):
        fewer = option.needs.copy()
        fewer.remove(pile.face)
        low, high = 0, len(options) - 1
        while low < high:
            middle = (low + high) // 2
            if options[middle].needs < fewer:
                low = middle + 1
            else:
                high = middle
        if options[low].needs == fewer and strength(options[low].match) >= strength(option.match):
            return True
    return False


def _uses(options: list[Option]) -> list[Pile]:
    """For each face, in order, how many cards of it the options need between them."""
    needs: list[int] = []
    for option in options:
        needs += option.needs
    return piles_of(sorted(needs))


def _last_first(options: list[Option]) -> list[int]:
    return [pile.face for pile in reversed(_uses(options))]


def _scarcest_first(options: list[Option], budget: Budget) -> list[int]:
    """Each face is the least used by the options that have none of the faces before it."""
    unsettled = _last_first(options)
    faces: list[int] = []
    while options:
        budget.handle(len(options) + len(unsettled))
        face = sorted(_uses(options), key=lambda pile: pile.copies)[0].face
        faces.append(face)
        unsettled.remove(face)
        options = [option for option in options if face not in option.needs]
    return faces + unsettled


def _shares(table: ComboTable, options: list[Option]) -> list[int]:
    """By face, the most that a card adds to a match: its own worth, and its part of the rest."""
    shares = [0] * len(table.reusable)
    for option in options:
        card_worth = table.recipes[option.match.recipe].card_worth
        own = [card_worth[face] if card_worth else 0 for face in option.needs]
        part = -((sum(own) - option.match.worth) // len(own))
        for face, worth in zip(option.needs, own, strict=True):
            shares[face] = max(shares[face], worth + part)
    return shares
