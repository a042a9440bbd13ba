"""What is outside the subset is refused, with its file and line."""

import pytest
from both_ways import load

from rulesrun import native

PROGRAM = """
@define
class Point:
    x: int
TABLE = [1, 2]
def main(n: int, xs: list[int], p: Point, flags: list[bool]) -> int:
    {}
    return 0
"""


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("name = 'Ann'", "the type str"),
        ("seen = {1: 2}", "`{1: 2}` is not in the subset"),
        ("with p: pass", "`with p:` is not in the subset"),
        ("f = lambda: 1", "is not in the subset"),
        ("print(n)", "`print` can't be called"),
        ("n = 0.5", "int is needed here, not float"),
        ("n = xs", "don't go together"),
        ("flags[0] = n", "bool is needed here, not int"),
        ("maybe: int | None = None", "is not in the subset"),
        ("n = p.y", "Point has no field y"),
        ("n = p == p", "compared only with `is`"),
        ("n = n ** n", "not in the subset"),
        ("n = n < 1 << 64", "doesn't fit in 64 bits"),
        ("xs = xs[:-1]", "can't be negative"),
        ("xs = xs[::2]", "[::-1]"),
        ("xs[1:] = xs", "is not in the subset"),
        ("TABLE.append(n)", "a constant can't be changed"),
        ("TABLE[0] = n", "a constant can't be changed"),
        ("p = Point()", "the argument x is missing"),
        ("p = Point(1, 2)", "too many arguments"),
        ("n = missing", "missing is not defined"),
        ("later += 1", "later has no value yet"),
        ("raise ValueError", "only Fault can be raised"),
        ("n = len(n)", "a list is needed"),
        ("for pair in enumerate(xs): pass", "unpacked at once"),
        ("xs.sort(key=lambda x: p)", "compared only with `is`"),
    ],
)
def test_refused(line, reason):
    module, sources = load(PROGRAM.format(line))
    with pytest.raises(native.Refusal) as refusal:
        native.translated([module.main], sources=sources)
    assert str(refusal.value).startswith("program.py:7: ")
    assert reason in str(refusal.value)


def test_a_refusal_in_a_called_function_names_its_own_line():
    module, sources = load("def bare(n): return n\ndef main(n: int) -> int: return bare(n)")
    with pytest.raises(native.Refusal, match=r"program\.py:2: bare has no annotation for n"):
        native.translated([module.main], sources=sources)
