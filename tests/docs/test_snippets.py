"""Every code block of the manual is true. `manual_pages` says what each kind promises."""

import re
import shlex
import shutil
import sys
import types
from pathlib import Path

import manual_pages as manual
import pytest

import rulesrun
from rulesrun.cli.commands import COMMANDS, parser_for
from rulesrun.syntax.diagnostics import Source
from rulesrun.syntax.parser import parse

UNCHECKED = {"text", "css", "json", "toml", "lua", "yaml", "vim", "csv", "powershell"}
SHOWS_A_FAULT = re.compile(r"error:|^Failed\.$", re.MULTILINE)


class Reader:
    """Someone who goes down a page, in a copy of the checkout's games and examples."""

    def __init__(self, names):
        self.files = {}
        self.names = names

    def follow(self, block):
        name = None
        if block.title:
            name = manual.edit(block, self.files)
            Path(name).write_text(self.files[name], encoding="utf-8")
        match block.kind:
            case "rules":
                self.check_rules(block, name)
            case "rules-part":
                mistakes = parse(Source(block.place, block.text)).mistakes
                assert not mistakes, "\n".join(map(str, mistakes))
            case "python":
                exec(compile(block.text, block.place, "exec"), self.names)
            case "console":
                for command, typed, shown in manual.commands_in(block):
                    self.check_output(command, typed, shown)
            case "sh":
                for line in block.text.replace("\\\n", "").splitlines():
                    self.check_flags(line)
            case kind:
                assert kind in UNCHECKED, f"nothing checks a block of kind {kind!r}"

    def check_rules(self, block, name):
        path = name or "snippet.rules"
        Path(path).write_text(self.files.get(name, block.text), encoding="utf-8")
        findings = rulesrun.check_file(path)
        assert not findings, "\n".join(map(str, findings))
        # A variant that reverses a ruling is meant to change the tests that it inherits.
        titles = re.findall(r'^(?:change )?test "(.+)"', block.text, re.MULTILINE)
        tests = [shlex.join(["rulesrun", "test", path, "-k", title]) for title in titles]
        for command in [f"rulesrun {path} --seed 1", *tests]:
            status, printed = manual.run(command)
            assert status == 0, printed

    def check_output(self, command, typed, shown):
        status, printed = manual.run(command, typed)
        assert manual.matches(shown, printed), f"`{command}` prints:\n{printed}"
        assert bool(status) == bool(SHOWS_A_FAULT.search(shown)), f"`{command}` exits {status}"

    def check_flags(self, line):
        words = manual.rulesrun_words(line)
        if words and words[0] not in ("help", "--help", "--version"):
            command = words[0] if words[0] in COMMANDS else None
            parser_for(command).parse_intermixed_args(words[1:] if command else words)


@pytest.fixture
def reader(tmp_path, monkeypatch):
    for folder in ("games", "examples"):
        shutil.copytree(manual.ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    # A real module, so that a class defined in a block can be found by its name.
    module = types.ModuleType("manual_page")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    return Reader(vars(module))


@pytest.mark.parametrize("page", [page for page in manual.PAGES if "```" in manual.read(page)])
def test_page_is_true(page, reader):
    faults = []
    for block in manual.blocks_of(page):
        try:
            reader.follow(block)
        except (Exception, SystemExit) as fault:
            faults.append(f"{block.place}: {type(fault).__name__}: {fault}")
    if faults:
        pytest.fail("\n\n".join(faults), pytrace=False)


@pytest.mark.parametrize("page", manual.PAGES)
def test_no_block_is_missed(page):
    fences = re.findall(r"^ *```", manual.read(page), re.MULTILINE)
    assert len(fences) == 2 * len(list(manual.blocks_of(page)))


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("rules", "players 2\nplay\n  shuffle the deck\nwinners: everyone\n"),
        ("rules", 'players 2\nplay\n  do nothing\nwinners: everyone\ntest "x"\n  expect 1 is 2\n'),
        ("rules-part", "zone deck hidden\n"),
        ("python", "assert 1 == 2\n"),
        ("console", "$ rulesrun check beef\nbeef: 1 warning\n"),
        ("console", "$ rulesrun check no-such-game\n...\n"),
        ("sh", "rulesrun check beef --no-such-flag\n"),
        ("rule", "players 2\n"),
    ],
)
def test_an_untrue_block_is_caught(reader, kind, text):
    with pytest.raises((AssertionError, rulesrun.RulesError, SystemExit)):
        reader.follow(manual.Block("page.md:1", kind, "", text))


def test_only_dots_leave_anything_out():
    assert manual.matches("a\n...\nd ... f\n", "a\nb\nc\nd e f\n")
    assert not manual.matches("a\nc\n", "a\nb\nc\n")
    assert not manual.matches("a\n", "a\nb\n")
    assert not manual.matches("...\nb\n...\na\n", "a\nb\n")
