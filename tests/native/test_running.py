"""Falling back, memory, the cache, threads, interruption, and doing without wasmtime."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from both_ways import build, load

from rulesrun import native
from rulesrun.native import cache, entry, layout
from rulesrun.subset import Fault

pytest.importorskip("wasmtime")

SQUARES = "def main(n: int) -> list[int]: return [i * i for i in range(n)]"
HOARD = "def main(n: int) -> int: return len([[0] * 100_000 for _ in range(n)])"


@pytest.mark.parametrize(
    ("result", "error"),
    [
        ("fail(n)", Fault),
        ("1 // n", ZeroDivisionError),
        ("int(1 / n)", ZeroDivisionError),
        ("int(math.sqrt(n - 1))", ValueError),
        ("[1].index(n)", ValueError),
        ("[1][1:].pop()", IndexError),
        ("max(range(n))", ValueError),
        ("sum(a + b for a, b in zip([1], range(n), strict=True))", ValueError),
        ("main(n) + 1", RecursionError),
    ],
)
def test_plain_python_gives_the_real_exception(result, error):
    text = f"def fail(n: int) -> int: raise Fault(3, n)\ndef main(n: int) -> int: return {result}"
    with pytest.raises(error):
        build(text)[1](0)
    with pytest.raises(native.Unfinished):
        build(text, strict=True)[1](0)


def test_a_call_after_a_fault_is_compiled_and_clean():
    text = "def main(n: int) -> int:\n if n: raise Fault(3, n)\n return 8"
    compiled = build(text, strict=True)[1]
    with pytest.raises(native.Unfinished, match=r"Fault\(3, 5, 0, 0\)"):
        compiled(5)
    assert compiled(0) == 8


def test_an_argument_beyond_64_bits_goes_to_plain_python():
    assert build("def main(n: int = 2**70) -> int: return n + 1")[1]() == 2**70 + 1


def test_a_function_past_the_limits_of_webassembly_runs_as_plain_python():
    names = [f"n{number}" for number in range(1001)]
    text = f"""
    def wide({", ".join(f"{name}: int" for name in names)}) -> int: return {" + ".join(names[:99])}
    def main(n: int) -> int: return wide({"n, " * len(names)})
    """
    assert build(text)[1](2) == 198
    with pytest.raises(native.Unfinished, match="too large to compile"):
        build(text, strict=True)[1](2)


def test_memory_grows_to_its_cap(monkeypatch):
    monkeypatch.setattr(layout, "MOST_BYTES", 96 << 20)
    assert build(HOARD, strict=True)[1](60) == 60
    with pytest.raises(native.Unfinished, match="out of memory"):
        build(HOARD, strict=True)[1](100)
    assert build(HOARD)[1](100) == 100


def test_a_full_memo_declines_and_is_emptied_between_calls():
    text = """
    @define
    class Program:
        memo: Memo[int, list[int]]
    constants = [Program(Memo())]
    def main(program: Program, first: int) -> int:
        for key in range(first, first + 50):
            point = mark()
            program.memo.keep(key, [key] * 100_000)
            release(point)
        return sum((program.memo.get(key) or [0])[-1] == key for key in range(first, first + 50))
    """
    plain, compiled = build(text, strict=True)
    [program] = plain.__globals__["constants"]
    assert 0 < compiled(program, 1) == compiled(program, 100) < 50


def test_a_cached_start_translates_nothing(monkeypatch):
    module, sources = load(SQUARES)
    native.compiled(module.main, sources=sources)(1)
    monkeypatch.setattr(entry, "translated", None)
    assert native.compiled(module.main, sources=sources, strict=True)(3) == [0, 1, 4]


def test_the_cache_notices_changed_constants():
    module, sources = load(
        """
        @define
        class Program:
            seats: int
        @define
        class Extra:
            bonus: int
        def main(program: Program) -> int: return program.seats + LIMIT + EXTRA.bonus
        """
    )
    for seats, module.LIMIT, bonus in (1, 10, 100), (2, 10, 100), (2, 20, 100), (2, 20, 200):
        program, module.EXTRA = module.Program(seats), module.Extra(bonus)
        compiled = native.compiled(module.main, [program], sources, strict=True)
        assert compiled(program) == seats + module.LIMIT + bonus


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:4200] + b"\xcc" * 99 + b[4299:]]
)
def test_a_damaged_cache_is_replaced(cache_folder, damage):
    module, sources = load(SQUARES)
    native.compiled(module.main, sources=sources)(1)
    [file] = cache_folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert native.compiled(module.main, sources=sources, strict=True)(3) == [0, 1, 4]
    assert cache.read(file.name)


def test_an_unwritable_cache_is_done_without(cache_folder):
    cache_folder.write_text("a file is in the way")
    assert build(SQUARES, strict=True)[1](3) == [0, 1, 4]


def test_the_least_recently_used_leave_a_full_cache(cache_folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2500)
    for age, key in enumerate("ab"):
        cache.write(key, bytes(1000))
        os.utime(cache_folder / key, (age, age))
    cache.read("a")
    cache.write("c", bytes(1000))
    assert sorted(file.name for file in cache_folder.iterdir()) == ["a", "c"]


def test_threads_share_a_function():
    plain, compiled = build(SQUARES, strict=True)
    sizes = range(0, 20_000, 500)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(compiled, sizes)) == list(map(plain, sizes))


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_runs_and_compiles():
    compiled = build(SQUARES, strict=True)[1]
    compiled(1)
    child = os.fork()
    if not child:
        try:
            signal.alarm(60)
            os._exit(compiled(3)[2] + build(HOARD, strict=True)[1](3))
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_stops_an_endless_call():
    text = """
    def main(n: int) -> int:
        point = mark()
        while n:
            n = tidy(point, n)
        return 5
    """
    compiled = build(text, strict=True)[1]
    compiled(0)
    [helper] = [each for each in threading.enumerate() if each.name == "rulesrun compiled code"]
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
            compiled(1)
    finally:
        signal.signal(signal.SIGINT, handler)
    helper.join(60)
    assert not helper.is_alive()
    assert compiled(0) == 5


def test_without_wasmtime_it_says_so_once(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "wasmtime", None)
    entry._has_wasmtime.cache_clear()
    try:
        assert [build(SQUARES)[1](n) for n in (2, 3)] == [[0, 1], [0, 1, 4]]
    finally:
        entry._has_wasmtime.cache_clear()
    assert capsys.readouterr().err.count("wasmtime isn't available") == 1


def test_compiling_can_be_turned_off(monkeypatch, capsys, cache_folder):
    monkeypatch.setenv("RULESRUN_NO_COMPILE", "1")
    assert build(SQUARES)[1](3) == [0, 1, 4]
    assert not cache_folder.exists() and not capsys.readouterr().err


def test_chunks_of_generated_code_share_their_names():
    names, sources = (
        {},
        {"<1>": "def one() -> int: return two()", "<2>": "def two() -> int: return 2"},
    )
    for file, text in sources.items():
        exec(compile(text, file, "exec"), names)
    assert native.compiled(names["one"], sources=sources, strict=True)() == 2


def test_a_class_may_be_named_without_being_imported(tmp_path, monkeypatch):
    package = tmp_path / "shapes"
    package.mkdir()
    future = "from __future__ import annotations\n"
    (package / "__init__.py").write_text("")
    (package / "area.py").write_text(future + "def of(box: Box) -> int: return box.side * 2\n")
    (package / "box.py").write_text("import attrs\n@attrs.define\nclass Box:\n side: int\n")
    monkeypatch.syspath_prepend(tmp_path)
    from shapes import area, box

    assert native.compiled(area.of, strict=True)(box.Box(4)) == 8


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_node_runs_the_same_bytes():
    module, sources = load("def main() -> int: return sum(sorted([i * i for i in range(99)])[:4])")
    script = f"""
    const bytes = require("fs").readFileSync(0);
    const {{run, memory, heap}} = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
    memory.grow(10);
    run(heap.value, heap.value);
    console.log(Number(new DataView(memory.buffer).getBigInt64({layout.RESULT}, true)));
    """
    binary = native.translated([module.main], sources=sources)
    done = subprocess.run(["node", "-e", script], input=binary, capture_output=True, check=True)
    assert int(done.stdout) == 0 + 1 + 4 + 9


COUNTING = """
    def main(n: int) -> int:
        point, total = mark(), 0
        for i in range(n):
            total = tidy(point, total + i)
        return total
    """


def test_a_lazy_bundle_does_a_small_job_uncompiled(cache_folder, monkeypatch):
    monkeypatch.setattr(entry, "_SECONDS_BEFORE_COMPILING", 1000)
    module, sources = load(COUNTING)
    assert native.Bundle([module.main], sources=sources, lazy=True)[module.main](5) == 10
    assert not cache_folder.exists()


@pytest.mark.parametrize("waits_after", [0, 1000], ids=["waiting", "in the background"])
def test_a_lazy_bundle_finishes_a_long_job_compiled(monkeypatch, waits_after):
    monkeypatch.setattr(entry, "_SECONDS_BEFORE_COMPILING", 0)
    monkeypatch.setattr(entry, "_SECONDS_BEFORE_WAITING", waits_after)
    module, sources = load(COUNTING)
    bundle = native.Bundle([module.main], sources=sources, lazy=True)
    assert bundle[module.main](10**8) == 10**8 * (10**8 - 1) // 2
    assert bundle.prepare(only_if_cached=True)


def test_a_bundle_calls_the_function_asked_for():
    module, sources = load("def one() -> int: return 1\ndef twice(x: float) -> float: return 2 * x")
    bundle = native.Bundle([module.one, module.twice], sources=sources, strict=True)
    assert (bundle[module.twice](1.5), bundle[module.one]()) == (3.0, 1)
