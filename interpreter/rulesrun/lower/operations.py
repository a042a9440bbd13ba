"""Every operation of the IR, with its Python. `m` is the machine and `fr` the current frame;
Z, V and F are the machine's zones, counter values and faces. The plain numbers are frame slots
(runtime/program.py) and the built-in counters (check/model.py).
"""

from __future__ import annotations

# {t} is a fresh Python variable. In LOOPS, {0} takes each item of the list {1}.
LOOPS = {
    op: template.replace("LOOP", "{0} in {t}").replace("ITEMS", "({t} := {1})")
    for op, template in {
        "filter": "(ITEMS and [{0} for LOOP if {2}])",
        "prefer": "(ITEMS and [{0} for LOOP if {2}] or {t})",
        "prefer_unless": "(ITEMS and not {3} and [{0} for LOOP if {2}] or {t})",
        "map": "(ITEMS and [{2} for LOOP])",
        "any": "(any(True for LOOP if {2}) if ITEMS else False)",
        "all": "(not any(True for LOOP if not {2}) if ITEMS else True)",
        "total": "(values.bounded(sum([{2} for LOOP])) if ITEMS else 0)",
        "highest": "(max([{2} for LOOP]) if ITEMS else 0)",
        "lowest": "(min([{2} for LOOP]) if ITEMS else 0)",
        "with_highest": "(ITEMS and values.with_best(max, {t}, [{2} for LOOP]))",
        "with_lowest": "(ITEMS and values.with_best(min, {t}, [{2} for LOOP]))",
        "values_in": "(ITEMS and sorted({{{2} for LOOP}}.intersection({3})))",
    }.items()
}
# The commonest loops again, as statements that leave the result in {t}.
LOOP_STATEMENTS = {
    "filter": "{t} = []\nfor {0} in {1}:\n if {2}: {t}.append({0})",
    "prefer": "{t} = []; items = {1}\nfor {0} in items:\n"
    " if {2}: {t}.append({0})\n{t} = {t} or items",
    "prefer_unless": "{t} = []; items = {1}\nif not {3}:\n for {0} in items:\n"
    "  if {2}: {t}.append({0})\n{t} = {t} or items",
    "any": "{t} = False\nfor {0} in {1}:\n if {2}: {t} = True; break",
    "total": "{t} = 0\nfor {0} in {1}: {t} += {2}\nvalues.bounded({t})",
    "with_highest": "{t} = []; best = None\nfor {0} in {1}:\n key = {2}\n"
    " if best is None or key > best: {t} = [{0}]; best = key\n elif key == best: {t}.append({0})",
}

VALUES = LOOPS | {
    "constant": "{0}",
    "variable": "{0}",
    "table": "{0}",
    "maybe": "{0}",
    "call": "f{0}(m, {rest})",
    "let": "({2} if ({0} := {1}) is not None else 0)",
    "either": "({0} if {1} else {2})",
    # Numbers and truths
    "add": "({0} + {1})",
    "subtract": "({0} - {1})",
    "multiply": "values.bounded({0} * {1})",
    "bounded": "({t} if -LARGEST <= ({t} := {0}) <= LARGEST else values.bounded({t}))",
    "metered": "values.metered(m, {0})",
    "divide": "({0} // values.nonzero({1}))",
    "remainder": "({0} % values.nonzero({1}))",
    "equal": "({0} == {1})",
    "at_least": "({0} >= {1})",
    "at_most": "({0} <= {1})",
    "more_than": "({0} > {1})",
    "less_than": "({0} < {1})",
    "between": "({0} <= {1} <= {2})",
    "and": "({0} and {1})",
    "or": "({0} or {1})",
    "not": "(not {0})",
    # Lists
    "list": "({each})",
    "list_if_present": "values.those_present(({0},))",
    "those_present": "values.those_present({0})",
    "frozen": "tuple({0})",
    "join": "({0} + {1})",
    "range": "values.number_range({0}, {1})",
    "count": "len({0})",
    "is_any": "bool({0})",
    "item": "{0}[{1}]",
    "contains": "({1} in {0})",
    "same_items": "(sorted({0}) == sorted({1}))",
    "first": "({t}[0] if ({t} := {0}) else {1})",
    "top": "({t}[-1] if ({t} := {0}) else {1})",
    "top_few": "values.top_few({0}, {1})",
    "position": "values.position({0}, {1})",
    "union": "values.union(m, {0}, {1})",
    "without": "values.without(m, {0}, {1})",
    "random": "values.random_item(m, {0}, {1})",
    "some_player": "({t} if ({t} := {0}) >= 0 else values.some({t}, 0))",
    "some_card": "({t} if ({t} := {0}) >= 0 else values.some({t}, 1))",
    "some_name": "({t} if ({t} := {0}) >= 0 else values.some({t}, 2))",
    # The table
    "zone": "({0} + {1})",
    "slot": "({0} + {1})",
    "counter": "V[{0} + {1}]",
    "value_at": "V[{0} + {1}]",
    "cards": "Z[{0}]",
    "cards_of_players": "values.cards_of_players(m, {0}, {1})",
    "concatenation": "[{starred}]",
    "every_card": "values.metered(m, [card for zone in m.zones for card in zone])",
    "by_face": "{0}[F[{1}]]",
    "answers_to": "({1} in NAMES_OF[F[{0}]])",
    "card_name": "NAME_OF[F[{0}]]",
    "owner": "values.owner_of(m, {0})",
    "knows": "outcome.knows(m, {0}, {1})",
    "winners": "outcome.winners(m)",
    # Players
    "players": "m.active",
    "other_players": "values.without(m, m.active, ({0},))",
    "current_player": "m.turn",
    "left": "(({0} + 1) % SEATS)",
    "right": "(({0} - 1) % SEATS)",
    "next": "values.next_player(m, {0})",
    "seat": "({0} + 1)",
    "around": "values.around(m, {0})",
    "or_first_seat": "max({0}, 0)",
    "first_turn": "turns.first_turn(m, {0})",
    "next_turn": "({t} if ({t} := ({0} + m.direction) % SEATS) in m.active and not m.skips"
    " else turns.next_turn(m, {0}))",
    "take_extra_turn": "(turns.take_extra_turn(m) if m.extra_turns else -1)",
    "is_final_round": "(m.final_turns is not None)",
    "is_final_round_over": "(m.final_turns == ())",
    # Combos
    "best": "values.best(m, {0}, {1})",
    "matches": "values.matches(m, {0}, {1})",
    "makes": "values.makes(m, {0}, {1}, {2})",
    "no_combo": "values.NO_COMBO",
    "combo_worth": "{0}[0]",
    "combo_rank": "{0}[:2]",
    "combo_cards": "values.combo_cards(m, {0})",
    "combo_name": "values.combo_name(m, {0})",
    # Rules in progress
    "is_possible": "bool(o{0}(m, {1}, -1, -1, 0))",
    "can": "actions.can(m, {0}, {1})",
    "is_one_of": "(m.frames[{0}][2] in {1})",
    "of_event": "(lambda fr: {1})(m.frames[{0}])",
    "this_frame": "(len(m.frames) - 1)",
    "is_running": "flow.is_running(m, {0})",
    "is_settled": "flow.is_settled(m)",
    "has_waiting": "m.waiting",
    "answer": "m.answer",
    "was_answered": "(m.answer is not None)",
    "chance": "m.chance",
    "draw": "zones.draw(m, {each})",
}

# The three commonest things that a game does are written out, with a call for the rarer cases.
_MOVE_ONE_OF_FEW = """\
card = {0}; to = {1}; source = m.where[card]
if m.log is None and IS_PLAIN_ROUTE[to][source] and source not in m.clues and to not in m.lacks:
 Z[source].remove(card); Z[to].append(card); m.where[card] = to
 for seer in TELLS[to]: m.known[seer] |= 1 << card
else: zones.move_one(m, card, to, {2})"""
_CHOOSE_HELD = """\
cards = {3}
if not cards or m.where[cards[0]] not in IN_PLAIN_VIEW[{1}]:
 return choices.choose(m, {0}, {1}, {2}, cards, {4})
m.options = cards = sorted(cards) if F is FIRST_FACES else sorted(cards, key=F.__getitem__)
m.moves = moves = []
for card in cards: moves.append(FACE_MOVES[F[card]])
m.pause = 0; m.asked = {1}; m.question = ({0}, {4}, (), 1, 1)
return True"""
_START = """\
if len(m.frames) >= DEEPEST: raise flow.endless_chain(m)
action, card, first = {0}; frame = BLANK_FRAMES[action].copy()
frame[1] = {1}; frame[4] = card; frame[7] = {3}
if first is not None: frame[10] = first; frame[8] = 1
m.frames.append(frame); return"""

_IF_RECORDING = "if m.log is not None: "
EFFECTS = {
    "move": "zones.move(m, {each})",
    "move_one": "zones.move_one(m, {each})",
    "move_one_of_few": _MOVE_ONE_OF_FEW,
    "set_counter": "slot = {0} + {1}; value = {2}\n"
    "if m.log is None: V[slot] = value\nelse: turns.set_counter(m, slot, value)",
    "move_in_order": "zones.move(m, {each}keeps_order=True)",
    "move_openly": "zones.move(m, {0}, {1}, is_followed=True)",
    "move_under": "zones.move_under(m, {each})",
    "insert": "zones.insert(m, {each})",
    "take": "zones.take(m, {each})",
    "deal": "zones.deal(m, {each})",
    "refill": "zones.refill(m, {each})",
    "pass": "zones.pass_round(m, {each})",
    "swap_zones": "zones.swap_zones(m, {each})",
    "swap_cards": "zones.swap_cards(m, {each})",
    "hide_pick": "zones.hide_pick(m, {each})",
    "hide_order": "zones.hide_order(m, {each})",
    "shuffle": "zones.shuffle(m, {each})",
    "reveal": "zones.reveal(m, {each})",
    "reveal_that": "zones.reveal_that(m, {each})",
    "eliminate": "turns.eliminate(m, {each})",
    "bring_back": "turns.bring_back(m, {each})",
    "skip": "turns.skip(m, {each})",
    "extra_turn": "turns.extra_turn(m, {each})",
    "reverse": "turns.reverse(m)",
    "begin_turn": "m.turn = {0}; V[0] += 1\n"
    "if m.log is not None or m.expiring: turns.begin_turn(m)",
    "end_turn": "V[1 + {0}] = 0\nif m.expiring: turns.wear_off(m, -1, len(m.outer_turns))",
    "begin_final_round": "turns.begin_final_round(m)",
    "count_final_turn": "turns.count_final_turn(m, {each})",
    "undo_later": "turns.undo_later(m, {each})",
    "wear_off": "if m.expiring: turns.wear_off(m, {each})",
    "set_value": "V[{0} + {1}] = {2}",
    "set_chance": "m.chance = {0}",
    "set_last_actor": "m.last_actor = {0}",
    "cancel": "actions.cancel(m, {each})",
    "redirect": "actions.redirect(m, {each})",
    "fizzle": "actions.fizzle(m, fr)",
    "spend": "m.fuel -= {0}",
    "cover": "COVERED.add({0})",
    "say": _IF_RECORDING + "turns.say(m, {each})",
    "tell_phase": _IF_RECORDING + "turns.tell_phase(m, {each})",
    "tell_choice": _IF_RECORDING + "choices.tell_choice(m, {each})",
    "announce": _IF_RECORDING + "actions.announce(m, fr)",
    "note_trigger": _IF_RECORDING + "flow.note_trigger(m, fr)",
}
# Effects that can set off a trigger on cards.
MOVES_CARDS = frozenset(
    {
        "move",
        "move_in_order",
        "move_openly",
        "move_under",
        "insert",
        "take",
        "deal",
        "refill",
        "pass",
        "swap_zones",
        "swap_cards",
    }
)

# These can be asked afresh.
QUESTIONS = {
    "choose": "return choices.choose(m, {each})",
    "choose_held": _CHOOSE_HELD,
    "choose_more": "return choices.choose_more(m, {each})",
    "confirm": "return choices.confirm(m, {each})",
    "offer_with": "return actions.offer_with(m, {each})",
    "offer_card": "return actions.offer_card(m, {each})",
    "offer": "return actions.offer(m, {each})",
}
SUSPENSIONS = QUESTIONS | {
    "call": "return flow.enter(m, {each})",
    "leave": "return flow.leave(m, {each})",
    "leave_if_due": "return flow.leave_if_due(m)",
    "end_turns": "return turns.end_turns(m)",
    "finish": "return flow.finish(m)",
    "fire_waiting": "return flow.fire_waiting(m, {each})",
    "start": _START,
    "start_with": "return actions.start_with(m, {each})",
    "open_window": "return actions.open_window(m, {each})",
    "all_decide": "return turns.all_decide(m, {each})",
    "seat_done": "return turns.seat_done(m)",
    "at_phase": "return turns.at_phase(m, {each})",
    "at_turn": "return turns.at_turn(m, {each})",
}
