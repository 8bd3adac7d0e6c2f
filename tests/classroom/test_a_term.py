"""A term's events, and what each lets into the gradebook."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from jaxbook.cli import main

pytestmark = pytest.mark.once

EXERCISES = """
import numpy as np
from jaxbook.checking import Case, Exercise, Solution, Values

def cases(rng):
    yield Case(x=rng.uniform(1, 2, 3))

double = Exercise(
    "double", level=1, task="Double x.", starter="def double(x):\\n    ...", hints=["a", "b"],
    values=[Values(cases, lambda x: 2 * x, jit=False)],
    solution=Solution("def double(x):\\n    return 2 * x", "", "def double(x):\\n    return x + x", ""),
)
negate = Exercise(
    "negate", level=1, task="Negate x.", starter="def negate(x):\\n    ...", hints=["a", "b"],
    values=[Values(cases, lambda x: -x, jit=False)],
    solution=Solution("def negate(x):\\n    return -x", "", "", ""),
)
"""
DOUBLE, NEGATE = "def double(x):\n    return 2 * x\n", "def negate(x):\n    return -x\n"
WRONG = "def double(x):\n    return x\n"
GRADEBOOK = (
    "Student,ID,SIS Login ID,Section,Homework (7)\nPoints Possible,,,,5\nAda,11,ada,A,\nBob,12,bob,A,\n"
)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """Ada has 3 of 5, with `double` wrong, and Bob has all 5."""
    home = tmp_path_factory.mktemp("term")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        write("hw.toml", 'title = "Homework"\nexercises = "own.py"\n[points]\ndouble = 2\nnegate = 3\n')
        write("own.py", EXERCISES)
        write("gradebook.csv", GRADEBOOK)
        write("in/ada.py", WRONG + NEGATE)
        write("in/bob.py", DOUBLE + NEGATE)
        assert Run().entered == {"ada": "3", "bob": "5"}
    return home


@pytest.fixture(autouse=True)
def home(first_run, tmp_path, monkeypatch):
    shutil.copytree(first_run, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


class Run:
    """Run the grader, and read what it wrote."""

    def __init__(self, *options, source="in"):
        arguments = ["grade", "hw.toml", source, "--out=out", "--roster=gradebook.csv", "--isolation=off"]
        done = CliRunner().invoke(main, [*arguments, "--jobs=1", *options], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        grades, roster = (read(f"out/{name}.csv").splitlines() for name in ("grades", "roster"))
        self.said, self.rows = done.output, {row["student"]: row for row in csv.DictReader(grades)}
        self.entered = {row[2]: row[4] for row in csv.reader(roster[2:]) if row[4]}


def read(path):
    return Path(path).read_text(encoding="utf-8")


def override(*rows):
    write("out/overrides.csv", "\n".join(["student,exercise,points,comment", *rows]))


def test_a_total_that_predates_an_appeal_is_held_and_a_penalty_follows_it():
    override("ada,total,2,Late")
    assert Run().entered["ada"] == "2"
    override("ada,total,2,Late", "ada,double,2,Appeal")
    for run in (Run(), Run()):
        assert run.entered == {"bob": "5"} and run.rows["ada"]["total"] == "2"
        assert "`penalty`" in run.rows["ada"]["note"] and "`penalty`" in run.said
    override("ada,penalty,1,One day late", "ada,double,2,Appeal", "bob,penalty,9")
    assert Run().entered == {"ada": "4", "bob": "0"}
    assert "penalty of 1 was taken off. Your instructor writes: One day late" in read("out/feedback/ada.html")
    override("ada,penalty,25%", "bob,penalty,0")
    assert Run().entered == {"ada": "1.75", "bob": "5"}


@pytest.mark.parametrize("run_between", [False, True])
def test_an_override_that_predates_a_resubmission_is_held_until_it_is_edited(run_between):
    override("ada,double,1,Nearly")
    if run_between:
        assert Run().entered["ada"] == "4"
    write("in/ada.py", DOUBLE + NEGATE)
    run = Run()
    assert run.entered == {"bob": "5"} and run.rows["ada"]["total"] == "5"
    assert "Nearly" not in read("out/feedback/ada.html") and "edit that row" in run.said
    override("ada,double,1,Nearly; confirmed")
    assert Run().entered["ada"] == "4"


def test_an_override_that_predates_new_points_is_held():
    override("ada,double,2,Full marks")
    assert Run().entered["ada"] == "5"
    write("hw.toml", read("hw.toml").replace("double = 2", "double = 7"))
    assert Run().entered == {"bob": "5"}


def test_a_replaced_mark_is_noted_with_its_old_value():
    write("section B/ada.py", DOUBLE)
    write("section B/bob.ipynb", '{"cells": [{"cell_')
    run = Run(source="section B")
    assert run.entered == {"ada": "2"} and "ada: Replaces an earlier mark of 3" in run.said
    rows = Run(source="section B").rows
    assert "mark of 3 (double 0, negate 3), on other files that were in “in”." in rows["ada"]["note"]
    assert "mark of 5" in rows["bob"]["note"] and "JSON breaks" in rows["bob"]["note"]


def test_a_mark_that_predates_its_exercise_is_held_until_it_is_regraded():
    write("own.py", EXERCISES.replace("-x", "-2 * x"))
    write("late/ada.py", DOUBLE + NEGATE.replace("-x", "-2 * x"))
    run = Run(source="late")
    assert run.entered == {"ada": "5"} and "before the exercise" in run.rows["bob"]["note"]
    assert Run(source="in/bob.py").entered == {"ada": "5", "bob": "2"}


@pytest.mark.parametrize(
    "answer",
    [
        "import coursekit\n" + DOUBLE.replace("2", "coursekit.TWO"),
        "def double(x):\n    from coursekit import TWO\n    return TWO * x\n",
    ],
)
def test_a_mark_that_was_lost_to_an_import_is_never_reused(answer, monkeypatch):
    write("in/ada.py", answer + NEGATE)
    assert "double: could not import coursekit" in Run().rows["ada"]["note"]
    assert "To grade: 1. Unchanged: 1." in Run().said
    write("site-packages/coursekit.py", "TWO = 2")
    monkeypatch.syspath_prepend(Path("site-packages").resolve())
    run = Run()
    assert "To grade: 2." in run.said and run.entered == {"ada": "5", "bob": "5"}


def test_force_runs_everything_again():
    assert "To grade: 0." in Run().said
    run = Run("--force")
    assert "To grade: 2." in run.said and not run.rows["ada"]["note"]


def test_marks_from_a_run_without_isolation_are_not_reused_in_one_with_it(bubblewrap):
    run = Run("--isolation=on", source="in/ada.py")
    assert "To grade: 1." in run.said and run.entered == {"ada": "3"}
    assert "run without isolation: 1." in read("out/class.html")


def test_a_browsers_second_copy_counts():
    write("in/ada (1).py", DOUBLE + NEGATE)
    run = Run()
    assert run.entered == {"ada": "5", "bob": "5"} and list(run.rows) == ["ada", "bob"]


def test_the_later_canvas_download_counts_in_any_order():
    shutil.rmtree("out")
    write("both/z first/ada_11_900_hw.py", NEGATE)
    write("both/a second/ada_11_950_hw-1.py", DOUBLE)
    assert Run(source="both").entered == {"ada": "2"}
    run = Run(source="both/z first")
    assert run.entered == {"ada": "2"} and "graded already" in run.said


def test_moodle_downloads_that_disagree_are_held():
    write("both/a/Ada_5_assignsubmission_file/hw.py", NEGATE)
    write("both/b/Ada_5_assignsubmission_file/hw.py", DOUBLE)
    assert "does not say which is later" in Run(source="both").rows["Ada_5"]["note"]
    assert "Kept out" not in Run(source="both/b").rows["Ada_5"]["note"]


def test_a_narrow_miss_is_flagged():
    assert "narrowly" not in read("out/class.html")
    write("in/bob.py", DOUBLE.replace("2", "2.0005") + NEGATE)
    run = Run()
    assert "narrowly" in run.rows["bob"]["note"] and "narrowly" not in run.rows["ada"]["note"]
    assert '<code>double</code>: <a href="feedback/bob.html">' in read("out/class.html")


def test_assign_finds_a_solution_that_fails_on_few_seeds():
    write("own.py", EXERCISES.replace("return x + x", "return x + x + (1.5 < x[0] < 1.51) / 1000"))
    write("hw.toml", "seed = 1\n" + read("hw.toml"))
    refused = CliRunner().invoke(main, ["assign", "hw.toml", "--out=handouts"])
    assert refused.exit_code == 1 and "other way of 'double' fails on some seeds" in refused.output
    assert not Path("handouts").exists()


def test_references_run_on_the_cpu_at_full_precision():
    probe = "import jax\nprint('on', jax.config.jax_platforms, jax.config.jax_default_matmul_precision)\n"
    write("own.py", probe + EXERCISES)
    command = [sys.executable, "-m", "jaxbook", "grade", "hw.toml", "in", "--out=out", "--isolation=off"]
    settings = os.environ | {"JAX_PLATFORMS": "cuda", "JAX_DEFAULT_MATMUL_PRECISION": "bfloat16"}
    assert "on cpu highest" in subprocess.run(command, env=settings, capture_output=True, text=True).stdout


def test_files_that_were_replaced_do_not_come_back_unnoticed():
    write("late/ada.py", DOUBLE + NEGATE)
    assert Run(source="late").entered["ada"] == "5"
    run = Run()
    assert "ada" not in run.entered and "the download “late” had replaced" in run.said
    assert Run(source="late").entered["ada"] == "5"
    assert Run("--force").entered["ada"] == Run().entered["ada"] == "3"


def test_the_untouched_handout_does_not_replace_a_mark_in_the_roster():
    write("late/bob.py", "def double(x):\n    ...\ndef negate(x):\n    ...")
    assert "bob" not in Run(source="late").entered
    assert Run().entered["bob"] == "5"


def test_other_limits_do_not_put_an_override_in_doubt():
    override("ada,double,1,Half")
    assert Run("--timeout=60", source="in/bob.py").entered == Run().entered == {"ada": "4", "bob": "5"}


def test_another_guess_at_the_encoding_confirms_nothing():
    rows = "student,exercise,points,comment\nada,double,1,部分点\n"
    Path("out/overrides.csv").write_bytes(rows.encode("cp932"))
    Run()
    write("in/ada.py", DOUBLE + NEGATE)
    Path("out/overrides.csv").write_bytes(
        (rows + "bob,total,,考え方は正しいですが、ヒントを見てください\n").encode("cp932")
    )
    assert "ada" not in Run().entered


def test_an_override_from_format_1_is_doubted_if_the_answer_passes():
    for path in Path("out/results").iterdir():
        content = json.loads(path.read_bytes())
        content = {k: v for k, v in content.items() if k not in ("files", "source", "reported", "overrides")}
        path.write_text(json.dumps(content | {"format": 1}))
    override("ada,double,1,Nearly", "bob,double,1,Nearly")
    assert Run().entered == {"ada": "4"}
