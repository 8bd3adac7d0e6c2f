"""Recognise an exercise's starter by its bytecode, so that comments and layout do not count."""

import ast
import dataclasses
import difflib
import dis
import functools
import inspect
import re
import textwrap
import tokenize
from collections.abc import Iterable
from types import CodeType, FunctionType
from typing import Any

import jax

from ..contents import CHAPTERS

# These depend on whether the code was compiled together with its imports, as a cell may not be.
_INCIDENTAL = {"PUSH_NULL", "NOP", "EXTENDED_ARG", "RESUME"}
_JUMPS = {*dis.hasjrel, *dis.hasjabs}


def fingerprint(thing: Any) -> Any:
    """A value that is equal for two functions or classes that were written alike."""
    if isinstance(thing, type):
        members = {
            name: fingerprint(member)
            for name, member in vars(thing).items()
            if callable(member) or isinstance(member, classmethod | property)
        }
        fields = (
            [(f.name, dict(f.metadata)) for f in dataclasses.fields(thing)]
            if dataclasses.is_dataclass(thing)
            else []
        )
        return list(inspect.get_annotations(thing)), members, fields, jax.tree_util.is_tree_node(thing)
    if isinstance(thing, property):
        return fingerprint(thing.fget)
    if wrapped := getattr(thing, "__wrapped__", None):
        return type(thing).__name__, fingerprint(wrapped)
    if isinstance(thing, FunctionType):
        code = thing.__code__
        return code.co_varnames[: code.co_argcount], _instructions(code)
    return type(thing).__name__


def redecorated(thing: Any, starter: str) -> bool:
    """Whether a function's source, if there is any, has other decorators than it has in the starter.

    Bytecode does not show a decorator's options, such as `static_argnames`.
    """
    try:
        node = ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]
    except (OSError, TypeError, SyntaxError, IndexError, tokenize.TokenError):
        return False
    if not isinstance(node, ast.FunctionDef):
        return False
    originals = [n for n in ast.parse(starter).body if isinstance(n, ast.FunctionDef) and n.name == node.name]
    return any(
        list(map(ast.dump, n.decorator_list)) != list(map(ast.dump, node.decorator_list)) for n in originals
    )


def misnamed(name: str, defined: Iterable[str]) -> str:
    """A sentence about a defined name that looks like a slip for an exercise's name. Or nothing."""

    def letters(text: str) -> str:
        return text.replace("_", "").lower()

    others = {letters(each): each for each in defined if each != name and each not in _names_in_the_book()}
    for near in difflib.get_close_matches(letters(name), others, n=1, cutoff=0.87):
        return f"You have defined `{others[near]}`. If that is your answer, rename it to `{name}`."
    return ""


@functools.cache
def _names_in_the_book() -> frozenset[str]:
    lessons = ((chapter.folder / "lesson.md").read_text(encoding="utf-8") for chapter in CHAPTERS)
    return frozenset(word for text in lessons for word in re.findall(r"\w+", text))


def is_blank(thing: Any) -> bool:
    """Whether this is a function with nothing in it but `...`, `pass` or a docstring."""

    def blank() -> None: ...

    return isinstance(thing, FunctionType) and _instructions(thing.__code__) == _instructions(blank.__code__)


def _instructions(code: CodeType) -> list[tuple[str, Any]]:
    return [
        (instruction.opname.replace("LOAD_METHOD", "LOAD_ATTR"), _operand(instruction))
        for instruction in dis.get_instructions(code)
        if instruction.opname not in _INCIDENTAL
    ]


def _operand(instruction: dis.Instruction) -> Any:
    if isinstance(instruction.argval, CodeType):
        return _instructions(instruction.argval)
    return None if instruction.opcode in _JUMPS else repr(instruction.argval)
