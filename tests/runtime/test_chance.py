from collections import Counter

from rulesrun.runtime import chance


def test_it_is_splitmix64():
    # The generator's published outputs for the seed 1234567.
    state, outputs = 1234567, []
    for _ in range(3):
        state, output = chance.below(state, 1 << 64)
        outputs.append(output)
    assert outputs == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_every_order_is_about_as_likely():
    orders = Counter()
    for seed in range(12_000):
        items = [0, 1, 2, 3]
        chance.shuffle(chance.from_seed(seed), items)
        orders[tuple(items)] += 1
    # 49.7 is the 0.1% point of chi-squared with 23 degrees of freedom.
    assert len(orders) == 24
    assert sum((count - 500) ** 2 / 500 for count in orders.values()) < 49.7
