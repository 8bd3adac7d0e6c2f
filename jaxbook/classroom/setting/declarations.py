"""Find the file that declares an exercise, the book's or an instructor's own."""

import ast
import importlib
import inspect
import re
import sys
import traceback
import types
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...checking import Exercise, Solution
from ...contents import Chapter, find_chapter
from ...errors import summarise_error
from ..refusal import Refusal
from ..texts import read_text
from .migration import migrate


@dataclass(frozen=True)
class Declaration:
    """An exercise with its private parts, and the module that it stands in."""

    exercise: Exercise
    source: str
    namespace: dict[str, Any]
    chapter: Chapter | None = None

    @property
    def own(self) -> bool:
        """Whether it is the instructor's, and so a secret."""
        return self.chapter is None


def from_book(exercise: Exercise) -> Declaration:
    """One of the book's exercises, as the one file that an instructor would write.

    The chapter's shared code is copied in, since it holds references and a sandbox cannot import it.
    """
    chapter = find_chapter(str(exercise.chapter))
    package = f"jaxbook.chapters.{chapter.name}.exercises"
    shared = [f"{package}.shared"] * (chapter.folder / "exercises" / "shared.py").exists()
    modules = list(map(importlib.import_module, [*shared, f"{package}.{exercise.name}.exercise"]))
    body = [node for each in modules for node in ast.parse(inspect.getsource(each)).body]
    for node in (inner for statement in body for inner in ast.walk(statement)):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "Exercise.from_folder":
            node.func, node.args = ast.Name("Exercise"), [ast.Constant(exercise.name)]
            node.keywords.append(ast.keyword("starter", ast.Constant(exercise.starter)))
            node.keywords.append(ast.keyword("solution", ast.Constant(None)))
    kept = [node for node in body if not (isinstance(node, ast.ImportFrom) and node.module == "shared")]
    namespace = {name: value for each in modules for name, value in vars(each).items()}
    return Declaration(namespace["EXERCISE"], ast.unparse(ast.Module(kept, [])), namespace, chapter)


def from_file(path: Path) -> list[Declaration]:
    """Run the file, and return each exercise that it gives a name or lists in `EXERCISES`."""
    if not path.is_file():
        raise Refusal(f"there is no file {path}. The path in `exercises` starts at the TOML file's folder.")
    source = re.sub(r"\r\n?", "\n", read_text(path)[0]).encode(errors="replace").decode()
    try:
        namespace = run_module(source, str(path))
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        place = f"line {lines[-1]} of {path}" if lines else path
        raise Refusal(f"{place} raised {summarise_error(error, 2)}") from None
    listed = namespace.get("EXERCISES")
    candidates = [*namespace.values(), *(listed if isinstance(listed, list | tuple) else [])]
    found = dict.fromkeys(each for each in candidates if isinstance(each, Exercise))
    if not found:
        raise Refusal(f"{path} declares no exercise. Write one as `my_exercise = Exercise(...)`.")
    for exercise in found:
        if not isinstance(exercise.solution, Solution):
            raise Refusal(
                f"the solution of {exercise.name!r} must be a `Solution(code, why, other_way, contrast)`."
            )
    return [Declaration(exercise, source, namespace) for exercise in found]


def run_module(source: str, filename: str) -> dict[str, Any]:
    """The globals of a new module."""
    module = types.ModuleType(f"jaxbook_exercises_{zlib.crc32(source.encode(errors='replace')):08x}")
    module.__file__ = filename
    sys.modules[module.__name__] = module  # Dataclasses look for it there.
    exec(compile(migrate(ast.parse(source, filename)), filename, "exec"), vars(module))
    return vars(module)
