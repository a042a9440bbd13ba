"""No flag is dropped without a word."""

import json

import pytest
from at_terminal import run
from lab_games import FAIR

from rulesrun.cli.commands import COMMANDS, parser_for

TWO_VALUES = {
    "--for USE": ("png", "tts"),
    "--pace STEP=SECONDS": ("choice=20", "turn=5"),
    "--paper PAPER": ("A4", "Letter"),
    "--size SIZE": ("poker", "tarot"),
    "--url ADDRESS": ("https://a.test", "https://b.test"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fair.rules").write_text(FAIR)


def compare(capsys, flags):
    words = f"compare fair.rules --games 2 --jobs 1 --json {flags}".split()
    status, out, err = run(capsys, *words)
    return status, json.loads(out)["versions"] if out else None, err


@pytest.mark.parametrize("command", [None, *COMMANDS])
def test_every_flag_given_twice_keeps_both_values_or_warns(capsys, command):
    for action in parser_for(command)._actions:
        if not action.option_strings or action.nargs == 0:
            continue
        flag = action.option_strings[-1]
        usual = ("a=1,2", "a=3,4") if "=" in action.metavar else ("1", "2")
        values = TWO_VALUES.get(f"{flag} {action.metavar}", usual)
        needed = ["--vary", "a=1,2"] * (command == "tune" and flag != "--vary")
        words = ["x", *needed, flag, values[0], flag, values[1]]
        args = parser_for(command).parse_intermixed_args(words)
        if f"warning: `{flag}`" not in capsys.readouterr().err:
            assert len(getattr(args, action.dest)) == 2, flag


def test_the_last_value_counts_and_repeating_one_is_fine(capsys):
    _, out, err = run(capsys, "fair.rules", "--seed", 1, "--seed", 2)
    assert "seed 2" in out and err.count("only the last counts") == 1
    _, out, err = run(
        capsys, "fair.rules", *["--set", "bonus=1", "--set", "Bonus=2", "--set", "bonus=3"]
    )
    assert "bonus = 3" in out and "more than one value" in err
    assert not run(capsys, "fair.rules", *["--seed", 1, "--set", "bonus=1"] * 2)[2]


def test_several_sweeps_try_every_combination(capsys):
    _, versions, err = compare(capsys, "--sweep bonus=0,5 --sweep players=2..3")
    assert [(v["options"]["bonus"], v["players"]) for v in versions] == [
        (0, 2), (0, 3), (5, 2), (5, 3),
    ]  # fmt: skip
    assert versions[1]["label"] == "bonus=0, players=3" and not err


def test_two_sweeps_of_one_option_are_joined(capsys):
    _, versions, _ = compare(capsys, "--sweep bonus=0,1 --sweep Bonus=1,7")
    assert [version["options"]["bonus"] for version in versions] == [0, 1, 7]


def test_too_many_combinations_are_refused(capsys):
    status, _, err = compare(capsys, "--sweep bonus=1..17 --sweep players=2..4")
    assert status == 2 and "51 versions" in err


@pytest.mark.parametrize(
    ("flag", "sweep"), [("--set bonus=9", "bonus=0,1"), ("--players 4", "players=2,3")]
)
def test_a_setting_that_a_sweep_overrides_is_named(capsys, flag, sweep):
    status, _, err = compare(capsys, f"{flag} --sweep {sweep}")
    assert status == 0 and f"`{flag}` is not used" in err
