import base64
import csv
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import pytest
from lab_games import FAIR, FRAGILE, PICKING

import rulesrun
from rulesrun import lab
from rulesrun.cli.main import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name, text in (("fair", FAIR), ("fragile", FRAGILE), ("picking", PICKING)):
        (tmp_path / f"{name}.rules").write_text(text)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    def run(line):
        try:
            status = main([*shlex.split(line), "--jobs", "1"])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_json_and_the_spreadsheet_agree(run):
    status, out, _ = run("simulate fair --games 50 --set bonus=1 --json --csv g.csv")
    report, games = json.loads(out), rows("g.csv")
    assert (status, report["games"], report["unfinished"]) == (0, 50, 0)
    assert [int(row["seed"]) for row in games] == list(range(50))
    shares = [sum(float(row[f"P{n}_win"]) for row in games) / 50 for n in (1, 2, 3, 4)]
    assert report["win_share"] == pytest.approx(shares)


@pytest.mark.parametrize(("game", "seats"), [("picking", "smart:5,random"), ("beef", "greedy:1")])
def test_a_replay_command_plays_the_same_game(run, capsys, game, seats):
    _, out, _ = run(f"simulate {game} --games 2 --seed 3 --seats {seats} --json --csv g.csv")
    extreme = json.loads(out)["extremes"][0]
    (row,) = (row for row in rows("g.csv") if int(row["seed"]) == extreme["seed"])
    assert main([*shlex.split(extreme["command"])[1:], "--json"]) == 0
    replayed = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert replayed["scores"] == [int(row[key]) for key in row if key.endswith("_score")]


def test_the_terminal_report_opens_with_findings(run):
    status, out, err = run("simulate fair --games 200 --set bonus=4")
    assert (status, err) == (0, "")
    assert out.splitlines()[1] == "200 games, 4 players, bonus = 4, played by random bots, seed 0"
    assert out.splitlines()[3].startswith("- P1 wins")
    assert "\x1b" not in out


def test_failures_give_status_one_and_a_command(run):
    status, out, err = run("simulate fragile --games 40")
    assert status == 1
    assert "By seat" in out
    assert re.search(r"fragile.rules:\d+.*seed (\d+): rulesrun fragile .*--seed=\1 ", err, re.S)


@pytest.mark.parametrize(
    ("sweep", "labels"),
    [
        ("bonus=0..2", ["bonus=0", "bonus=1", "bonus=2"]),
        ("players=2,4", ["players=2", "players=4"]),
    ],
)
def test_a_sweep_tries_each_value(run, sweep, labels):
    status, out, _ = run(f"compare fair --sweep {sweep} --games 25 --json --csv g.csv")
    assert status == 0
    assert [version["label"] for version in json.loads(out)["versions"]] == labels
    assert [row["game"] for row in rows("g.csv")] == labels * 25


def test_names_stay_text_in_the_page_and_the_spreadsheet(run):
    name = "<b>$x^$ & 寿司"
    Path("=1+1.rules").write_text(FAIR.replace("High Card", name).replace("Eight", name), "utf-8")
    status, out, _ = run("compare fair ./=1+1.rules --games 80 --csv g.csv --report r.html")
    page = Path("r.html").read_text("utf-8")
    assert status == 0 and name in out
    assert rows("g.csv")[1]["game"] == "'=1+1"
    assert "<b>" not in page and "&lt;b&gt;$x^$ &amp; 寿司" in page
    assert not re.search(r'<script|(src|href)="(?!data:)', page)
    charts = [base64.b64decode(data) for data in re.findall(r'base64,([^"]+)', page)]
    assert any(name in ElementTree.fromstring(chart).itertext() for chart in charts)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simulate fair --games 0", "above 0"),
        ("simulate fair --seats you,random", "only bots"),
        ("simulate fair --seats clever", "no bot called"),
        ("simulate fair --skill-bot clever", "no bot called"),
        ("simulate fair --players 2 --seats random,random,random", "3 bots for 2 players"),
        ("simulate fair --report absent/r.html", "no folder"),
        ("simulate fair --csv fair.rules", "won't write over"),
        ("simulate fair --csv x --report x", "same file"),
        ("compare fair", "either variants"),
        ("compare fair --sweep bonus=3", "2 to 50 values"),
        ("compare fair --sweep bonus=1..9999999999", "2 to 50 values"),
        ("compare fair --sweep bonsu=1..2", "bonus"),
        ("compare fair --sweep players=a,b", "not a number of players"),
    ],
)
def test_a_wrong_call_is_explained(run, line, words):
    status, out, err = run(line)
    assert (status, out) == (2, "")
    assert words in err


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("jobs", [2, 4])
def test_ctrl_c_reports_what_has_finished(jobs):
    """With more workers than the parent keeps up with, one is halfway through sending a result."""
    line = f"-m rulesrun simulate fair --games 100000000 --jobs {jobs} --json --csv g.csv"
    with subprocess.Popen(
        [sys.executable, *line.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            # The rows go to a draft until the run ends.
            while process.poll() is None and not any(
                p.stat().st_size for p in Path().glob(".*.tmp")
            ):
                time.sleep(0.05)
            os.killpg(process.pid, signal.SIGINT)
            out, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 130
    assert "Traceback" not in err
    assert 0 < json.loads(out)["games"] == len(rows("g.csv"))


def test_a_report_ignores_the_users_matplotlib_settings():
    data = lab.simulate(rulesrun.load("fair.rules"), 30)
    plain = lab.html_report(data)
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black"}):
        assert lab.html_report(data) == plain
        assert matplotlib.rcParams["text.usetex"]


def test_a_report_is_written_even_if_matplotlib_could_not_load_the_users_settings():
    Path("matplotlibrc").write_bytes("# Größe\ntext.usetex: True\n".encode("cp1252"))
    words = ["simulate", "fair.rules", "--games", "30", "--jobs", "1", "--report", "r.html"]
    done = subprocess.run(
        [sys.executable, "-m", "rulesrun", *words],
        env=os.environ | {"MPLBACKEND": "none such", "MATPLOTLIBRC": os.getcwd()},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "Wrote r.html\n")
