"""List what an installed package holds, without importing it."""

import importlib.util
import os
import pkgutil
from collections.abc import Iterable
from types import ModuleType
from typing import Any


def map_package(package: str | ModuleType, *, private: bool = False) -> dict[str, Any]:
    """What an installed package holds, read from its folders without importing any of it.

    Each subpackage maps to a dict like this one, and each plain module to None. Names that start
    with an underscore are left out unless `private` is true. So are folders with no `__init__.py`.

    >>> map_package("jax")["example_libraries"]
    {'optimizers': None, 'stax': None}
    """
    if isinstance(package, ModuleType):
        name, folders = package.__name__, getattr(package, "__path__", None)
    elif isinstance(package, str):
        name, folders = package, _find_folders(package)
    else:
        raise TypeError(f"Expected a package or its name, got {type(package).__name__}.")
    if folders is None:
        raise ValueError(f"{name!r} is a single module, not a package. Use dir() to list its names.")
    return _list_folders(folders, private)


def _find_folders(name: str) -> list[str] | None:
    # Given a dotted name, find_spec would import the parents.
    top, *rest = name.split(".")
    spec = importlib.util.find_spec(top) if top else None
    for part in rest:
        folders = spec.submodule_search_locations if spec else None
        finders = [pkgutil.get_importer(folder) for folder in folders or []]
        specs = (finder.find_spec(part) for finder in finders if finder and part)
        spec = next(filter(None, specs), None)
    if spec is None:
        raise ModuleNotFoundError(f"No package named {name!r} is installed.", name=name)
    return spec.submodule_search_locations


def _list_folders(folders: Iterable[str], private: bool) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for folder in folders:
        for _, name, is_package in pkgutil.iter_modules([folder]):
            if name not in found and (private or not name.startswith("_")):
                found[name] = _list_folders([os.path.join(folder, name)], private) if is_package else None
    return dict(sorted(found.items()))
