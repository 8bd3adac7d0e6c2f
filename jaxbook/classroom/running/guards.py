"""Guards inside a student's process. They stop short cuts, and not a determined attempt."""

import builtins
import os
import re
import sys
import sysconfig
from collections.abc import Callable
from typing import Any

_REFUSAL = "Solutions and the grader's files cannot be looked up while grading."
MOST_IMPORTS = 10


class _ClosedBook:
    def find_spec(self, name: str, *_: Any) -> None:
        if re.match(r"jaxbook\.chapters\.\w+\.exercises\b", name):
            raise PermissionError(_REFUSAL)


def close_the_book(private: list[str]) -> None:
    """Refuse to import the book's solutions, or to open a path that starts with one of `private`."""
    sys.meta_path.insert(0, _ClosedBook())
    prefixes = tuple(private)

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(args[0], int):
            return
        if f"{os.path.realpath(os.fsdecode(args[0]))}{os.sep}".startswith(prefixes):
            raise PermissionError(_REFUSAL)

    if prefixes:
        sys.addaudithook(audit)


def watch_imports(tell: Callable[[str], None]) -> None:
    """Tell each module that the student's own code fails to import. Libraries often try optional ones."""
    usual, told = builtins.__import__, set[str]()
    libraries = (sysconfig.get_path("stdlib"), *os.environ.get("PYTHONPATH", "").split(os.pathsep))

    def watched(name: str, *args: Any, **kwargs: Any) -> Any:
        try:
            return usual(name, *args, **kwargs)
        except ImportError:
            file = sys._getframe(1).f_code.co_filename
            is_students = file.startswith(os.getcwd()) or not file.startswith(
                (*filter(None, libraries), "<frozen")
            )
            if is_students and name not in told and len(told) < MOST_IMPORTS:
                told.add(name)
                tell(name)
            raise

    builtins.__import__ = watched


def watch_the_checker() -> Callable[[], bool]:
    """A function that tells whether any of the checker's functions has been replaced since this call."""
    checker = re.compile(r"jaxbook\.(checking|classroom|programs|source|chapters\.\w+\._)|jaxbook_exercises_")
    owners: list[Any] = [module for name, module in sys.modules.items() if checker.match(name)]
    owners += [
        member
        for module in owners
        for member in vars(module).values()
        if isinstance(member, type) and member.__module__ == module.__name__
    ]
    before = [
        (owner, name, member, getattr(member, "__code__", None))
        for owner in owners
        for name, member in vars(owner).items()
        if callable(member)
    ]
    return lambda: any(
        vars(owner).get(name) is not member or getattr(member, "__code__", None) is not code
        for owner, name, member, code in before
    )
