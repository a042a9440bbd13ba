"""Output that is closed, full, or a Windows console. Windows is simulated."""

import errno
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from at_terminal import DUEL
from colorama import win32, winterm

from rulesrun import shell
from rulesrun.cli.main import main
from rulesrun.terminal import output

RULESRUN = [sys.executable, "-m", "rulesrun"]


class OnWindows:
    """Stands in for `sys` in one module, so that the libraries stay on this system."""

    platform = "win32"

    def __getattr__(self, name):
        return getattr(sys, name)


class Console(io.StringIO):
    """Starts with escape codes off, and then shows them raw. An old one refuses to change."""

    def __init__(self, is_old):
        super().__init__()
        self.is_old, self.mode = is_old, 3
        self.screen, self.screens = "", []

    def isatty(self):
        return True

    def fileno(self):
        return 1

    def set_mode(self, handle, mode):
        if self.is_old:
            raise OSError(errno.EINVAL, "The parameter is incorrect")
        self.mode = mode

    def write(self, text):
        self.screen += text
        if self.mode & win32.ENABLE_VIRTUAL_TERMINAL_PROCESSING:
            self.screen = self.screen.rpartition("\x1b[2J\x1b[3J")[2]
        return len(text)

    def system(self, command):
        assert command == "cls"
        self.screen = ""
        return 0


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    Path("duel.rules").write_text(DUEL, encoding="utf-8")


def on_console(is_old, *words, typed=()):
    """Runs the command, and keeps the screen as it stood at each prompt."""
    console, lines = Console(is_old), iter(typed)

    def read(prompt):
        console.screens.append(console.screen)
        return next(lines)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(output, "sys", OnWindows())
        patch.setattr(winterm, "get_osfhandle", lambda number: number)
        patch.setattr(win32, "windll", object())
        patch.setattr(win32, "winapi_test", lambda: True)
        patch.setattr(win32, "GetConsoleMode", lambda handle: console.mode, raising=False)
        patch.setattr(win32, "SetConsoleMode", console.set_mode, raising=False)
        patch.setattr(os, "system", console.system)
        patch.setattr("builtins.input", read)
        patch.setattr(sys, "stdin", io.StringIO())
        patch.setattr(sys, "stdout", console)
        patch.setattr(sys, "stderr", console)
        main(words)
    return console


@pytest.mark.parametrize("is_old", [False, True])
def test_hot_seat_hides_the_last_hand_on_a_windows_console(is_old):
    typed = ["", "Amber", "", "quit"]
    console = on_console(is_old, "duel.rules", "--seats", "you,you", typed=typed)
    _, first, between, second = console.screens
    assert "Ruby" in first and "Pebble" in second
    assert "Pass the keyboard" in between and "Ruby" not in between + second
    assert "Pebble" not in console.screen


@pytest.mark.parametrize("words", [("check", "missing.rules"), ("test", "kuhn", "--games", "0")])
def test_a_windows_console_gets_colour_only_once_it_understands_it(words):
    old, new = on_console(True, *words), on_console(False, *words)
    assert old.screen and "\x1b" not in old.screen
    assert "\x1b[" in new.screen and new.mode & win32.ENABLE_VIRTUAL_TERMINAL_PROCESSING


class Refusing(io.RawIOBase):
    def __init__(self, number):
        self.number = number

    def writable(self):
        return True

    def write(self, data):
        raise OSError(self.number, os.strerror(self.number))


@pytest.mark.parametrize(
    "words", ["duel.rules", "duel.rules --seats you", "print kuhn -o -", "fmt -", "new --help"]
)
@pytest.mark.parametrize(
    ("number", "status"), [(errno.EPIPE, 0), (errno.EINVAL, 0), (errno.ENOSPC, 2)]
)
def test_output_that_takes_no_more(capsys, words, number, status):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"players 2\n")))
        patch.setattr(sys, "stdout", io.TextIOWrapper(Refusing(number), write_through=True))
        assert main(words.split()) == status
    told = f"error: I can't write the output: {os.strerror(number)}." if status else ""
    assert capsys.readouterr().err.strip() == told


def test_an_invalid_argument_elsewhere_is_not_taken_for_a_closed_pipe(monkeypatch):
    monkeypatch.setattr("rulesrun.cli.check.run", Refusing(errno.EINVAL).write)
    with pytest.raises(OSError):
        main(["check", "kuhn"])


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_leaves_python_nothing_to_complain_of():
    with open("/dev/full", "w") as full:
        done = subprocess.run(RULESRUN, stdout=full, stderr=subprocess.PIPE, text=True)
        assert done.returncode == 2
        assert done.stderr.strip() == "error: I can't write the output: No space left on device."
        Path("wrong.rules").write_text("players two")
        assert subprocess.run([*RULESRUN, "check", "wrong.rules"], stderr=full).returncode == 1


@pytest.mark.parametrize(
    ("word", "in_command_prompt", "in_powershell"),
    [
        ("rounds=2", "rounds=2", None),
        ("Pão.rules", "Pão.rules", None),
        ("you,smart", '"you,smart"', None),
        (r"C:\My Games\Jo's.rules", r'''"C:\My Games\Jo's.rules"''', None),
        ("D&D(2).rules", '"D&D(2).rules"', None),
        ("my games\\", '"my games\\\\"', None),
        ("Jo's $5.rules", '''"Jo's $5.rules"''', "'Jo''s $5.rules'"),
    ],
)
def test_commands_are_quoted_for_windows(monkeypatch, word, in_command_prompt, in_powershell):
    monkeypatch.setattr(shell, "sys", OnWindows())
    monkeypatch.setenv("PROMPT", "$P$G")
    assert shell.command_line(word) == f"rulesrun {in_command_prompt}"
    monkeypatch.delenv("PROMPT")
    assert shell.command_line(word) == f"rulesrun {in_powershell or in_command_prompt}"


def test_the_lab_quotes_its_commands_for_windows_too(monkeypatch, capsys):
    monkeypatch.setattr(shell, "sys", OnWindows())
    Path("my duel.rules").write_text(DUEL, encoding="utf-8")
    main(["simulate", "my duel.rules", "--games", "9", "--jobs", "1", "--json"])
    command = json.loads(capsys.readouterr().out)["extremes"][0]["command"]
    assert command.startswith('rulesrun "my duel.rules" ') and "'" not in command


@pytest.mark.parametrize(("methods", "status"), [(["shutdown", "exit"], 0), (["exit"], 1), ([], 0)])
def test_the_language_server_ends_as_the_protocol_says(methods, status):
    messages = [{"id": 1, "method": "initialize", "params": {"capabilities": {}}}]
    messages += [{"method": name} | ({"id": 2} if name == "shutdown" else {}) for name in methods]
    bodies = [json.dumps({"jsonrpc": "2.0"} | message) for message in messages]
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    done = subprocess.run([*RULESRUN, "lsp"], input=sent.encode(), capture_output=True)
    assert (done.returncode, done.stderr) == (status, b"")
    assert b"capabilities" in done.stdout
