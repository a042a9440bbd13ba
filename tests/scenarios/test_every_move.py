"""In generated games, each way that the manual gives to write a legal move makes that move, and
`cannot` fails for it. RULESRUN_FUZZ=50 tries 50 times as many games."""

import os
import random
from collections import Counter

import pytest
from program_maker import make_program

import rulesrun
from rulesrun.scenarios.suite import Suite
from rulesrun.scenarios.writing import quoted

GAMES = 12 * int(os.environ.get("RULESRUN_FUZZ", "1"))
# Every generated game also gets marked cards, face-down cards and combos to choose from.
STOCKED = """  deal 3 cards from deck to each player's hand
  deal 1 card from deck to each player's row
  each player in turn: add 1 to (first of my hand)'s marks
  each player in turn: may choose 2 things from everyone's row + my hand
  each player in turn: may choose a set from Sets in my hand
"""


def ways_to_write(move, others):
    """Worked out from what the move points at, and not from the words that the runner expects."""
    action = [move.action] if move.action else []
    place = []
    if move.zone:
        name, owner = move.zone
        place = [name] if owner is None else [f"P{owner + 1}", name]
    yield [move.label]
    if ":" in move.label and move.cards:
        combo = move.label.removeprefix(f"{move.action} ").partition(":")[0]
        yield [*action, combo, *move.cards]
        yield [*action, combo, *reversed(move.cards)]
    elif move.cards:
        rivals = [other for other in others if other.action == move.action]
        if all(other.cards != move.cards for other in rivals):
            yield [*action, *move.cards]
    elif move.position:
        yield [*action, *place, move.position]
        if all(move.position != other.position for other in others):
            yield [*action, move.position]
    elif move.zone:
        yield [*action, *place]
    elif move.player is not None:
        yield [*action, f"P{move.player + 1}"]
    else:
        last = move.label.removeprefix(f"{move.action} ")
        yield action if last == move.action else [*action, last]


def spellings(state):
    """Each legal move, alone and with each choice that follows, and the ways to write them."""
    moves = state.legal_moves()
    for move in moves:
        ways = list(ways_to_write(move, [other for other in moves if other != move]))
        yield from (([move], way) for way in ways)
        after = state.clone()
        after.apply(move)
        if after.current_player != state.current_player or after.is_over:
            continue
        if after.view(after.current_player).to_dict()["decision"]["kind"] == "choose":
            then, *others = after.legal_moves()
            for more in ways_to_write(then, others):
                yield from (([move, then], way + more) for way in ways)


def line(words, joint):
    return joint.join(str(word) if isinstance(word, int) else quoted(word) for word in words)


def cases(text, seed):
    """The lines that lead to a position, a seat, the moves, their words, and the log after them."""
    chooser = random.Random(seed)
    state = rulesrun.load("made.rules", texts={"made.rules": text}).new_state(seed, record=True)
    before = [f"given seed {seed}"]
    while not state.is_over and state.decisions < 12:
        seat = f"P{state.current_player + 1}"
        for moves, words in spellings(state):
            after = state.clone()
            for move in moves:
                after.apply(move)
            if after.is_over:
                _ = after.scores, after.winners
            yield before, seat, moves, words, after.log
        move = chooser.choice(state.legal_moves())
        before = [*before, f"{seat}: {quoted(move.label)}"]
        state.apply(move)


def playable(number):
    chooser = random.Random(number)
    while True:
        text = make_program(chooser).replace(STOCKED.partition("\n")[0] + "\n", STOCKED, 1)
        try:
            return text, list(cases(text, number))
        except rulesrun.RulesError:
            continue


@pytest.mark.parametrize("number", range(GAMES))
def test_each_way_to_write_a_legal_move(number):
    text, found = playable(number)
    found = random.Random(number).sample(found, min(len(found), 60))
    tests = []
    for index, (before, seat, _, words, _) in enumerate(found):
        written = line(words, " " if index % 2 else ", ")
        for verb in (f"{seat}:", f"expect {seat} cannot"):
            tests.append("\n  ".join([f'test "{index} {verb}"', *before, f"{verb} {written}"]))
    texts = {"made.rules": text, "made.test.rules": "\n".join(tests)}
    results = list(Suite.load("made.rules", texts).run_all())
    for (_, seat, _, words, log), made, denied in zip(
        found, results[::2], results[1::2], strict=True
    ):
        assert made.status == "passed", str(made.problems[0])
        assert [event.parts for event in made.events] == [event.parts for event in log], words
        assert denied.status == "failed", words
        assert denied.problems[0].message.startswith(f"{seat} can ")


def test_the_games_offer_every_sort_of_move():
    seen = Counter()
    for number in range(4):
        for _, _, moves, _, _ in playable(number)[1]:
            move = moves[0]
            seen.update(
                marked="(marks" in move.label,
                combo=len(move.cards) > 1,
                face_down=bool(move.position),
                player=move.player is not None,
                chain=len(moves) > 1,
            )
    assert all(seen.values()), seen
