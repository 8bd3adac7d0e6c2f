"""`diagnose` on the labelled programs. programs/README.md describes their form."""

from pathlib import Path

import pytest

from jaxbook.contents import CHAPTERS
from jaxbook.doctor import KINDS

PROGRAMS = Path(__file__).parent / "programs"
MARKS = {"given": (), "variants": pytest.mark.slow, "corners": pytest.mark.slow}


def each_program(function):
    """Beyond the first group, right programs run on one Python only."""
    once = [pytest.mark.once] * (function == "fixed")
    return pytest.mark.parametrize(
        "path",
        [
            pytest.param(path, id=f"{group}-{path.stem}", marks=marks and [marks, *once])
            for group, marks in MARKS.items()
            for path in sorted((PROGRAMS / group).glob("*/*.py"))
            if f"def {function}():" in path.read_text(encoding="utf-8")
        ],
    )


def marked_line(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    [number] = [number for number, line in enumerate(lines, 1) if line.endswith("# <- here")]
    return number


@each_program("broken")
def test_mistake_is_found_on_its_line(path, load, diagnose):
    program = load(path)
    fn, args = program.broken()
    report = diagnose(fn, *args)
    assert report.findings, report
    first = report.findings[0]
    assert (first.kind, Path(first.file), first.line) == (program.KIND, path, marked_line(path)), report
    for finding in report.findings:
        assert finding.message.strip()
        assert finding.fix.strip()
        assert finding.chapter in {chapter.name for chapter in CHAPTERS}


@each_program("fixed")
def test_right_program_gets_no_finding(path, load, diagnose):
    fn, args = load(path).fixed()
    report = diagnose(fn, *args)
    assert not report.findings, report


def test_every_kind_has_programs(load):
    labels = {load(path).KIND for path in PROGRAMS.glob("*/broken/*.py")}
    assert labels == set(KINDS) - {"other"}
