"""Spell a command so that it works as printed, however this copy of jaxbook was started."""

import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

_BOOK = Path(__file__).resolve().parents[1] / "book.py"


def spell(*words: object) -> str:
    """These words, quoted for this system's shell."""
    texts = list(map(str, words))
    return subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts)


def jaxbook_command(*args: object) -> str:
    """`jaxbook ARGS`. In a clone, and in an environment that is not active, that name is not on the PATH."""
    found = shutil.which("jaxbook")
    # book.py adds its environment to the PATH of this process, but not to that of the user's shell.
    if found and Path(found).parent == Path(sysconfig.get_path("scripts")) and not _BOOK.exists():
        return spell("jaxbook", *args)
    return spell(sys.executable, "-m", "jaxbook", *args)


def install_command(*requirements: str) -> str:
    """What adds packages to this environment. One that uv made, as book.py does, has no pip."""
    wanted = " ".join(each if each.isalnum() else f'"{each}"' for each in requirements)
    if importlib.util.find_spec("pip"):
        return f"{spell(sys.executable)} -m pip install {wanted}"
    own = os.pathsep.join(map(str, _BOOK.parent.glob(".uv/*/*")))
    return (
        f"{spell(shutil.which('uv', path=own) or 'uv')} pip install {wanted} --python {spell(sys.executable)}"
    )
