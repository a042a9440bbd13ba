"""Values that some player was not told, and how each came about.

The machine's `trail` has an entry for each time that a secret was made, worked on or partly given
away, with the table as it then stood. To imagine the secrets afresh, the entries are worked out
again in order. The result must agree with each entry that the seat was told.
"""

from __future__ import annotations

from rulesrun.engine import chance
from rulesrun.engine.machine import Entry, Machine, all_seats, begin_peeking, unrecorded_clone
from rulesrun.engine.records import NOTHING_HELD, Combo, Frame, Held
from rulesrun.engine.tables import (
    ABSENT,
    IN_COMBOS,
    IN_COUNTERS,
    IN_LISTS,
    NO_ITEMS,
    Holder,
)
from rulesrun.subset import Fault, Unsigned, clone
from rulesrun.syntax import limits

_NO_ENTRIES: list[Entry] = []


def before_working_out(m: Machine, workings: list[int]) -> None:
    """One line is about to set the holder of each of these workings."""
    table = m
    found: list[Held] = []
    for number in workings:
        working = m.program.workings[number]
        parents = _parents(m, working.reads)
        serial = ABSENT
        if parents or working.is_fresh:
            table = _snapshot(m) if table is m else table
            serial = _add(m, Entry(0, number, table, parents, 0, NO_ITEMS))
        found.append(Held(working.holder, serial))
    for held in found:
        _hold(m, held)
    _prune(m)


def after_choosing(m: Machine, number: int, chooser: int) -> None:
    working = m.program.workings[number]
    value = _read(m, m.frames[-1], m.program.holders[working.holder])
    entry = Entry(0, number, _snapshot(m), _parents(m, working.reads), 1 << chooser, value)
    _hold(m, Held(working.holder, _add(m, entry)))
    _prune(m)


def receive(m: Machine, holder: int, handed_as: int) -> None:
    """A phase has been given a value that its caller held."""
    for held in m.frames[-2].held:
        if held.holder == handed_as:
            _hold(m, Held(holder, held.serial))


def tell(m: Machine, holder: int, seats: int) -> None:
    """These seats learn the whole of a holder's value."""
    value = _read(m, m.frames[-1], m.program.holders[holder])
    for held in m.held + m.frames[-1].held:
        if held.holder == holder:
            m.trail = [
                Entry(e.serial, e.working, e.table, e.parents, e.knowers | seats, value)
                if e.serial == held.serial
                else e
                for e in m.trail
            ]
            if all_seats(m.program) & ~seats == 0:
                _hold(m, Held(holder, ABSENT))
                _prune(m)


def give_away(m: Machine, number: int, seats: int) -> None:
    """These seats learn something that may have been worked out from secrets."""
    parents = _parents(m, m.program.workings[number].reads)
    if parents:
        table = _snapshot(m)
        try:
            value = _work_out(clone(table), number)
        except Fault:
            return
        _add(m, Entry(0, number, table, parents, seats, value))
        _prune(m)


def forget_all(m: Machine) -> None:
    m.trail, m.held = _NO_ENTRIES, NOTHING_HELD
    for frame in m.frames:
        frame.held = NOTHING_HELD


def imagine_afresh(m: Machine, seat: int, state: Unsigned, must_fit: bool) -> bool:
    """Gives `m`, whose faces are imagined, secrets to match. False if they are not ones that the
    seat could believe. Unless they `must_fit`, what it was told of them in part is ignored."""
    serials: list[int] = []
    values: list[list[int]] = []
    for entry in m.trail:
        working, is_told = m.program.workings[entry.working], entry.knowers >> seat & 1
        value = entry.value
        if not is_told or (must_fit and entry.parents and not working.is_choice):
            table = clone(entry.table)
            table.faces = [
                face if card == len(m.where) or table.known[card] >> seat & 1 else m.faces[card]
                for card, face in enumerate(table.faces)
            ]
            table.is_imagined, table.chance = True, chance.branch(state, len(serials))
            _put_all(table, serials, values)
            try:
                value = _work_out(table, entry.working)
            except Fault:
                return False
            if is_told and value != entry.value:
                return False
        serials.append(entry.serial)
        values.append(value)
    _put_all(m, serials, values)
    return True


def some_of(m: Machine, items: list[int], least: int, most: int) -> list[int]:
    """A choice of several, made at random."""
    picked = items.copy()
    m.chance = chance.advanced(chance.shuffle(m.chance, picked))
    return picked[
        : max(0, least) + chance.below(m.chance, max(0, min(most, len(items)) - least) + 1)
    ]


def packed(combo: Combo) -> list[int]:
    return [combo.worth, combo.table, combo.recipe, len(combo.tie), *combo.tie, *combo.cards]


def _work_out(table: Machine, number: int) -> list[int]:
    begin_peeking(table)
    holder = table.program.workings[number].holder
    value = table.program.redo[number](table, table.frames[-1])
    return (
        value if holder == ABSENT else _read(table, table.frames[-1], table.program.holders[holder])
    )


def _snapshot(m: Machine) -> Machine:
    table = unrecorded_clone(m)
    table.trail, table.picks, table.keeps_secrets = _NO_ENTRIES, NO_ITEMS, False
    return table


def _all_held(m: Machine) -> list[Held]:
    return m.held + [held for frame in m.frames for held in frame.held]


def _parents(m: Machine, holders: list[int]) -> list[int]:
    return [held.serial for held in _all_held(m) if held.holder in holders]


def _add(m: Machine, entry: Entry) -> int:
    m.secrets_made += 1
    entry.serial = m.secrets_made
    m.trail = [*m.trail, entry]
    return entry.serial


def _hold(m: Machine, new: Held) -> None:
    """With no serial, the holder's value is no secret."""
    is_counter = m.program.holders[new.holder].store == IN_COUNTERS
    others = m.held if is_counter else m.frames[-1].held
    now = [held for held in others if held.holder != new.holder]
    if new.serial != ABSENT:
        now.append(new)
    if is_counter:
        m.held = now
    else:
        m.frames[-1].held = now


def _prune(m: Machine) -> None:
    """Keeps what the secrets still held rest on, and what was told of that."""
    held = [one.serial for one in _all_held(m)]
    needed = held.copy()
    for entry in reversed(m.trail):
        if entry.serial in needed:
            needed += entry.parents
    kept = [
        entry
        for entry in m.trail
        if entry.serial in needed
        or (entry.knowers and all(p in needed for p in entry.parents) and entry.parents)
    ]
    while len(kept) > limits.SECRET_STEPS:
        # What was told goes first, since forgetting it gives nothing away.
        places = [place for place, entry in enumerate(kept) if entry.serial not in needed]
        places += [place for place, entry in enumerate(kept) if entry.serial not in held]
        del kept[places[0] if places else 0]
    m.trail = kept


def _put_all(m: Machine, serials: list[int], values: list[list[int]]) -> None:
    for depth, frame in enumerate(m.frames):
        for held in m.held + frame.held if depth == 0 else frame.held:
            if held.serial in serials:
                _put(m, frame, m.program.holders[held.holder], values[serials.index(held.serial)])


def _read(m: Machine, frame: Frame, holder: Holder) -> list[int]:
    if holder.store == IN_COUNTERS:
        return m.values[holder.slot : holder.slot + holder.size]
    if holder.store == IN_COMBOS:
        return packed(frame.combos[holder.slot][0]) if frame.combos[holder.slot] else NO_ITEMS
    return frame.lists[holder.slot] if holder.store == IN_LISTS else [frame.numbers[holder.slot]]


def _put(m: Machine, frame: Frame, holder: Holder, value: list[int]) -> None:
    if holder.store == IN_COUNTERS:
        for index, number in enumerate(value):
            m.values[holder.slot + index] = number
    elif holder.store == IN_LISTS:
        frame.lists[holder.slot] = value
    elif holder.store != IN_COMBOS:
        frame.numbers[holder.slot] = value[0]
    elif value:
        cards = 4 + value[3]
        frame.combos[holder.slot] = [
            Combo(value[0], value[4:cards], value[1], value[2], value[cards:])
        ]
