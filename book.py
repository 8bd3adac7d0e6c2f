"""Run the book from a clone, on a machine that has only Python and pip.

    python book.py lab            open the book in JupyterLab
    python book.py test [--full]  run the tests and the notebooks; other options go to pytest
    python book.py site [DIR]     build the book and its manual as a web site, in site/ by default
    python book.py refresh [NAME] make notebooks from their lessons, and update the manual's tables
    python book.py holes [NAME]   look for wrong answers that an exercise's check would pass
    python book.py COMMAND ...    any jaxbook command: init, run, check, info
    python book.py exec PROGRAM   a program from the development environment, such as ruff

Put --cuda first, as in `python book.py --cuda lab`, to install JAX's build for NVIDIA GPUs.
The locked dependencies go in .venv (or $UV_PROJECT_ENVIRONMENT), and the installer, uv, in .uv.
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
UV = "uv==0.13.15"
TOOLS = {"site": "build_site.py", "refresh": "refresh.py", "holes": "find_holes.py"}


def run_or_exit(command: "list[str]", failure: str) -> None:
    if subprocess.call(command) != 0:
        sys.exit(failure)


def find_uv() -> str:
    """The path of uv, which pip installs the first time."""
    home = ROOT / ".uv" / UV.replace("==", "-")
    search = os.pathsep.join(str(home / folder) for folder in ("bin", "Scripts"))
    if not shutil.which("uv", path=search):
        print(
            "Installing the book's dependencies. This takes a minute or two, the first time only.", flush=True
        )
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", str(home), UV]
        run_or_exit(install, "pip could not install uv. Is pip installed, and can it reach PyPI?")
    return shutil.which("uv", path=search) or sys.exit(f"pip left no uv program in {home}.")


def prepare(develop: bool, cuda: bool) -> Path:
    """Bring the environment up to the lock file, and return the folder of its programs."""
    # --inexact keeps whatever the reader has added, and the CUDA build once it is there.
    command = [find_uv(), "sync", "--project", str(ROOT), "--python", sys.executable, "--frozen", "--inexact"]
    command += ["--quiet", "--extra=all"] + ["--no-dev"] * (not develop) + ["--extra=cuda"] * cuda
    run_or_exit(command, "The dependencies could not be installed; the cause is above.")
    return (
        ROOT / os.environ.get("UV_PROJECT_ENVIRONMENT", ".venv") / ("Scripts" if os.name == "nt" else "bin")
    )


def main(args: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The book needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    cuda = args[:1] == ["--cuda"]
    name, *rest = args[cuda:] or ["--help"]
    if name in ("-h", "--help") or (name == "exec" and not rest):
        print(__doc__)
        return 0
    programs = prepare(develop=name in ("test", "exec", *TOOLS), cuda=cuda)
    os.environ["PATH"] = f"{programs}{os.pathsep}{os.environ.get('PATH', '')}"
    if name == "test":
        os.chdir(ROOT)
        command = ["python", "-m", "pytest", "--numprocesses=logical", "--maxprocesses=4", *rest]
    elif name in TOOLS:
        command = ["python", str(ROOT / "tools" / TOOLS[name]), *rest]
    else:
        command = rest if name == "exec" else ["python", "-m", "jaxbook", name, *rest]
    program = shutil.which(command[0]) or sys.exit(f"There is no program {command[0]!r}.")
    if os.name == "posix":
        os.execv(program, [program, *command[1:]])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the program too, and is its to handle.
    return subprocess.call([program, *command[1:]])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
