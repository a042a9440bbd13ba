"""A file of tests is run, or the designer is told why not."""

import builtins
import os
import subprocess
import sys

import pytest

import rulesrun
from rulesrun.check.sources import bundled_folder
from rulesrun.cli.main import main
from rulesrun.editor import names, rename
from rulesrun.editor.project import Project
from rulesrun.editor.server import path_of
from rulesrun.scenarios.suite import Suite
from rulesrun.syntax.paths import is_same_file

FAILING = 'test "Mine"\n  expect count of players is 99\n'
PASSING = 'test "Fine"\n  play on\n'


@pytest.mark.parametrize("folder", ["", "tests/"])
@pytest.mark.parametrize("name", ["kuhn.test.rules", "Kuhn.Test.RULES"])
def test_tests_with_no_rules_beside_them_test_the_bundled_game(command, write, folder, name):
    write(folder + name, FAILING)
    for word in (folder + name, folder or ".", *["kuhn"] * (not folder)):
        status, out, _ = command(word, "--games", 0)
        assert status == 1 and "FAILED Mine" in out, word


def test_check_reads_them_too(write):
    write("kuhn.test.rules", 'test "Mine"\n  expect P1 cannot Juggle\n')
    assert main(["check", "kuhn.test.rules"]) == 1


def test_an_edited_copy_of_the_bundled_tests_takes_their_place(write):
    count = len(Suite.load("kuhn").scenarios)
    write("kuhn.test.rules", (bundled_folder() / "kuhn.test.rules").read_text("utf-8") + FAILING)
    scenarios = Suite.load("kuhn.test.rules").scenarios
    assert [scenario.span.source.path for scenario in scenarios] == ["kuhn.test.rules"] * (
        count + 1
    )


def test_tests_with_no_game_fail_and_spare_the_rest(command, write, fair):
    write("fair.rules", fair)
    write("fare.test.rules", PASSING)
    status, out, err = command(".", "--games", 0)
    assert status == 1 and "These tests have no game" in err and "1 of 2 games failed" in out


def test_a_named_file_of_tests_must_exist(command, write, fair):
    write("fair.rules", fair)
    status, _, err = command("fair.test.rules")
    assert status == 2 and "can't find the file of tests" in err


def test_tests_are_found_in_any_letter_case(command, write, fair):
    write("Fair.rules", fair)
    write("fair.TEST.rules", FAILING)
    assert (
        command("Fair.rules", "--games", 0)[0] == command("fair.TEST.rules", "--games", 0)[0] == 1
    )


@pytest.mark.parametrize(
    "name", ["fair.tests.rules", "fair.test.rules.txt", "fair_test.rules", "fair.test.txt"]
)
def test_a_misnamed_file_of_tests_is_pointed_out(command, write, fair, name):
    write("fair.rules", fair)
    write(name, FAILING)
    assert f"`{name}` is not run" in command("fair.rules", "--games", 0, "--json")[2]
    assert any("is not run" in found.message for found in rulesrun.check_file("fair.rules"))


def test_a_variant_is_no_misnamed_file_of_tests(command, write, fair):
    write("fair.rules", fair)
    write("fair-test.rules", 'extends "fair"\n')
    assert "is not run" not in command("fair.rules", "--games", 0)[2]


@pytest.mark.parametrize("file", ["part.rules", "part.test.rules"])
def test_the_tests_of_a_shared_part_are_pointed_out(command, write, fair, file):
    write("fair.rules", fair + 'use "part"\n')
    write("part.rules", "")
    write(file, FAILING)
    assert "This file's tests are not run" in command("fair.rules", "--games", 0)[2]


def test_tests_in_the_folders_inside_a_folder_are_run(command, write, fair):
    write("more/fair.rules", fair)
    write("more/lib/part.rules", "define one = 1\n")
    write("more/drafts/half-done.rules", "players 2\n")
    write("web/firestore.test.rules", "service cloud.firestore {}\n")
    write("more/deeper/lazy.rules", 'extends "../fair"\n')
    assert command(".", "--games", 0)[0] == 0
    write("more/deeper/lazy.test.rules", FAILING)
    status, out, _ = command(".", "more", "--games", 0)
    assert status == 1 and out.count("FAILED") == 1


@pytest.mark.parametrize(
    "words",
    [
        "kuhn --json",
        "check kuhn",
        "test kuhn --games 0",
        "combos kuhn",
        "simulate kuhn --games 2",
        "compare leduc kuhn --games 2",
        "serve kuhn --players 9 --port 0 --autosave game.json",
        "new mine --from kuhn",
        "fmt --check kuhn",
        "print kuhn",
        "print leduc --changed-from kuhn",
    ],
)
def test_a_command_says_that_it_takes_the_bundled_game(write, fair, capsys, words):
    write("kuhn.rules", fair)
    main(words.split())
    assert capsys.readouterr().err.count("Using the bundled kuhn, not your kuhn.rules") == 1


def test_nothing_is_said_where_there_is_no_doubt(command, write, fair):
    assert command("kuhn", "--games", 0)[2] == ""
    assert "there is no kuhn.rules in this folder" in command("kuhn.rules", "--games", 0)[2]
    write("kuhn.rules", fair)
    assert "bundled" not in command("kuhn.rules", "--games", 0)[2]


def pytest_outcomes(*words):
    command = [sys.executable, "-m", "pytest", "-v", *words]
    out = subprocess.run(command, capture_output=True, text=True).stdout
    lines = (line for line in out.splitlines() if "::" in line and line.endswith("%]"))
    return sorted(line.partition("::")[2].split()[:2] for line in lines)


def test_pytest_leaves_no_test_out(write, fair):
    write("pytest.ini", "")
    write("fair.rules", fair)
    write("fair.test.rules", PASSING + 'test "Pears"\n  expect the deck has 3 Pear\n' + FAILING)
    write("kuhn.test.rules", FAILING)
    write("plain/few.rules", 'extends "../fair"\nremove card Pear\n')
    write("sure.rules", 'extends "fair"\nremove test "Mine" because "no"\n')
    assert pytest_outcomes("kuhn.test.rules", "plain") == [
        ["Fine", "PASSED"],
        ["Mine", "FAILED"],
        ["Mine", "FAILED"],
        ["Pears", "SKIPPED"],
    ]
    assert pytest_outcomes("sure.rules") == [
        ["Fine", "PASSED"],
        ["Mine", "SKIPPED"],
        ["Pears", "PASSED"],
    ]


@pytest.fixture
def disk_that_ignores_case(tmp_path, monkeypatch):
    """Finds a file by any spelling, and lists it by its own, as Windows and macOS do."""
    listdir = os.listdir

    def spelt(path):
        if not isinstance(path, str) or not os.path.abspath(path).startswith(f"{tmp_path}{os.sep}"):
            return path
        folder, name = os.path.split(os.path.abspath(path))
        folder = spelt(folder)
        found = listdir(folder) if os.access(folder, os.X_OK) else []
        return os.path.join(folder, next((n for n in found if n.lower() == name.lower()), name))

    for owner, name in [(os, "stat"), (os, "lstat"), (os, "listdir"), (builtins, "open")]:
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda p, *a, real=real, **k: real(spelt(p), *a, **k))


@pytest.mark.usefixtures("disk_that_ignores_case")
class TestOnADiskThatIgnoresCase:
    def test_a_variant_may_share_its_name_with_the_bundled_game(self, write):
        write("Kuhn.rules", 'extends "kuhn"\n')
        assert is_same_file("Kuhn.rules", "kuhn.rules")
        for name in ("Kuhn.rules", "KUHN.rules"):
            assert rulesrun.load(name).merged.bases == [str(bundled_folder() / "kuhn.rules")]

    def test_a_part_is_read_once_however_it_is_spelt(self, write, fair):
        write("lib/part.rules", "define one = 1\n")
        write("fair.rules", fair + 'use "LIB/Part"\nuse "lib/part"\n')
        files = rulesrun.load("fair.rules").sources.texts
        assert list(files) == ["fair.rules", os.path.join("lib", "part.rules")]

    def test_the_editor_knows_a_file_however_it_was_opened(self, write, tmp_path):
        path = write("Fair.rules", "")
        assert path_of((tmp_path / "FAIR.rules").as_uri()).endswith(path.name)

    def test_rename_reaches_every_file(self, write, fair, tmp_path):
        base = str(write("Fair.rules", fair))
        tests = str(write("fair.test.rules", 'test "Rung"\n  expect not the bell\n'))
        variant = str(write("loud.rules", 'extends "FAIR"\nalways: bell or not bell\n'))
        project = Project([str(tmp_path)], {base: fair})
        line = fair.splitlines().index("counter bell = no") + 1
        found = names.occurrence_at(project.analyses(base), base, line, 10)
        texts = rename.rename(project, base, found.meaning, "gong")
        assert texts.keys() == {base, tests, variant}
        assert not any("bell" in text for text in texts.values())


def test_two_files_that_differ_only_in_case_are_two(write):
    write("Fair.rules", "one")
    if write("fair.rules", "two").samefile("Fair.rules"):
        pytest.skip("this disk can't hold both")
    assert not is_same_file("Fair.rules", "fair.rules")


@pytest.mark.parametrize("name", ["test", "check"])
def test_a_verdict_that_nobody_could_read_is_no_pass(write, name):
    write("kuhn.test.rules", 'test "Mine"\n  expect P1 cannot Juggle\n')
    reader, writer = os.pipe()
    os.close(reader)
    words = [sys.executable, "-m", "rulesrun", name, "kuhn.test.rules"]
    status = subprocess.run(words, stdout=writer, stderr=subprocess.DEVNULL).returncode
    os.close(writer)
    assert status == 2
