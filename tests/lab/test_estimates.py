import random

import pytest

from rulesrun.lab import estimates
from rulesrun.lab.estimates import Products, Sums


def sums(xs, ys=None):
    return Sums.of((xs, ys or [1] * len(xs)))


@pytest.mark.parametrize(
    ("hits", "trials", "low", "high"),
    # Newcombe (1998), "Two-sided confidence intervals for the single proportion", score method.
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611)],
)
def test_shares_get_wilsons_interval(hits, trials, low, high):
    found = estimates.share(sums([1] * hits + [0] * (trials - hits)))
    assert (found["low"], found["high"]) == pytest.approx((low, high), abs=0.0005)


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (6, 2.571), (10, 2.262), (100, 1.984)])
def test_means_get_students_interval(count, t):
    found = estimates.mean(sums([-1, 1] * (count // 2)))
    assert found["high"] == pytest.approx(t / (count - 1) ** 0.5, rel=0.01)


def test_one_game_gives_no_interval():
    assert estimates.mean(sums([7])) == {"value": 7, "low": None, "high": None, "games": 1}


def test_seats_that_move_together_count_as_one_game():
    alone = estimates.share(sums([1, 0] * 50))
    in_fours = estimates.share(sums([4, 0] * 50, [4] * 100))
    assert in_fours["low"] == pytest.approx(alone["low"], abs=0.001)


def test_intervals_cover_the_truth_when_events_come_in_clusters():
    rng, covered = random.Random(1), 0
    for _ in range(600):
        ys = [rng.randint(0, 6) for _ in range(80)]
        found = estimates.share(sums([y * (rng.random() < 0.3) for y in ys], ys))
        covered += found["low"] <= 0.3 <= found["high"]
    assert 0.925 <= covered / 600 <= 0.975


def test_pairing_finds_a_small_change_in_a_noisy_figure():
    rng = random.Random(2)
    before = [rng.randint(0, 1000) for _ in range(100)]
    after = [value + rng.randint(0, 2) for value in before]
    ones = [1] * 100
    both = Products.of((before, ones), (after, ones))
    change, p_value = estimates.difference(sums(before), sums(after), both, is_share=False)
    assert 0.5 < change["low"] < 1 < change["high"] < 1.5
    assert p_value < 1e-9


def test_a_share_is_tested_like_the_exact_binomial():
    # 60 or more heads in 100, or 40 or fewer, has chance 0.0569.
    found = estimates.share_p_value(sums([1] * 60 + [0] * 40), 0.5)
    assert found == pytest.approx(0.0569, abs=0.003)
    assert estimates.share_p_value(sums([1] * 5), 0.25) == 1


def test_holm_stops_at_the_first_that_fails():
    assert estimates.beyond_noise([0.04, 0.01, 0.03, 0.005], 0.05) == [False, True, False, True]
