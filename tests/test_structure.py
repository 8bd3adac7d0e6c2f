"""Imports run one way, and enter a room only through its public names."""

import ast
import importlib
import importlib.util
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ROOMS = ["doctor", "checking", "classroom"]
# A part may import only those before it. Whatever is not named is shared, and comes first.
PARTS = [*ROOMS, "cli", "chapters"]
STAGES = ["setting", "collecting", "running", "reporting", "gradescope"]


def imports_of(path):
    """The file's package, and the full name of everything that it imports, as lists of parts."""
    package = ".".join(["jaxbook", *path.parent.relative_to(ROOT).parts]).replace(
        "jaxbook.jaxbook", "jaxbook"
    )
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
        if isinstance(node, ast.ImportFrom):
            origin = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{origin}.{name}" for name in names]
        yield from ((path.relative_to(ROOT), package.split("."), name.split(".")) for name in names)


@pytest.fixture(scope="module")
def imports():
    doors = {ROOT / "jaxbook" / "__init__.py", ROOT / "jaxbook" / "__main__.py"}
    paths = {path for folder in ("jaxbook", "chapters", "data") for path in ROOT.glob(f"{folder}/**/*.py")}
    return [each for path in sorted(paths - doors) for each in imports_of(path)]


def rank(parts, order):
    return order.index(parts[0]) if parts and parts[0] in order else -1


def test_imports_run_one_way(imports):
    ours = [(path, home[1:], name[1:]) for path, home, name in imports if name[0] == "jaxbook"]
    assert ours and not [(path, name) for path, home, name in ours if rank(name, PARTS) > rank(home, PARTS)]


def test_no_stage_of_the_classroom_imports_a_later_one(imports):
    inside = [(path, a[2:], b[2:]) for path, a, b in imports if a[:2] == b[:2] == ["jaxbook", "classroom"]]
    assert inside and not [(path, b) for path, a, b in inside if a and rank(b, STAGES) > rank(a, STAGES)]


@pytest.mark.parametrize("room", ROOMS)
def test_a_room_is_entered_through_its_public_names(imports, room):
    public = importlib.import_module(f"jaxbook.{room}").__all__
    entries = [(path, name[2:]) for path, home, name in imports if name[:2] == ["jaxbook", room] != home[:2]]
    assert entries and not [(path, name) for path, name in entries if name and ".".join(name) not in public]


def test_no_folder_is_loaded_a_second_time_under_its_bare_name(imports):
    assert not [(path, name) for path, _, name in imports if name[0] in ("chapters", "data", "notebooks")]


@pytest.mark.parametrize("name", ["tests", "jaxbook", "tools", "book", "docs"])
def test_the_rest_of_a_checkout_is_not_in_the_package(name):
    assert importlib.util.find_spec(f"jaxbook.{name}") is None
