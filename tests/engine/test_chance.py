from collections import Counter

from rulesrun.engine import chance


def test_it_is_splitmix64():
    # The generator's published outputs for the seed 1234567.
    state, outputs = 1234567, []
    for _ in range(3):
        state = chance.advanced(state)
        outputs.append(chance.output(state))
    assert outputs == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_a_number_below_n_is_the_top_of_the_product():
    for state in range(0, 1 << 64, (1 << 64) // 997):
        for bound in (1, 2, 52, 10_000, 2**31):
            assert chance.below(state, bound) == chance.output(state) * bound >> 64


def test_every_order_is_about_as_likely():
    orders = Counter()
    for seed in range(12_000):
        items = [0, 1, 2, 3]
        chance.shuffle(seed, items)
        orders[tuple(items)] += 1
    # 49.7 is the 0.1% point of chi-squared with 23 degrees of freedom.
    assert len(orders) == 24
    assert sum((count - 500) ** 2 / 500 for count in orders.values()) < 49.7
