"""Write the students' notebook, and open the assignment in it."""

import base64
import json
import textwrap
import zlib
from dataclasses import asdict
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ...boxes import Markdown
from ...checking import COMMON_RULES, book_exercise, register
from ...contents import exercise_chapters
from ...files import write_atomically
from ...kernel import METADATA
from ...workspace import read_stamp, stamp
from ..points import format_points
from ..refusal import Refusal
from .assignment import Assignment
from .questions import Question

_FORMAT = 1
_DIRECTIONS = """\
Run the next cell first. Then write each answer in place of its starter, and run its cell to check it.
`hint("{name}")` gives a nudge. When you are done, save this notebook and hand it in.

- **Keep each answer's name.** The grader finds it by name, and your last definition counts. You may add,
  move and repeat cells, and an answer may use anything that you import or define in any of them.
- **The grader runs your code again,** by the same rules on other inputs, in JAX's default float32. It does
  not read outputs, and it installs nothing.
- **An answer earns its points if it passes.** One that fails or never ends costs only its own.

{rules}"""


def open_assignment(*names: str, packed: str = "") -> str:
    """Make `check` and `hint` work for an assignment's exercises. A hand-out's first cell calls this.

    `packed` holds the public parts of those that are not from the book.
    """
    try:
        own = {question.name: question.exercise() for question in _unpack(packed)}
    except SyntaxError:
        raise ValueError(
            "This hand-out needs a later Python. Install the version that your course uses."
        ) from None
    for number, name in enumerate(names, start=1):
        if name not in own and name not in exercise_chapters():
            raise ValueError(
                f"This jaxbook has no exercise {name!r}. Install the version that your course uses."
            )
        register(own.get(name) or book_exercise(name).as_assigned(), number)
    return Markdown(f"Ready to check {', '.join(f'`{name}`' for name in names)}.")


def write_handout(assignment: Assignment, own: list[Question], path: Path) -> None:
    """Write the notebook. It replaces an earlier hand-out, unless that has been edited."""
    if path.exists() and read_stamp(path)[1]:
        raise Refusal(
            f"{path} has been edited, or is not a hand-out. Move it away first. Text of your own can go in "
            "`instructions`, in the TOML file."
        )
    names = list(assignment.points)
    opening = f"# {assignment.title}\n\n{_points(sum(assignment.points.values()))} in all."
    directions = _DIRECTIONS.format(name=names[0], rules=COMMON_RULES)
    cells = [
        new_markdown_cell("\n\n".join(filter(None, [opening, assignment.instructions, directions]))),
        new_code_cell(_setup(names, own), metadata={"jupyter": {"source_hidden": True}} if own else {}),
    ]
    for number, declaration in enumerate(assignment.declarations, start=1):
        exercise = declaration.exercise
        heading = f"## {number}. `{exercise.name}` ({_points(assignment.points[exercise.name])})"
        if chapter := declaration.chapter:  # Its statement may speak of the lesson or its helpers.
            heading += f"\n\n*From chapter {chapter.number}, {chapter.title}.*"
        cells += [
            new_markdown_cell(f"{heading}\n\n{exercise.statement}"),
            new_code_cell(exercise.starter_cell),
        ]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    notebook = new_notebook(cells=cells, metadata=nbformat.from_dict(METADATA))
    stamp(notebook)
    write_atomically(path, nbformat.writes(notebook) + "\n")


def _points(points: float) -> str:
    return f"{format_points(points)} point{'s' * (points != 1)}"


def _setup(names: list[str], own: list[Question]) -> str:
    arguments = [f'"{name}",' for name in names]
    if own:
        text = json.dumps({"format": _FORMAT, "questions": list(map(asdict, own))})
        encoded = base64.b64encode(zlib.compress(text.encode(), 9)).decode()
        arguments += ['packed="""', *(encoded[at : at + 100] for at in range(0, len(encoded), 100)), '""",']
    imports = "import jax\nimport jax.numpy as jnp\nimport numpy as np\n\nfrom jaxbook import check, hint"
    return (
        f"# Run this cell first.\n{imports}\nfrom jaxbook.classroom import open_assignment\n\n"
        + "open_assignment(\n"
        + textwrap.indent("\n".join(arguments), "    ")
        + "\n)"
    )


def _unpack(packed: str) -> list[Question]:
    if not packed:
        return []
    try:
        content = json.loads(zlib.decompress(base64.b64decode(packed)))
    except (ValueError, zlib.error):
        raise ValueError("This cell has been changed. Copy it again from the hand-out.") from None
    if content["format"] > _FORMAT:
        raise ValueError("This hand-out is from a later jaxbook. Install the version that your course uses.")
    return [Question(**question) for question in content["questions"]]
