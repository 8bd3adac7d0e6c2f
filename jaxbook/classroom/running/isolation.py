"""The command and the environment that start a sandbox, inside bubblewrap or without it."""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...contents import FOLDER as CHAPTERS_FOLDER

INBOX, SCRATCH = "/submission", "/scratch"
_PACKAGE = Path(__file__).resolve().parents[2]
_SYSTEM = (
    "/usr",
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc/ld.so.cache",
    "/etc/alternatives",
    "/sys/devices/system",
)
_DISK = 512 * 2**20


def environment(scratch: str) -> dict[str, str]:
    """Nothing of the instructor's own, such as a token or a JAX setting."""
    return {
        "PATH": os.defpath,
        "HOME": scratch,
        "TMPDIR": scratch,
        "LANG": "C.UTF-8",
        "PYTHONPATH": os.pathsep.join(dict.fromkeys(map(str, [*site_folders(), _PACKAGE.parent]))),
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONHASHSEED": "0",
        "JAX_PLATFORMS": "cpu",
        "MPLBACKEND": "agg",
        "OPENBLAS_NUM_THREADS": "1",  # Idle threads spin, and that would count as the student's time.
        "OMP_NUM_THREADS": "1",
        "PJRT_NPROC": "4",  # With a single thread, XLA can deadlock on a callback.
        **{name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ},
    }


def bubblewrap(inbox: Path, private: Sequence[Path]) -> list[str]:
    """What to put before a command, so that it can read only Python, its packages and the inbox."""
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user", "--cap-drop", "ALL"]
    command += ["--die-with-parent", "--new-session", "--as-pid-1"]
    command += ["--disable-userns"] * _has("--disable-userns")
    size = ["--size", str(_DISK)] * _has("--size")
    command += ["--proc", "/proc", "--dev", "/dev", *size, "--tmpfs", SCRATCH]
    shown = list(dict.fromkeys([*map(Path, _SYSTEM), *_python_folders()]))
    for folder in shown:
        command += ["--ro-bind-try", str(folder), str(folder)]
    # The solutions lie inside those, and so may a course folder, as after `python -m venv .`.
    hidden = {
        str(folder / path.relative_to(real)): path.is_dir()
        for folder, real in ((folder, folder.resolve()) for folder in shown)
        for path in (*_solution_folders(), *(path.resolve() for path in private))
        if path.is_relative_to(real) and path != real and path.exists()
    }
    for path, is_folder in hidden.items():
        command += ["--tmpfs", path, "--remount-ro", path] if is_folder else ["--ro-bind", os.devnull, path]
    command += ["--ro-bind", str(inbox), INBOX, "--chdir", SCRATCH]
    return [*command, "--remount-ro", "/dev", "--remount-ro", "/"]


def forbidden(private: Sequence[Path]) -> list[str]:
    """What a guard refuses to open where there is no bubblewrap, as prefixes of paths."""
    # With `--out .`, a private folder can hold Python itself.
    needed = [folder.resolve() for folder in (*_python_folders(), Path(tempfile.gettempdir()))]
    resolved = (path.resolve() for path in private)
    closed = (path for path in resolved if not any(folder.is_relative_to(path) for folder in needed))
    return [f"{path}{os.sep}" for path in (*_solution_folders(), *closed)]


@functools.cache
def unprivileged_user() -> str | None:
    """Who runs students' code, if the grader is root and `nobody` can use this Python."""
    if os.geteuid() != 0:
        return None
    command = [sys.executable, "-P", "-c", "import jaxbook.classroom.running.job"]
    try:
        tried = subprocess.run(
            command, user="nobody", extra_groups=[], env=environment("/"), capture_output=True
        )
    except (OSError, KeyError):
        return None
    return "nobody" if tried.returncode == 0 else None


@functools.cache
def _has(option: str) -> bool:
    """Ubuntu 22.04's bubblewrap lacks the newer options."""
    return option in subprocess.run(["bwrap", "--help"], capture_output=True, text=True).stdout


def site_folders() -> list[Path]:
    """Where students' code finds installed packages."""
    return [Path(entry) for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]


@functools.cache
def _solution_folders() -> list[Path]:
    """Found on disk, since a chapter that the contents do not list has solutions too."""
    return sorted(CHAPTERS_FOLDER.rglob("exercises"))


def _python_folders() -> Iterator[Path]:
    yield from map(Path, (sys.base_prefix, sys.prefix))
    link = Path(sys.executable)
    while link.is_symlink():  # Each step of the way to the real interpreter must be there.
        link = Path(os.path.normpath(link.parent / link.readlink()))
        yield link.parent.parent if link.parent.parent.is_symlink() else link.parent
    yield from site_folders()
    # In a checkout these three lie side by side, next to tests and a history that hold solutions.
    yield from (_PACKAGE, CHAPTERS_FOLDER, CHAPTERS_FOLDER.with_name("data"))
