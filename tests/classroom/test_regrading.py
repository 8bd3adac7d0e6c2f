"""Running `jaxbook grade` again: late work, overrides, changed points, interruptions and stored formats."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from jaxbook import solution
from jaxbook.cli import main

pytestmark = pytest.mark.once

RIGHT, WRONG = solution("nesting_depth").code, "def nesting_depth(tree):\n    return 0"
TOML = 'title = "Homework 1"\n[points]\nnesting_depth = 2\n'


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hw.toml").write_text(TOML)
    Path("in").mkdir()
    Path("in/ada.py").write_text(RIGHT)
    Path("in/bob.py").write_text(WRONG)


def grade(*options, source="in", out="out", status=0):
    arguments = ["grade", "hw.toml", source, "--out", out, "--isolation=off", "--jobs=1", *options]
    done = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


@pytest.fixture
def totals(read_grades):
    return lambda: {student: row["total"] for student, row in read_grades(Path("out")).items()}


def test_only_what_changed_is_regraded_and_overrides_survive(totals):
    assert "To grade: 2." in grade()
    overrides = "student;exercise;points;comment\r\nbob;nesting_depth;1,5;Nearly <right>\r\n".encode("utf-16")
    Path("out/overrides.csv").write_bytes(overrides)
    assert "To grade: 0." in grade()
    assert totals() == {"ada": "2", "bob": "1.5"}
    assert "Nearly &lt;right&gt;" in Path("out/feedback/bob.html").read_text(encoding="utf-8")

    Path("hw.toml").write_text(TOML.replace("= 2", "= 3"))
    assert "To grade: 0." in grade()
    Path("in/cy.py").write_text(RIGHT)
    Path("in/bob.py").write_text(WRONG + " + 1")
    assert "To grade: 2. Unchanged: 1." in grade()
    assert totals() == {"ada": "3", "bob": "1.5", "cy": "3"}

    Path("hw.toml").write_text("seed = 5\n" + TOML)
    assert "To grade: 3." in grade()
    assert Path("out/overrides.csv").read_bytes() == overrides


def test_no_grade_is_lost_to_a_later_run(totals, read_grades):
    grade()
    edited = Path("out/grades.csv").read_bytes().replace(b"bob,0,0", b"bob,1,1")
    Path("out/grades.csv").write_bytes(edited)
    Path("late.py").write_text(RIGHT)
    said = grade(source="late.py")
    assert totals() == {"ada": "2", "bob": "0", "late": "2"}
    assert "earlier run" in read_grades(Path("out"))["ada"]["note"]
    (kept,) = Path("out").glob("grades.edited-*.csv")
    assert kept.read_bytes() == edited and kept.name in said

    next(Path("out/results").glob("ada-*")).write_text("{")
    assert "is damaged" in grade(source="late.py")
    assert "To grade: 1." in grade()
    Path("hw2.toml").write_text(TOML.replace("Homework 1", "Homework 2"))
    refused = CliRunner().invoke(main, ["grade", "hw2.toml", "in", "--out", "out"])
    assert refused.exit_code == 1 and "holds the grades of 'Homework 1'" in refused.output
    assert totals() == {"ada": "2", "bob": "0", "late": "2"}


def test_a_folder_that_may_be_several_students_is_named_and_leaves_no_page_behind(totals):
    Path("in/section").mkdir()
    for name in ("ada.py", "bob.py"):
        Path("in", name).rename(f"in/section/{name}")
    assert "Is section one student? The best answer counts, of those in ada.py, bob.py" in grade()
    assert totals() == {"section": "2"}
    next(Path("out/results").glob("section-*")).unlink()
    grade(source="in/section")
    assert sorted(path.stem for path in Path("out/feedback").iterdir()) == list(totals()) == ["ada", "bob"]


def test_a_canvas_download_fills_the_gradebook_whatever_the_jobs_or_isolation(bubblewrap):
    Path("in/ada.py").rename("in/lovelaceada_LATE_11_901_hw-1.py")
    Path("in/bob.py").rename("in/bob_12_902_hw.py")
    shutil.make_archive("download", "zip", "in")
    Path("hw.toml").write_text("seed = 5\n" + TOML)
    gradebook = "Student,ID,Section,Homework 1 (7)\n    Points Possible,,,2.00\n"
    gradebook += '"L, Ada",11,A,{}\nBob,12,A,{}\nCy,13,A,\n'
    Path("gradebook.csv").write_text(gradebook.format("", ""))
    assert "Cy (13)" in grade("--roster=gradebook.csv", source="download.zip")
    assert Path("out/roster.csv").read_text() == gradebook.format(2, 0)
    assert "is isolated" in grade("--roster=gradebook.csv", "--jobs=2", "--isolation=auto", out="other")
    for name in ("grades.csv", "roster.csv", "feedback/bob_12.html"):
        assert Path("out", name).read_bytes() == Path("other", name).read_bytes()
    pages = [Path(out, "class.html").read_text(encoding="utf-8") for out in ("out", "other")]
    assert pages[0] != pages[1] == pages[0].replace("NOT isolated", "isolated by bubblewrap")


@pytest.mark.slow
@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL], ids=lambda each: each.name)
def test_an_interruption_leaves_no_process_and_no_false_mark(totals, interruption):
    Path("in/bob.py").write_text("def nesting_depth(tree):\n    while True: pass")
    command = [
        sys.executable,
        "-m",
        "jaxbook",
        "grade",
        "hw.toml",
        "in",
        "--out=out",
        "--isolation=off",
        "--jobs=1",
    ]
    # A test run that was started in the background ignores SIGINT, and the grader would inherit that.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    grader = subprocess.Popen(command)
    signal.signal(signal.SIGINT, usual)
    with grader:
        children = []
        while len(children) < 2:
            assert grader.poll() is None
            time.sleep(0.5)
            if list(Path("out/results").glob("ada-*")):
                children = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(interruption)
    psutil.wait_procs(children, timeout=20)
    assert not [each for each in children if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]
    assert not Path("out/grades.csv").exists() and not list(Path("out/results").glob("bob-*"))
    Path("in/bob.py").write_text(RIGHT)
    assert "To grade: 1. Unchanged: 1." in grade()
    assert totals() == {"ada": "2", "bob": "2"}


@pytest.mark.parametrize("version", ["1", "2"])
def test_results_in_every_format_open_whole(read_grades, version):
    sample = Path(__file__).parent / "formats" / version
    shutil.copytree(sample / "results", "out/results")
    shutil.copy(sample / "overrides.csv", "out")
    Path("late.py").write_text(RIGHT)
    grade(source="late.py")
    rows = read_grades(Path("out"))
    assert {student: row["total"] for student, row in rows.items()} == {
        "ada_11": "2",
        "bob_12": "0.5",
        "late": "2",
    }
    assert "Canvas marks it as late" in rows["ada_11"]["note"]
    assert "returned 0, expected" in Path("out/feedback/bob_12.html").read_text(encoding="utf-8")
    seeds = [
        json.loads((each / "results/assignment.json").read_text())["seed"] for each in (sample, Path("out"))
    ]
    assert seeds[0] == seeds[1]


@pytest.mark.parametrize(
    ("content", "cause"), [('{"format": 99}', "later jaxbook"), ('{"format": 1}', "damaged")]
)
def test_results_that_cannot_be_used_are_left_alone(content, cause):
    Path("out/results").mkdir(parents=True)
    Path("out/results/assignment.json").write_text(content)
    assert cause in grade(status=1)
    assert Path("out/results/assignment.json").read_text() == content


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"out": "in"}, "among the submissions"),
        ({"source": "hw.toml"}, "not a folder or a whole zip"),
        ({"source": "empty"}, "holds no submissions"),
        ({"out": "hw.toml/out"}, "Cannot use hw.toml/out"),
    ],
)
def test_bad_arguments_are_explained(options, cause):
    Path("empty").mkdir()
    assert cause in grade(**options, status=1)


def test_the_output_folder_may_hold_what_python_needs(monkeypatch, read_grades):
    Path("site-packages").mkdir()
    Path("site-packages/library.py").write_text(RIGHT)
    monkeypatch.syspath_prepend(Path("site-packages").resolve())
    Path("in/bob.py").write_text("from library import nesting_depth")
    grade(out=".")
    assert read_grades(Path())["bob"]["total"] == "2"


def test_limits_that_the_solution_cannot_meet_stop_the_run():
    assert "Raise `timeout`" in grade("--timeout=0.01", status=1)
    assert not Path("out/grades.csv").exists()


def test_without_bubblewrap_nothing_runs_unless_that_is_chosen(monkeypatch):
    monkeypatch.setenv("PATH", "")
    refused = CliRunner().invoke(main, ["grade", "hw.toml", "in", "--out", "out"])
    assert refused.exit_code == 1 and not Path("out").exists()
    assert "apt install bubblewrap" in refused.output and "--isolation off" in refused.output
    assert "NOT isolated, because bubblewrap is not installed" in grade("--isolation=auto")
