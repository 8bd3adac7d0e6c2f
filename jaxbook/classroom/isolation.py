"""The command and the environment that start a sandbox, inside bubblewrap or without it."""

import functools
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from .declarations import BOOK_PACKAGE
from .guards import solution_files

INBOX, SCRATCH = "/submission", "/scratch"
_PACKAGE = Path(__file__).resolve().parents[1]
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
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # A short job spends a tenth of its time on page faults.
        **{name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ},
    }


def bubblewrap(inbox: Path, private: Sequence[Path]) -> list[str]:
    """What to put before a command, so that it can read only Python, its packages and the inbox."""
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user", "--cap-drop", "ALL"]
    command += [
        "--die-with-parent",
        "--new-session",
        "--as-pid-1",
        *["--disable-userns"] * _has("--disable-userns"),
    ]
    size = ["--size", str(_DISK)] * _has("--size")
    command += ["--proc", "/proc", "--dev", "/dev", *size, "--tmpfs", SCRATCH]
    shown = list(dict.fromkeys([*map(Path, _SYSTEM), *_python_folders()]))
    for path in shown:
        command += ["--ro-bind-try", str(path), str(path)]
    # A course folder may lie inside one of those, as after `python -m venv .`.
    for path in (path.resolve() for path in private):
        for folder in shown:
            if path.is_relative_to(folder.resolve()) and path != folder.resolve() and path.exists():
                inside = str(folder / path.relative_to(folder.resolve()))
                command += ["--tmpfs", inside, "--remount-ro", inside] if path.is_dir() else _blank(inside)
    book = _exercise_folder()
    command += ["--tmpfs", str(book)]
    for helper in sorted(book.glob("_*.py")):
        command += ["--ro-bind", str(helper), str(helper)]
    command += ["--ro-bind", str(inbox), INBOX, "--chdir", SCRATCH]
    return [*command, *(part for folder in (book, "/dev", "/") for part in ("--remount-ro", str(folder)))]


def forbidden(private: Sequence[Path]) -> list[str]:
    """What a guard refuses to open where there is no bubblewrap, as prefixes of paths."""
    # With `--out .`, a private folder can hold Python itself.
    needed = [folder.resolve() for folder in (*_python_folders(), Path(tempfile.gettempdir()))]
    resolved = (path.resolve() for path in private)
    closed = (path for path in resolved if not any(folder.is_relative_to(path) for folder in needed))
    return [*solution_files(_exercise_folder()), *(f"{path}{os.sep}" for path in closed)]


@functools.cache
def unprivileged_user() -> str | None:
    """Who runs students' code, if the grader is root and `nobody` can use this Python."""
    if os.geteuid() != 0:
        return None
    command = [sys.executable, "-P", "-c", "import jaxbook.classroom.job"]
    try:
        tried = subprocess.run(
            command, user="nobody", extra_groups=[], env=environment("/"), capture_output=True
        )
    except (OSError, KeyError):
        return None
    return "nobody" if tried.returncode == 0 else None


def _blank(path: str) -> list[str]:
    return ["--ro-bind", os.devnull, path]


@functools.cache
def _has(option: str) -> bool:
    """Ubuntu 22.04's bubblewrap lacks the newer options."""
    return option in subprocess.run(["bwrap", "--help"], capture_output=True, text=True).stdout


def site_folders() -> list[Path]:
    """Where students' code finds installed packages."""
    return [Path(entry) for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]


def _exercise_folder() -> Path:
    spec = importlib.util.find_spec(BOOK_PACKAGE)
    assert spec and spec.origin
    return Path(spec.origin).resolve().parent


def _python_folders() -> Iterator[Path]:
    yield from map(Path, (sys.base_prefix, sys.prefix))
    link = Path(sys.executable)
    while link.is_symlink():  # Each step of the way to the real interpreter must be there.
        link = Path(os.path.normpath(link.parent / link.readlink()))
        yield link.parent.parent if link.parent.parent.is_symlink() else link.parent
    yield from site_folders()
    # In a checkout these three lie side by side, next to tests and a history that hold solutions.
    chapters = _exercise_folder().parent
    yield from (_PACKAGE, chapters, chapters.with_name("data"))
