"""A bot's own luck: the numbers of Python's `random.Random(seed).random()`, which is MT19937."""

from __future__ import annotations

from attrs import define

from rulesrun.subset import Unsigned

_WORDS, _FAR = 624, 397
_WORD = 0xFFFFFFFF
_TOP_BIT = 0x80000000
_UNSEEDED = -1
FRACTIONS = 1 << 53


def _before_seeding() -> list[int]:
    words = [19650218]
    for place in range(1, _WORDS):
        words.append((1812433253 * (words[-1] ^ words[-1] >> 30) + place) & _WORD)
    return words


_BEFORE_SEEDING = _before_seeding()


@define(eq=False)
class Dice:
    """Seeding is the costly part, so it waits for the first roll. No roll takes any memory."""

    seed: Unsigned
    words: list[int]
    place: int = _UNSEEDED


def new_dice(seed: Unsigned) -> Dice:
    return Dice(seed, _BEFORE_SEEDING.copy())


def roll(dice: Dice) -> float:
    """From 0 up to 1, in steps of 1 / FRACTIONS."""
    if dice.place == _UNSEEDED:
        seed_both(dice, dice)
    high = _next_word(dice) >> 5
    return (high << 26 | _next_word(dice) >> 6) / FRACTIONS


def pick(luck: float, count: int) -> int:
    return int(luck * count)


def _next_word(dice: Dice) -> int:
    """Each word is twisted as it is needed, which comes to the same as twisting all at once."""
    words, place = dice.words, dice.place
    after = place + 1 if place + 1 < _WORDS else 0
    far = place + _FAR if place + _FAR < _WORDS else place + _FAR - _WORDS
    joined = words[place] & _TOP_BIT | words[after] & _TOP_BIT - 1
    word = words[far] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF
    words[place], dice.place = word, after
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18


def seed_both(one: Dice, other: Dice) -> None:
    """The reference code's `init_by_array`, with a key of one word or two. Each step waits for the
    last, so a processor seeds two in about the time of one."""
    words, others = one.words, other.words
    key, next_key = _key_word(one.seed, 0), _key_word(one.seed, 1)
    other_key, other_next = _key_word(other.seed, 0), _key_word(other.seed, 1)
    last, other_last = words[0], others[0]
    for step in range(1, _WORDS + 1):
        place = step if step < _WORDS else 1
        last = _mixed(words[place], last, 1664525, key)
        other_last = _mixed(others[place], other_last, 1664525, other_key)
        words[place], others[place] = last, other_last
        key, next_key = next_key, key
        other_key, other_next = other_next, other_key
    for step in range(2, _WORDS + 1):
        place = step if step < _WORDS else 1
        last = _mixed(words[place], last, 1566083941, -place)
        other_last = _mixed(others[place], other_last, 1566083941, -place)
        words[place], others[place] = last, other_last
    words[0], others[0] = _TOP_BIT, _TOP_BIT
    one.place, other.place = 0, 0


def _key_word(seed: Unsigned, index: int) -> int:
    return (seed >> 32) + 1 if index and seed >> 32 else seed & _WORD


def _mixed(word: int, last: int, multiplier: int, added: int) -> int:
    return ((word ^ (last ^ last >> 30) * multiplier) + added) & _WORD
