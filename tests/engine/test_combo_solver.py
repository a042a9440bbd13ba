"""Hands whose values are known from the games' own rules."""

import csv
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest
from attrs import evolve

from rulesrun.engine.combos import Match, Solution, matches, solve
from rulesrun.engine.faults import Trouble
from rulesrun.ir.combo_model import ComboTable, Recipe, Term
from rulesrun.lower.combo_tables import combo_table
from rulesrun.subset import Fault
from rulesrun.syntax import limits
from rulesrun.wording.combos import explain

OR_MORE = 10**9

CUTS = ["Sirloin", "Chateaubriand", "Fillet", "Bone", "Rib", "Lamb"]
SIRLOIN, CHATEAUBRIAND, FILLET, BONE, RIB, LAMB = range(6)

CARDS = [rank + suit for suit in "cdhs" for rank in "A23456789TJQK"] + ["Joker"]
JOKER = 52
ANY = frozenset(range(53))
ORDER = (*range(1, 14),) * 4 + (None,)
RANK = (14, *range(2, 14)) * 4 + (None,)
VALUE = (*range(1, 11), 10, 10, 10) * 4 + (None,)
SUIT = (*(face // 13 for face in range(52)), None)


def recipe(name, worth, *terms, **more):
    return Recipe(name, None, terms, worth, **more)


def cut(face, count=1):
    return Term(count, count, frozenset({face, CHATEAUBRIAND} if face == FILLET else {face}))


def cards(count, most=None, **pattern):
    return Term(count, most or count, ANY, **pattern)


def alike(count):
    return cards(count, same=(RANK,))


def table(*recipes, **more):
    return ComboTable("Hands", None, recipes, **more)


def hand(text, names=CARDS):
    return sorted(names.index(name) for name in text.split())


def lowered(combos, copies=1):
    named = [face for each in combos.recipes for term in each.terms for face in term.faces]
    return combo_table(7, combos, [copies] * (max(JOKER, *named) + 1))


def explained(combos, held):
    return explain(combos, solve(lowered(combos), held))


BEEF = table(
    recipe("Chateaubriand", 11, cut(CHATEAUBRIAND), cut(FILLET, 3)),
    recipe("Porterhouse", 9, cut(CHATEAUBRIAND), cut(FILLET), cut(BONE), cut(SIRLOIN, 2)),
    recipe("Fillet", 8, cut(FILLET, 3)),
    recipe("Sirloin", 7, cut(SIRLOIN, 3)),
    recipe("T-Bone", 6, cut(FILLET), cut(BONE), cut(SIRLOIN, 2)),
    recipe("L-Bone", 5, cut(BONE), cut(SIRLOIN, 2)),
    recipe("Rib Chop", 2, cut(BONE), cut(RIB)),
    recipe("Rib", 1, cut(RIB)),
    recipe("Lamb Chop Combo", 0, *map(cut, [LAMB, BONE, FILLET, SIRLOIN, RIB]), exclusive=True),
    reusable=frozenset({BONE}),
)
CRIBBAGE = table(
    recipe("Fifteen", 2, cards(2, OR_MORE, total=(VALUE, 15))),
    recipe("Pair", 2, alike(2)),
    recipe("Run", 0, cards(3, OR_MORE, running=ORDER, longest=True), per_card=1),
    mode="every",
)
GIN = table(
    recipe("Set", 0, cards(3, 4, same=(RANK,)), worth_column=VALUE),
    recipe("Run", 0, cards(3, 5, same=(SUIT,), running=ORDER), worth_column=VALUE),
)
POKER = table(
    recipe("Straight Flush", 8, cards(5, same=(SUIT,), running=RANK)),
    recipe("Straight Flush", 8, cards(5, same=(SUIT,), running=ORDER)),
    recipe("Four of a Kind", 7, alike(4), cards(1)),
    recipe("Full House", 6, alike(3), alike(2)),
    recipe("Flush", 5, cards(5, same=(SUIT,))),
    recipe("Straight", 4, cards(5, running=RANK)),
    recipe("Straight", 4, cards(5, running=ORDER)),
    recipe("Three of a Kind", 3, alike(3), cards(2)),
    recipe("Two Pair", 2, alike(2), alike(2), cards(1)),
    recipe("Pair", 1, alike(2), cards(3)),
    recipe("High Card", 0, cards(5)),
    mode="single",
    ties=RANK,
)


def test_every_beef_hand():
    with (Path(__file__).parents[1] / "data" / "beef-hands.csv").open(encoding="utf-8") as file:
        values = {row["cards"]: int(row["value"]) for row in csv.DictReader(file)}
    numbers = lowered(BEEF, copies=10)
    assert len(values) == 121
    assert {text: solve(numbers, hand(text, CUTS)).worth for text in values} == values


@pytest.mark.parametrize(
    ("text", "explanation"),
    [
        ("Fillet Bone Sirloin Sirloin Rib", "T-Bone 6 + Rib Chop 2 = 8"),
        ("Bone Sirloin Sirloin Sirloin Sirloin", "L-Bone 5 + L-Bone 5 = 10"),
        ("Fillet Fillet Fillet Sirloin Sirloin", "Fillet 8"),
        ("Bone Bone Bone Fillet Fillet", "no combo 0"),
        ("Lamb Bone Fillet Sirloin Rib", "Lamb Chop Combo 0"),
        ("Lamb Bone Fillet Fillet Rib", "Rib Chop 2"),
        ("", "no combo 0"),
    ],
)
def test_explanations(text, explanation):
    assert explained(BEEF, hand(text, CUTS)) == explanation


def test_a_combo_of_only_reusable_cards_counts_once():
    numbers = lowered(table(recipe("Bone", 3, cut(BONE)), reusable=frozenset({BONE})))
    assert solve(numbers, [BONE, BONE]).worth == 3


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("5c 5d 5h Js 5s", 28),
        ("4c 4d 5h 6s 6c", 24),
        ("7c 7d 8h 8s 9c", 24),
        ("3c 3d 3h 4s 5c", 21),
        ("9c Td Jh Qs Kc", 5),
        ("2c 4d 6h 8s Kc", 0),
    ],
)
def test_cribbage(text, points):
    assert solve(lowered(CRIBBAGE), hand(text)).worth == points
    suitless = [face % 13 for face in hand(text)]
    assert solve(lowered(CRIBBAGE), suitless).worth == points


def test_the_best_cribbage_hand_with_the_jack_of_the_starter():
    nob = recipe("Nob", 1, Term(1, 1, frozenset(hand("Js"))))
    numbers = lowered(evolve(CRIBBAGE, recipes=(*CRIBBAGE.recipes, nob)))
    assert solve(numbers, hand("5c 5d 5h Js 5s")).worth == 29


@pytest.mark.parametrize(
    ("text", "explanation"),
    [
        ("7c 7d 7h 8h 9h Ac 3d 5s Js Kd", "Run 24"),
        ("7c 7d 7s 7h 8h 9h Ac 3d 5s Kd", "Run 24 + Set 21 = 45"),
        ("Qc Kc Ac 2d 4d 6d 8h Th 3s 5s", "no combo 0"),
    ],
)
def test_rummy_melds_share_no_card(text, explanation):
    assert explained(GIN, hand(text)) == explanation


def test_poker_hands_rank_in_order():
    ladder = [
        ("7c 5d 4h 3s 2c", "High Card"),
        ("Ac Kd Qh Js 9c", "High Card"),
        ("2c 2d Ah Ks Qc", "Pair"),
        ("3c 3d 6h 4s 2c", "Pair"),
        ("3c 3d 6h 5s 2c", "Pair"),
        ("Qc Qd Jh Js Ac", "Two Pair"),
        ("Kc Kd 2h 2s 3c", "Two Pair"),
        ("Kc Kd 2h 2s 4c", "Two Pair"),
        ("2c 2d 2h 4s 3c", "Three of a Kind"),
        ("Ac 2d 3h 4s 5c", "Straight"),
        ("2d 3h 4s 5c 6c", "Straight"),
        ("Td Jh Qs Kc Ac", "Straight"),
        ("7c 5c 4c 3c 2c", "Flush"),
        ("2c 2d 2h As Ac", "Full House"),
        ("3c 3d 3h 2s 2c", "Full House"),
        ("2c 2d 2h 2s 3c", "Four of a Kind"),
        ("Ac 2c 3c 4c 5c", "Straight Flush"),
        ("Ts Js Qs Ks As", "Straight Flush"),
    ]
    numbers = lowered(POKER)
    solutions = [solve(numbers, hand(text)) for text, _ in ladder]
    assert [explain(POKER, solution) for solution in solutions] == [name for _, name in ladder]
    strengths = [(solution.worth, *solution.tie) for solution in solutions]
    assert strengths == sorted(set(strengths))


def test_best_five_of_seven():
    assert solve(lowered(POKER), hand("Kc Kd 9h 9s 4c 4d Qh")) == Solution(
        2, [13, 13, 9, 9, 12], [Match(2, [13, 13, 9, 9, 12], 8, hand("Kc Kd 9h 9s Qh"))]
    )


def test_poker_frequencies_from_tens_to_aces():
    numbers = lowered(POKER)
    deck = [face for face in range(52) if RANK[face] >= 10]
    assert Counter(
        explain(POKER, solve(numbers, list(five))) for five in combinations(deck, 5)
    ) == {
        "Straight Flush": 4,
        "Four of a Kind": 5 * 16,
        "Full House": 5 * 4 * 4 * 6,
        "Straight": 4**5 - 4,
        "Three of a Kind": 5 * 4 * 6 * 4**2,
        "Two Pair": 10 * 6**2 * 12,
        "Pair": 5 * 6 * 4 * 4**3,
    }


@pytest.mark.parametrize(
    ("text", "name", "tie"),
    [
        ("Joker 3c 7d 9h Ks", "Pair", (13, 13, 9, 7, 3)),
        ("Joker 5c 6d 7h 8s", "Straight", (9, 8, 7, 6, 5)),
        ("Joker Jc Qd Kh As", "Straight", (14, 13, 12, 11, 10)),
        ("Joker Joker 5c 7c 9c", "Straight Flush", (9, 8, 7, 6, 5)),
        ("Joker 4c 4d 9h 9s", "Full House", (9, 9, 9, 4, 4)),
    ],
)
def test_a_wild_takes_its_best_place(text, name, tie):
    numbers = lowered(evolve(POKER, wild=frozenset({JOKER})))
    solution = solve(numbers, hand(text))
    assert (explain(POKER, solution), tuple(solution.tie)) == (name, tie)


def test_wilds_alone_match_only_where_they_are_named():
    jokers = recipe("Jokers", 5, Term(3, 3, frozenset({JOKER})))
    combos = table(recipe("Set", 9, alike(3)), jokers, wild=frozenset({JOKER}))
    assert explained(combos, hand("Joker Joker Joker")) == "Jokers 5"


def test_a_wild_in_a_total_takes_a_value_that_some_card_has():
    fifteen = recipe("Fifteen", 2, cards(2, total=(VALUE, 15)))
    numbers = lowered(table(fifteen, wild=frozenset({JOKER})))
    assert [match.faces for match in matches(numbers, hand("4c 5c Joker"))] == [hand("5c Joker")]


def test_thousands_of_cards():
    assert solve(lowered(BEEF), [SIRLOIN] * 3000 + [RIB] * 2000).worth == 9000
    pile = recipe("Pile", 0, Term(1, OR_MORE, frozenset(range(5000)), longest=True), per_card=1)
    assert solve(lowered(table(pile)), [0] * 2500 + [1] * 2500).worth == 5000


@pytest.mark.parametrize(
    ("combos", "held"),
    [
        (table(recipe("Any", 1, cards(1, OR_MORE))), tuple(range(40))),
        (table(recipe("Any", 1, Term(3, 3, frozenset(range(5000))))), tuple(range(5000))),
        (CRIBBAGE, (4,) * 3000),
        (BEEF, tuple(sorted(list(range(5)) * 1000))),
    ],
    ids=["subsets", "faces", "copies", "partitions"],
)
def test_too_long_a_search_is_a_fault(combos, held):
    with pytest.raises(Fault) as caught:
        solve(lowered(combos), list(held))
    assert caught.value.args[:3] == (Trouble.TOO_MANY_WAYS, 7, len(held))


@pytest.mark.parametrize(
    ("text", "melds"),
    [
        ("2c 2d 2h", "2c 2d"),
        ("2c 3c 4c", "2c 3c"),
        ("2c 2d 3c 3d", "2c 2d, 3c 3d"),
        ("2c 2c 2d 3c 3c 4c 4d", "2c 2d, 2c 3c, 3c 4c"),
        ("2c 2d 2h 3d 3h 4h 4s", "2c 2h, 2d 3d, 3h 4h"),
    ],
)
def test_of_equal_partitions_the_first_releases_is_chosen(text, melds):
    steps = recipe("Steps", 2, cards(2, same=(SUIT,), running=ORDER))
    numbers = lowered(table(recipe("Pair", 2, alike(2)), steps), copies=2)
    found = solve(numbers, hand(text)[::-1]).matches
    assert [match.faces for match in found] == [hand(meld) for meld in melds.split(",")]


def test_twenty_one_cards_with_six_jokers():
    rummy = table(
        recipe("Set", 0, cards(3, OR_MORE, same=(RANK,)), worth_column=VALUE),
        recipe("Run", 0, cards(3, OR_MORE, same=(SUIT,), running=ORDER), worth_column=VALUE),
        wild=frozenset({JOKER}),
    )
    # Five jokers fill the gaps in all four suits.
    held = hand("2c 3c 5c 6c 8c 3d 4d 6d 7d 9h Th Qh 4s 5s 7s" + " Joker" * 6)
    solution = solve(lowered(rummy, copies=6), held)
    assert (solution.worth, len(solution.matches)) == (24 + 20 + 29 + 16, 4)


def test_what_is_remembered_still_costs_its_steps(monkeypatch):
    suits = [hand(" ".join(rank + suit for rank in "A2345")) for suit in "cdhs"]
    numbers = lowered(table(GIN.recipes[1]))
    monkeypatch.setattr(limits, "COMBO_SEARCH", 60)
    assert [len(matches(numbers, suit)) for suit in suits] == [6] * 4
    for each in (numbers, lowered(table(GIN.recipes[1]))):
        with pytest.raises(Fault):
            matches(each, [face for suit in suits for face in suit])


def test_a_list_that_names_a_card_twice():
    numbers = lowered(GIN)
    assert solve(numbers, hand("3c 4c 5c")).worth == 12
    # Counted in one bit each, two twos of clubs would carry over into a three.
    assert solve(numbers, hand("2c 2c 4c 5c")).worth == 0
