"""Random programs give the same results both ways. SUBSET_PROGRAMS says how many to try."""

import os
import random
import re

import pytest
from both_ways import agree

pytest.importorskip("wasmtime")

START = """
@define
class Box:
    n: int
    items: list[int]
    other: Box | None = None
    @property
    def first(self) -> int: return self.items[0] if self.items else self.n
def bump(box: Box, n: int) -> int:
    box.n = (box.n * 3 + n) % 101
    box.items.append(n)
    del box.items[12:]
    return box.n
def risky(n: int) -> int:
    if n % 11 == 7: raise Fault(1, n)
    return n
def pick(flag: bool, a: int, b: int = 2) -> int: return a if flag else b
TABLE = [4, -1, 0, 9, 2]
"""
# <i> is an int, <b> a bool, <l> a list, <v> an int variable, <f> a function and <s> a block.
# The first row of each is for when the depth is used up.
FORMS = {
    "i": [
        "a; b; c; k; 0; 1; -3; 8; box.n; box.first; len(xs); True",
        "(<i> + <i>); (<i> - <i>); (<i> * <i> % 1009); (<i> // (<i> or 3)); (<i> % (<i> or -5))",
        "(<i> // 4); (<i> % 6); (<i> & <i>); (<i> ^ <i>); (<i> >> abs(<i>)); (-<i>); (~<i>); <b>",
        "(<i> and <i>); (<i> or <i>); (<i> if <b> else <i>); min(<i>, <i>); max(<i>, <i>, <i>)",
        "bump(box, <i>); risky(<i>); pick(<b>, <i>); pick(b=<i>, a=<i>, flag=<b>); TABLE[<i> % 5]",
        "sum(<l>); len(<l>); max(<l>, default=<i>); [*<l>, 1][0]; <l>.count(<i>)",
        "<f>(<i>, <i>, box); (<i> << (<i> & 3)); abs(<i>); next((a for a in <l> if a > k), <i>)",
        "sum(<i> for a in <l>[:3] if <b>); Box(<i>, <l>).first; (<l> + [5])[-1]; clone(box).first",
    ],
    "b": [
        "(a < b); (c == 1); (k > 0); True; False; (not xs); (box.other is None)",
        "(<i> < <i>); (<i> == <i>); (<i> <= <i> < <i>); (not <i>); (<b> and <b>); (<b> or <b>)",
        "(not <b>); (<i> in <l>); (<i> in (<i>, 1)); (<l> == <l>); (<l> < <l>); bool(<l>)",
        "any(<i> for b in <l>[:3]); all(<b> for c in range(<i> % 3)); (<b> if <b> else <b>)",
    ],
    "l": [
        "xs; box.items; TABLE; [a, b]; [1]",
        "[<i>, <i>]; (<l> + <l>); <l>[1:]; <l>[:abs(<i>)]; <l>[::-1]; ([<i>] * (<i> % 4))",
        "[<i> for c in <l>[:4] if <b>]; sorted(<l>); sorted(<l>[:], key=lambda a: a % 3 - k)",
        "(<l> if <b> else <l>); (<l> or <l>); list(range(<i> % 5, <i> % 7)); [<i>, *<l>, <i>]",
    ],
    "v": ["a; b; c; box.n"],
    "s": [
        "<v> = <i> % 997; <v> += <i> % 9; xs.append(<i>); xs = <l>[:9]; a, b = b, <i> % 50",
        "if <b>:<s>; if <i>:<s>\nelif <l>:<s>\nelse:<s>; if <b>: return <i> % 997",
        "for a in <l>[:3]:<s>\n if <b>: break; for c in range(<i> % 3):\n if <b>: continue<s>",
        "try:<s>\nexcept Fault as fault:\n c = fault.first % 99<s>",
        "box.other = clone(box)\nbox.other.other = None; bump(box, <i>)",
        "if xs: xs[<i> % 1] = <i>; if box.items: box.items[0] += <i> % 7; xs.insert(<i>, <i>)",
        "if (c := <i> % 13) > <i>:<s>",
    ],
}


def expand(chance, kind, depth, functions):
    if kind == "f":
        return chance.choice(functions)
    rows = FORMS[kind] if depth > 0 and chance.random() < 0.85 else FORMS[kind][:1]
    form = chance.choice(chance.choice(rows).split("; "))

    def part(match):
        if match[1] != "s":
            return expand(chance, match[1], min(depth - 1, 3), functions)
        lines = [expand(chance, "s", depth - 1, functions) for _ in range(chance.randint(1, 2))]
        return "".join("\n" + line for line in lines).replace("\n", "\n ")

    return re.sub(r"<(\w)>", part, form)


def program(seed):
    chance, text, functions = random.Random(seed), START, ["f"]
    text += "def f(a: int, k: int, box: Box) -> int: return bump(box, a) if k else a\n"
    for number in range(5):
        lines = ["a, b, c, xs = a % 997, 2, 0, [a]"]
        lines += [expand(chance, "s", 3, functions) for _ in range(chance.randint(0, 4))]
        lines += [f"return ({expand(chance, 'i', 2, functions)} + a + b + c + sum(xs)) % 997"]
        inside = "\n".join(lines).replace("\n", "\n ")
        text += f"def f{number}(a: int, k: int, box: Box) -> int:\n {inside}\n"
        functions = [*functions[-1:], "f", f"f{number}"] if number < 2 else functions
    text += "def main(a: int, k: int) -> list[int]:\n box, log = Box(a, [k]), [0]\n"
    for number in range(5):
        text += f" try: log += [f{number}(a, k, box), f{number}(k, 1, box), box.n, *box.items]\n"
        text += " except Fault as fault: log.append(fault.first)\n"
    return text + " return log\n"


@pytest.mark.parametrize("seed", range(int(os.environ.get("SUBSET_PROGRAMS", 12))))
def test_generated(seed):
    agree(program(seed), (0, 0), (3, -2), (-17, 5), (40, 1))
