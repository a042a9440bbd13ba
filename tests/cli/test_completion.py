"""Completion, in each real shell that is installed."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from at_terminal import run

# What is typed, a word that is offered, and one that is not.
CASES = [
    ("sim", "simulate", "--size"),
    ("chu", "churrascaria", "--size"),
    ("min", "mine.rules", "beef"),
    ("--ver", "--version", "--verbose"),
    ("combos --s", "--size", "--seed"),
    ("beef --s", "--seed", "--size"),
    ("mine.rules --seats sm", "smart", "beef"),
    ("test beef min", "mine.rules", "beef"),
    ("test beef --wat", "--watch", "mine.rules"),
    ("compare beef kuhn beef-", "beef-lamb", "mine.rules"),
    ("simulate beef --csv min", "mine.rules", "beef"),
    ("new x --from beef-", "beef-lamb", "--from"),
    ("completion z", "zsh", "beef"),
]
ASKING = {
    "bash": "COMP_WORDS=(rulesrun {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); "
    '$(complete -p rulesrun | grep -o "_[a-z_]*"); echo "${{COMPREPLY[@]}}"',
    "fish": "complete -C 'rulesrun {}'",
}


@pytest.fixture
def write_script(capsys, tmp_path, monkeypatch):
    def write(shell):
        if not shutil.which(shell):
            give_up = pytest.fail if os.environ.get("RULESRUN_REQUIRE_ALL") == "1" else pytest.skip
            give_up(f"{shell} is not installed")
        Path("script").write_text(run(capsys, "completion", shell)[1], encoding="utf-8")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("mine.rules").touch()
    return write


@pytest.mark.parametrize("shell", ASKING)
def test_bash_and_fish(write_script, shell):
    write_script(shell)
    for typed, offered, absent in CASES:
        command = [shell, "-c", "source ./script; " + ASKING[shell].format(typed)]
        asked = subprocess.run(command, capture_output=True, text=True)
        assert offered in asked.stdout.split() and absent not in asked.stdout.split(), asked
        assert not asked.stderr


@pytest.mark.parametrize("loading", ["source ./script", 'eval "$(cat script)"'])
def test_zsh_which_completes_only_at_a_terminal(write_script, loading):
    write_script("zsh")
    pexpect = pytest.importorskip("pexpect", reason="needs a Unix terminal")
    zsh = pexpect.spawn("zsh", ["-f"], encoding="utf-8", dimensions=(50, 200), timeout=60)
    zsh.delaybeforesend = None
    zsh.sendline(f"PS1=ready$((1+1)); bindkey -e; autoload compinit; compinit -uD; {loading}")
    zsh.sendline('rulesrun() { echo "ran$((1+1)) $@" }')
    zsh.expect("ready2.*ready2")
    for typed, offered, absent in CASES:
        zsh.sendline(f"rulesrun {typed}\t")
        zsh.expect(r"ran2 .*ready2")
        shown = zsh.before + zsh.after
        assert offered in shown and absent not in shown.replace(typed.rpartition(" ")[0], ""), shown
    zsh.close(force=True)
