"""The solver against a referee that tries every role for every physical card."""

from collections import Counter, namedtuple
from functools import cache
from itertools import combinations, product

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rulesrun import subset
from rulesrun.engine import combos
from rulesrun.ir.combo_model import ComboTable, Recipe, Term
from rulesrun.lower import combo_tables

FACES = range(6)
Match = namedtuple("Match", "worth tie recipe faces")


def plain(matches):
    return [Match(m.worth, tuple(m.tie), m.recipe, tuple(m.faces)) for m in matches]


def has_pattern(term):
    return bool(term.same or term.different or term.running or term.total)


def fits(term, faces):
    columns = [*term.same, *term.different, term.running, term.total and term.total[0]]
    if any(column[face] is None for column in columns if column for face in faces):
        return False
    run = sorted(term.running[face] for face in faces) if term.running else []
    return (
        all(c[a] == c[b] for a, b in combinations(faces, 2) for c in term.same)
        and all(c[a] != c[b] for a, b in combinations(faces, 2) for c in term.different)
        and all(value == run[0] + place for place, value in enumerate(run))
        and (not term.total or sum(term.total[0][face] for face in faces) == term.total[1])
    )


def term_tie(table, term, faces):
    """The best tie of these cards in this term, or None if they don't make it."""
    if not term.least <= len(faces) <= term.most:
        return None
    column = term.running or table.ties
    roles = [term.faces if face in table.wild else term.faces & {face} for face in faces]
    return max(
        (
            tuple(sorted((column[face] for face in played), reverse=True)) if table.ties else ()
            for played in product(*roles)
            if fits(term, played)
        ),
        default=None,
    )


def physical_matches(table, hand):
    """Pairs of the places in the hand, and the match that they make."""
    tie_of = cache(lambda term, faces: term_tie(table, term, faces))
    for index, recipe in enumerate(table.recipes):
        best = {}
        for roles in product(range(len(recipe.terms) + 1), repeat=len(hand)):
            parts = [
                (term, tuple(face for face, role in zip(hand, roles, strict=True) if role == n))
                for n, term in enumerate(recipe.terms, 1)
            ]
            ties = [tie_of(term, faces) for term, faces in parts]
            if None not in ties and any(
                face not in table.wild or (face in term.faces and not has_pattern(term))
                for term, faces in parts
                for face in faces
            ):
                places = frozenset(place for place, role in enumerate(roles) if role)
                best[places] = max(sum(ties, ()), best.get(places, sum(ties, ())))
        longest = any(term.longest for term in recipe.terms)
        for places, tie in best.items():
            if not (longest and any(places < other for other in best)):
                faces = tuple(sorted(hand[place] for place in places))
                worth = recipe.worth + recipe.per_card * len(faces)
                if recipe.worth_column:
                    worth += sum(recipe.worth_column[face] or 0 for face in faces)
                yield places, Match(worth, tie, index, faces)


def merit(table, matches):
    strengths = sorted(((match.worth, match.tie) for match in matches), reverse=True)
    return sum(match.worth for match in matches), -len(matches), table.ties and strengths


def best_partition(table, hand, found):
    spent = [({p for p in places if hand[p] not in table.reusable}, m) for places, m in found]

    def partitions(free):
        if not free:
            yield []
            return
        first = min(free)
        yield from partitions(free - {first})
        for places, match in spent:
            if first in places and places <= free:
                yield from ([match, *rest] for rest in partitions(free - places))

    for_free = {match for places, match in spent if not places and match.worth > 0}
    return max(merit(table, [*for_free, *chosen]) for chosen in partitions(set(range(len(hand)))))


@st.composite
def tables(draw):
    def column(values):
        return draw(st.tuples(*[st.sampled_from(values)] * len(FACES)))

    def rarely(strategy, otherwise=None):
        return draw(strategy) if draw(st.integers(0, 3)) == 3 else otherwise

    ranks = column([1, 2, 3, 4])
    columns = st.sampled_from([ranks, column([0, 1]), column([-1, 0, 1, 2, None])])
    some_faces = st.frozensets(st.sampled_from(FACES), min_size=1, max_size=3)

    def term():
        least = draw(st.sampled_from([1, 2, 1, 2, 3, 0]))
        return Term(
            least,
            least + draw(st.sampled_from([0, 1, 10**9])),
            rarely(some_faces, frozenset(FACES)),
            same=rarely(st.tuples(columns) | st.tuples(columns, columns), ()),
            different=rarely(st.tuples(columns), ()),
            running=rarely(columns),
            total=rarely(st.tuples(columns, st.integers(0, 6))),
            longest=rarely(st.booleans(), False),
        )

    recipes = tuple(
        Recipe(
            f"Combo {index}",
            None,
            tuple(term() for _ in range(draw(st.sampled_from([1, 1, 1, 2, 2, 3])))),
            worth=draw(st.sampled_from([2, 1, 3, 4, 0, -1])),
            per_card=rarely(st.integers(-1, 2), 0),
            worth_column=rarely(columns),
            exclusive=draw(st.integers(0, 11)) == 11,
        )
        for index in range(draw(st.integers(1, 3)))
    )
    return ComboTable(
        "Table",
        None,
        recipes,
        mode=draw(st.sampled_from(["partition", "single", "every"])),
        reusable=rarely(some_faces, frozenset()),
        wild=draw(st.frozensets(st.sampled_from(FACES), max_size=2)),
        ties=draw(st.sampled_from([ranks, None])),
    )


def check(table, numbers, hand):
    found = list(physical_matches(table, hand))
    distinct = sorted({match for _, match in found}, key=lambda m: (m.recipe, m.faces))
    assert plain(combos.matches(numbers, hand)) == distinct

    solution = combos.solve(numbers, hand)
    chosen = plain(solution.matches)
    assert solution.worth == sum(match.worth for match in chosen)
    assert tuple(solution.tie) == sum((match.tie for match in chosen), ())
    assert chosen == sorted(chosen, key=lambda match: -match.worth)
    exclusive = [match for match in distinct if table.recipes[match.recipe].exclusive]
    if exclusive or (distinct and table.mode == "single"):
        assert chosen == [max(exclusive or distinct, key=lambda match: (match.worth, match.tie))]
    elif table.mode == "every":
        assert Counter(chosen) == Counter(match for _, match in found)
    else:
        assert set(chosen) <= set(distinct)
        used = [face for match in chosen for face in match.faces if face not in table.reusable]
        assert Counter(used) <= Counter(hand)
        assert merit(table, chosen) == best_partition(table, hand, found)


hands = st.lists(st.sampled_from(FACES), min_size=2, max_size=5)


@pytest.mark.parametrize(
    ("copies", "entries", "few_faces"),
    [(5, 1000, 6), (5, 4, 0), (1, 1000, 0), (5000, 1000, 0)],
    ids=["one lens", "forgetful", "counts overflow", "too wide to count"],
)
@settings(
    max_examples=100,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(table=tables(), dealt=st.lists(hands, min_size=3, max_size=3))
def test_solver_agrees_with_brute_force(copies, entries, few_faces, table, dealt):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subset, "_MEMO_ENTRIES", entries)
        patch.setattr(combo_tables, "_FEW_FACES", few_faces)
        numbers = combo_tables.combo_table(0, table, [copies] * len(FACES))
        for hand in dealt:
            check(table, numbers, hand)
