"""Making a notebook from a lesson."""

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
    (path := tmp_path / "sample" / "lesson.md").write_text(LESSON)
    return path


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
    with pytest.raises(LessonError, match="must set 'forgotten' once"):
        read_lesson(CHAPTER)
