"""Reads the manual's code blocks, and follows them as a reader would.

rules          a whole file: it has no mistakes or warnings, it plays, and its own tests pass
rules-part     declarations that parse
python         runs; the blocks of a page share their names
console        `$ command` and its output; `...` is lines left out, `P1> answer` is typed
sh             not run, but a `rulesrun` line must suit its parser
title="FILE"   on any block: save it. `Add to FILE` appends it, and `Change FILE` puts it in
               place of the paragraph that starts most like it.
"""

import contextlib
import io
import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from rulesrun.cli.main import main

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(p.relative_to(ROOT).as_posix() for p in ROOT.glob("docs/**/*.md"))]

_FENCE = re.compile(r"^( *)(`{3,})([\w-]*)([^\n`]*)\n(.*?)^\1\2$", re.MULTILINE | re.DOTALL)
_ANSWER = re.compile(r"^(P\d+>) (.+)$", re.MULTILINE)


class Block(NamedTuple):
    place: str
    kind: str
    title: str
    text: str


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def blocks_of(page):
    text = read(page)
    for fence in _FENCE.finditer(text):
        line = text.count("\n", 0, fence.start()) + 1
        title = re.search(r'title="(.+?)"', fence[4])
        yield Block(
            f"{page}:{line}", fence[3], title[1] if title else "", textwrap.dedent(fence[5])
        )


def edit(block, files):
    """Does what the block's title says to `files` (name: text), and gives the file's name."""
    verb, _, name = block.title.rpartition(" ")
    if verb == "Add to":
        files[name] += "\n" + block.text
    elif verb == "Change":
        paragraphs = files[name].strip("\n").split("\n\n")
        old = max(paragraphs, key=lambda text: [*map(str.__eq__, text, block.text)])
        files[name] = files[name].replace(old + "\n", block.text, 1)
    else:
        assert not verb, f"{block.place}: a title is FILE, Add to FILE or Change FILE"
        files[name] = block.text
    return name


def versions_of(name, page):
    """The text of a file after each edit that the page makes to it."""
    files = {}
    return [files[name] for b in blocks_of(page) if b.title and edit(b, files) == name]


def commands_in(block):
    """Each command of a console block, with what is typed into it and what it prints."""
    before, *commands = re.split(r"^\$ ", block.text.replace("\\\n", ""), flags=re.MULTILINE)
    assert not before, f"{block.place}: a console block starts with `$ `"
    for text in commands:
        command, _, shown = text.partition("\n")
        typed = "".join(answer + "\n" for _, answer in _ANSWER.findall(shown))
        yield command, typed, _ANSWER.sub(r"\1", shown)


def rulesrun_words(command):
    """The arguments of a plain call of rulesrun, or None if the line needs a shell."""
    words = shlex.split(command, comments=True)
    is_plain = words[:1] == ["rulesrun"] and not re.search(r"[|<>&;$*]", command.split(" #")[0])
    return words[1:] if is_plain else None


def run(command, typed=""):
    """The exit status, and both streams as a terminal would show them."""
    words = rulesrun_words(command)
    if words is None:
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        done = subprocess.run(
            command,
            shell=True,
            input=typed,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env={**os.environ, "PATH": path},
            timeout=300,
        )
        return done.returncode, done.stdout
    screen = io.StringIO()
    with (
        contextlib.redirect_stdout(screen),
        contextlib.redirect_stderr(screen),
        mock.patch("sys.stdin", io.StringIO(typed)),
    ):
        try:
            status = main(words)
        except SystemExit as stop:
            status = stop.code
    return status, screen.getvalue()


def matches(shown, printed):
    """A line of `...` stands for any lines, and `...` in a line for any part of it."""
    pattern = "".join(
        r"(?:.*\n)*?"
        if line.strip() == "..."
        else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in _lines(shown)
    )
    return bool(re.fullmatch(pattern, "".join(line + "\n" for line in _lines(printed))))


def _lines(text):
    return [line.rstrip() for line in text.strip("\n").splitlines()]
