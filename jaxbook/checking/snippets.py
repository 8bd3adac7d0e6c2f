"""The pieces of source code that an exercise carries: its starter and its solutions."""

import ast
import inspect
import linecache
import sys
import types
import zlib
from pathlib import Path
from typing import Any

_USUAL_IMPORTS = {"jax": "import jax", "jnp": "import jax.numpy as jnp", "np": "import numpy as np"}


def complete(code: str) -> str:
    """The code dedented, and headed by whichever of the imports of jax, jnp and np it lacks."""
    code = inspect.cleandoc("\n" + code)
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    lines = code.splitlines()
    missing = [line for name, line in _USUAL_IMPORTS.items() if name in used and line not in lines]
    if not missing:
        return code
    gap = "\n" if code.startswith(("import ", "from ")) else "\n\n\n"
    return "\n".join(missing) + gap + code


def read_answer(path: Path) -> tuple[str, str]:
    """The docstring of a file that holds an answer, and the code below it."""
    source = path.read_text(encoding="utf-8-sig")
    module = ast.parse(source, path)
    if not (docstring := ast.get_docstring(module)):
        raise ValueError(f"{path} must start with a docstring, which tells the reader how the answer works.")
    return docstring, "\n".join(source.split("\n")[module.body[0].end_lineno :]).strip()


def fresh_namespace() -> dict[str, Any]:
    """The globals of a new, empty module. Dataclasses need to find it in `sys.modules`."""
    module = sys.modules["jaxbook_answer"] = types.ModuleType("jaxbook_answer")
    return vars(module)


def define(code: str, name: str) -> Any:
    """Run the code by itself, and return what it binds to `name`."""
    namespace = fresh_namespace()
    filename = f"<{name} {zlib.crc32(code.encode()):08x}>"  # A starter and an answer share their name.
    linecache.cache[filename] = (0, None, code.splitlines(keepends=True), filename)
    exec(compile(code, filename, "exec"), namespace)
    if name not in namespace:
        raise ValueError(f"This code should define {name!r}, but does not:\n{code}")
    return namespace[name]
