"""Each construct gives what Python gives."""

import itertools
import random

import pytest
from both_ways import agree, build

pytest.importorskip("wasmtime")

PAIRS = list(itertools.product([-70, -8, -3, -1, 0, 1, 2, 7, 64, 1000], repeat=2))
_chance = random.Random(0)
LISTS = [[_chance.randrange(-9, 30) for _ in range(n)] for n in (0, 1, 2, 3, 8, 21, 64, 300)]


@pytest.mark.parametrize(
    "values",
    [
        "a + b, a - b, a * b, -a, +a, ~a, a & b, a | b, a ^ b, abs(a), 2 ** 10",
        "a // (b or 5), a % (b or 5), a // 4, a % 4, a // 7, a % 7, a // -3, a % -3, a // 1",
        "a >> abs(b), a >> 2, a << 3, a << (b & 31), a >> 70, a.bit_count(), a.bit_length()",
        "a < b, a <= b < 7, a == b != 0, 0 < a < b < 100, not a, bool(b), (a > 0) + (b > 0)",
        "a and b, a or b, a and b or 5, a > 0 and b, (a > 0) & (b > 0), (a > 0) | b, 0 or a",
        "a if a > b else b, min(a, b), max(a, b, 3), min(4, 2), (c := a + 1) * c, c",
        "a in (1, 2), a not in [b, 7], a in [], int(a > b), not (a and not b)",
        "int(a / 3), int(math.sqrt(abs(a)) * 100), a < 0.5, a < math.inf, int(-float(b) * 1.5)",
    ],
)
def test_numbers(values):
    agree(f"def main(a: int, b: int) -> list[int]: return [{values}]", *PAIRS)


def test_unsigned():
    text = """
    STRIDE: Unsigned = 0x9E3779B97F4A7C15
    def main(a: Unsigned, n: int) -> list[Unsigned]:
        b = (a + STRIDE) & ALL_BITS
        small: int = b % 1000
        return [b >> n, (b << n) & ALL_BITS, b * b & ALL_BITS, b // 7, b > 5, max(b, 9),
                ~b & ALL_BITS, small - 2000 < 0, b.bit_length(), b.bit_count(), float(b) > 0,
                n & ALL_BITS, 1 << 63]
    """
    agree(text, *itertools.product([0, 1, 2**63, 2**64 - 1], [0, 1, 63, 64, 90]))


def test_floats():
    text = """
    def main(xs: list[float], n: int) -> list[float]:
        total = 0
        for x in xs:
            total += x / n
        zeros: list[float] = [0] * n
        zeros[1] += 0.5
        return [total, sum(xs), sum(x * x for x in xs), max(xs), abs(xs[0]), n / 7,
                *sorted(xs), *zeros]
    """
    agree(text, ([-0.1, 0.7, 1e16, 0.3, -1e16], 3))


@pytest.mark.parametrize(
    "values",
    [
        "xs[:], xs[2:], xs[:2], xs[1:5], xs[5:1], xs[::-1], xs.copy(), list(xs), xs + xs, xs * 2",
        "[*xs, 1], [0, *xs, *range(3), 2], [*xs], [7] * len(xs), [1] * -1, xs or [4], []",
        "[x * 2 for x in xs], [x for x in xs if x > 3 if x % 2], [y for x in xs for y in range(x)]",
        "[x for x in reversed(xs)], [i * x for i, x in enumerate(xs, 1)], list(reversed(xs))",
        "[a - b for a, b in zip(xs, xs[::-1], strict=True)], [i for i in range(len(xs)) if xs[i]]",
        "list(range(len(xs))), list(range(3, len(xs), 4)), list(range(len(xs), -1, -3))",
        "list(reversed(range(1, len(xs), 3))), list(range(0, 9, len(xs) - 4)), list(range(5, 2))",
        "[sum(xs), sum(x > 0 for x in xs), sum(xs, 5), any(xs), all(xs), any(x > 28 for x in xs)]",
        "[min(xs, default=-1), max((x % 7 for x in xs), default=0)]",
        "[max([*xs, 0], key=lambda x: x % 5), min(range(9), key=lambda x: -x // 3)]",
        "[3 in xs, xs.count(3), [*xs, 3].index(3), not xs, xs[-1] if xs else 0, len(xs)]",
        "[xs == xs[::-1], xs != xs[:], xs < xs[1:], xs >= xs[:2], xs <= xs, xs > [], xs is xs[:]]",
        "[next((x for x in xs if x > 20), -1), xs[:1] in [[1], xs], [xs, []].index([])]",
        "sorted(xs), sorted(xs, reverse=True), sorted(x % 5 for x in xs), sorted(xs, key=abs)",
        "sorted(xs, key=lambda x: x % 3), sorted(xs, key=lambda x: x % 3, reverse=True)",
        "sorted(xs, key=lambda x: [x % 2, -x // 4]), sorted(xs, key=lambda x: -x / 2)",
        "sorted(range(len(xs)), key=xs.__getitem__), *sorted([[x % 3, x] for x in xs])",
    ],
)
def test_list_expressions(values):
    text = f"def main(xs: list[int]) -> list[list[int]]: return [{values}]"
    agree(text, *[[xs] for xs in LISTS])


def test_changing_lists():
    text = """
    def grown(xs: list[int]) -> int:
        xs.extend(range(50))
        return 0

    def main(given: list[int]) -> list[list[int]]:
        xs = given + [1, 2, 3, 4]
        alias, taken = xs, [xs.pop(), xs.pop(0), xs.pop(-2)]
        xs.insert(0, 5); xs.insert(999, 6); xs.insert(-1, 7); xs.remove(5)
        xs += xs
        xs += [9]
        xs.extend(x + 1 for x in given)
        xs[0], xs[-1] = xs[-1], xs[0]
        del xs[1]
        del xs[-1]
        xs[1] = grown(xs)
        xs[grown(xs)] += grown(xs) + xs[grown(xs)]
        xs.reverse()
        late = []
        for x in xs:
            if len(xs) < 400:
                xs.append(x)
            late.append(x)
        del late[7:]
        late.sort(key=lambda x: -x)
        emptied = xs[:]
        emptied.clear()
        return [alias, taken, late, emptied]
    """
    agree(text, *[[xs] for xs in LISTS])


def test_heap():
    text = """
    def main(xs: list[int]) -> list[list[int]]:
        heap: list[list[int]] = []
        for place, x in enumerate(xs):
            heapq.heappush(heap, [x, place])
        return [heapq.heappop(heap) for _ in range(len(xs) // 2)] + heap
    """
    agree(text, *[[xs] for xs in LISTS])


def test_control():
    text = """
    def fib(n: int, *, scale: int = 1) -> int:
        '''Recursive.'''
        return n * scale if n < 2 else fib(n - 1, scale=scale) + fib(scale=scale, n=n - 2)

    def noted(log: list[int], n: int) -> int:
        log.append(n)
        return n

    def first(items: list[T], otherwise: T) -> T:
        for item in items:
            return item
        return otherwise

    def main(n: int) -> list[int]:
        assert n >= 0
        log: list[int] = []
        found = False
        while True:
            n += 1
            if n % 2:
                continue
            elif n % 3 == 0 or n > 20 and not found:
                break
            else:
                pass
            found += 2
        for i in range(n):
            if i == 7:
                break
            i += 100
        else:
            log.append(-1)
        fib(scale=noted(log, 1), n=noted(log, 2))
        if noted(log, 3) < noted(log, 4) < noted(log, 0) < noted(log, 5) or noted(log, 6) and False:
            log.clear()
        log[noted(log, 0)] = noted(log, 8)
        return [*log, found, i, fib(10), first(log, 0), int(first([0.5], 2.5) * 2),
                *first([log], [])]
    """
    agree(text, *[[n] for n in range(25)])


CLASSES = """
    class Suit(IntEnum):
        CLUBS = 1
        HEARTS = 2

    @define
    class Node:
        value: int
        next: Node | None = None
        weight: float = 1
        suit: Suit = Suit.CLUBS
        is_odd: bool = False
        tags: list[int] = field(factory=list)
        rows: list[list[int]] | None = None
        common: Shared[list[int]] = field(factory=list)

        @property
        def double(self) -> int:
            return 2 * self.value

        def depth(self, start: int = 1) -> int:
            return start if self.next is None else self.next.depth(start + 1)
"""


def test_classes():
    text = """
    def main(n: int) -> list[Node | None]:
        head = None
        for i in range(n):
            head = Node(i, head, is_odd=i % 2 == 1, rows=[[i], []] if i else None)
            head.tags.append(head.depth() + head.double)
        if not head:
            return [None] * 2
        twin = clone(head)
        twin.tags.append(twin.next is head.next)
        twin.common.append(twin.suit == Suit.CLUBS)
        twin.suit = Suit(2)
        twin.weight /= 4
        if twin.rows:
            twin.rows[0][0] += 5
        return [head, twin, twin.next or head]
    """
    agree(CLASSES + text, [0], [1], [4])


def test_values_cross_with_their_sharing_and_their_classes():
    plain, compiled = build(CLASSES + "\n    def main(n: Node) -> Node: return n", strict=True)
    Node, Suit = plain.__globals__["Node"], plain.__globals__["Suit"]
    tags = [1]
    ring = Node(1, tags=tags, common=tags, suit=Suit.HEARTS, is_odd=True)
    ring.next = ring
    copy = compiled(n=ring)
    assert copy is not ring and copy.next is copy and copy.tags is copy.common
    assert copy.suit is Suit.HEARTS and copy.is_odd is True


def test_tidy_keeps_sharing_and_leaves_what_is_older():
    text = """
    def main(n: int) -> list[int]:
        old = [1, 2]
        point = mark()
        node = Node(0, common=old)
        node.next = Node(1, node, tags=node.tags)
        for i in range(n):
            inner = mark()
            total = sum([i] * 50)
            release(inner)
            node.rows = [[total] * 200, node.tags]
            node.tags.append(i)
            del node.tags[5:]
            node = tidy(point, node)
        assert node.next and node.rows
        same = [node.next.next is node, node.next.tags is node.rows[1], node.common is old]
        return [*same, *node.tags, *node.rows[0]]
    """
    agree(CLASSES + text, [1], [3000])


def test_faults():
    text = """
    def check(n: int) -> int:
        if n % 3 == 0:
            raise Fault(7, n, third=-n)
        return n

    def deep(n: int, depth: int) -> int:
        return 1 + (deep(n, depth - 1) if depth else check(n))

    def main(n: int) -> list[int]:
        log = [0]
        for i in range(n):
            try:
                log.append(deep(i, 3))
                try:
                    log.append(check(i + 1) + check(i + 3))
                except Fault:
                    if i % 2:
                        raise
                    continue
            except Fault as fault:
                log += [fault.kind, fault.first, fault.second, fault.third]
            else:
                log.append(-1)
        return log
    """
    agree(text, [12])


def test_constants():
    text = """
    @define(eq=False)
    class Rule:
        cost: int
        act: Callable[[Table, int], int] | None

    @define
    class Program:
        seats: int
        has_text: bool
        owner: list[int]
        rules: list[Rule]
        none: list[Rule]
        sums: Memo[tuple[int, ...], Table]
        squares: Memo[int, Table]

    @define
    class Table:
        program: Shared[Program]
        cards: list[int]

    def count(table: Table, n: int) -> int:
        if n == 5:
            raise Fault(1)
        return len(table.cards) + n

    def is_big(table: Table, n: int) -> bool:
        return n > table.program.seats

    WEIGHTS = [[1, 2], [3]]
    RULES = [Rule(2, count), Rule(3, is_big), Rule(4, None)]
    constants = [Program(3, False, [2, 0, 1, 1], RULES, [], Memo(), Memo())]

    def worked_out(program: Program, key: list[int]) -> Table:
        table = program.sums.get(tuple(key))
        if table is None:
            table = program.squares.get(key[0]) or Table(program, [key[0] * key[0]])
            program.squares.keep(key[0], table)
            table = Table(program, [sum(key), *table.cards])
            program.sums.keep(tuple(key), table)
        return table

    def main(program: Program, n: int) -> Table:
        if program.has_text or (n and program.none):
            print("never translated")
        table = Table(program, [program.owner[3], program.owner[n % 4], len(program.owner)])
        for rule in table.program.rules:
            try:
                table.cards.append(rule.act(table, n) if rule.act else rule.cost)
            except Fault:
                table.cards.append(rule is program.rules[0])
        for i in range(20):
            point = mark()
            total = sum(worked_out(program, [i % 3, n, i % 2]).cards)
            release(point)
            table.cards.append(total + WEIGHTS[i % 2][-1])
        return clone(table)
    """
    for stressed in (False, True):
        plain, compiled = build(text, strict=True, stressed=stressed)
        [program] = plain.__globals__["constants"]
        for n in range(7):
            assert compiled(program, n) == plain(program, n)
        assert compiled(program, 0).program is program


def test_types_do_not_depend_on_a_constant_being_empty():
    text = """
    @define
    class Rule:
        cost: int
    RULES: list[Rule] = []

    def main(n: int) -> int:
        rows = [[] for _ in RULES]
        row = [rule for rule in RULES if rule.cost > n]
        for _ in range(n):
            for _ in row:
                n += row[0].cost
        unused = [Rule(n)] if RULES else []
        n += unused[0].cost if unused else [i for i in range(n) if RULES].count(1)
        return n + sum(len(row + [1]) for row in rows)
    """
    agree(text, [2])
