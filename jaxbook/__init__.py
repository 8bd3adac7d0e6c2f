"""A JAX textbook in notebooks, with importable helpers and exercises that answer back.

Importing this package loads neither JAX nor matplotlib: each name is imported on first use.
"""

import importlib
import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .checking import check, exercises, hint, solution
    from .doctor import diagnose

__all__ = ["check", "diagnose", "exercises", "hint", "solution"]


class _BesideThePackage:
    """Finds the three folders that a wheel holds inside this package, and a checkout beside it."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name in ("jaxbook.chapters", "jaxbook.data", "jaxbook.notebooks"):
            return PathFinder.find_spec(name, [str(_package.parent)])
        return None


_package = Path(__file__).resolve().parent
if not (_package / "chapters").is_dir():
    sys.meta_path.append(_BesideThePackage)


def __getattr__(name: str) -> Any:
    if name in __all__:
        home = ".doctor" if name == "diagnose" else ".checking"
        return getattr(importlib.import_module(home, __name__), name)
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("jaxbook")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext jaxbook` shows an explanation under each JAX error in a notebook."""
    importlib.import_module(".doctor.extension", __name__).load(shell)


def unload_ipython_extension(shell: Any) -> None:
    """`%unload_ext jaxbook` stops the explanations."""
    importlib.import_module(".doctor.extension", __name__).unload(shell)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
