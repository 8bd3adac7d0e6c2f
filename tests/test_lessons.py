"""Making a notebook from a lesson."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from jaxbook import contents
from jaxbook.contents import Chapter
from tools import refresh
from tools.lessons import LessonError, read_lesson

CHAPTER = Chapter(7, "sample", "Sample", "nothing")
LESSON = """\
# Sample

First.

+++

Second.

```{code-cell} ipython3
:varies: true

import time
time.time_ns()
```

```{code-cell} ipython3
print(open(__import__("os").environ["RESULT"]).read())
```
"""


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "FOLDER", tmp_path)
    monkeypatch.setattr(refresh, "NOTEBOOKS", tmp_path)
    monkeypatch.setenv("RESULT", str(tmp_path / "result"))
    (tmp_path / "result").write_text("one")
    (tmp_path / "sample").mkdir()
    (tmp_path / "sample" / "__init__.py").touch()
    (path := tmp_path / "sample" / "lesson.md").write_text(LESSON)
    return path


@pytest.mark.once
def test_a_refresh_changes_the_notebook_only_as_far_as_its_results_have(lesson, tmp_path):
    def refreshed():
        refresh.refresh(CHAPTER, measure_again=False)
        return nbformat.read(tmp_path / CHAPTER.filename, as_version=4)

    first = refreshed()
    assert [cell.source for cell in first.cells[:2]] == ["# 7. Sample\n\nFirst.", "Second."]
    assert refreshed() == first
    lesson.write_text(LESSON.replace("Second.", "Reworded."))
    reworded = refreshed()
    assert reworded.cells[1].source == "Reworded." and reworded.cells[2:] == first.cells[2:]
    (tmp_path / "result").write_text("two")
    changed = refreshed()
    assert changed.cells[3].outputs[0].text == "two\n" and changed.cells[2] != first.cells[2]


def test_a_lesson_that_was_saved_on_windows_gives_the_same_cells(lesson):
    clean = read_lesson(CHAPTER)
    lesson.write_bytes(LESSON.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_lesson(CHAPTER) == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LESSON + "\n```{exercise} absent\n```\n", "no exercises/absent/exercise.py"),
        (LESSON.replace(":varies:", ":vary:"), "the option 'vary'"),
        (LESSON.replace(":varies: true", ":alt: Two lines: red and blue."), "in quotes"),
        (LESSON + "\n```{exercise} absent\n", "has no closing line"),
    ],
    ids=range(4),
)
def test_a_mistake_in_a_lesson_is_named(lesson, text, cause):
    lesson.write_text(text)
    with pytest.raises(LessonError, match=cause):
        read_lesson(CHAPTER)


def test_an_exercise_that_the_lesson_does_not_set_is_named(lesson):
    (folder := lesson.parent / "exercises" / "forgotten").mkdir(parents=True)
    (folder / "exercise.py").touch()
    with pytest.raises(LessonError, match="0 markers for the exercise 'forgotten'"):
        read_lesson(CHAPTER)


def test_a_missing_file_and_a_missing_section_are_named(lesson):
    lesson.write_text(LESSON + "\n```{exercise} first\n```\n")
    (folder := lesson.parent / "exercises" / "first").mkdir(parents=True)
    for name in ("exercise.py", "starter.py", "solution.py"):
        (folder / name).touch()
    with pytest.raises(LessonError, match="needs the file exercises/first/other_way.py"):
        read_lesson(CHAPTER)
    (folder / "other_way.py").touch()
    with pytest.raises(LessonError, match="put a `## Section` above"):
        read_lesson(CHAPTER)


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.every_library
def test_the_manuals_first_chapter_builds_and_passes(tmp_path):
    clone = tmp_path / "clone"
    shutil.copytree(refresh.ROOT, clone, ignore=shutil.ignore_patterns(".*", "site", "jaxbook-work"))
    page = (clone / "docs" / "authoring.md").read_text(encoding="utf-8")
    for name, _, text in re.findall(
        r"^`(chapters/clipping/\S+)`[^\n]*\n\n(`{3,4})\w+\n(.*?)^\2$", page, re.S | re.M
    ):
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        (clone / name).write_text(text, encoding="utf-8")
    with (clone / "chapters" / "contents.toml").open("a") as file:
        file.write(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    tests = ["tests/exercises", "tests/test_notebooks.py", "tests/test_docs.py"]
    for command in (
        ["tools/refresh.py", "clipping"],
        ["-m", "pytest", "--full", "-k", "clipping or current", *tests],
    ):
        env = os.environ | {"PYTHONPATH": str(clone)}
        done = subprocess.run([sys.executable, *command], cwd=clone, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    assert "[Clipping](notebooks/" in (clone / "README.md").read_text(encoding="utf-8")
