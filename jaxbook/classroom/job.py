"""The process that reads one submission, or runs one answer. Nothing that it says is trusted.

It gets the inputs and never the expected results: it sends each result to the grader, which compares.
"""

import ast
import base64
import contextlib
import json
import math
import os
import pwd
import re
import resource
import shutil
import socket
import sys
import sysconfig
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import jax

from ..checking import Case, Exercise, Result, Values
from ..checking.catalogue import ASSIGNED
from ..checking.feedback import Failure, blame_answer, kind_of, listing
from ..checking.loader.answers import AnswerFile, LeftOut
from ..checking.loader.sources import UnreadableFile, read_cells
from ..checking.runner import check_on_seed
from ..errors import summarise_error
from . import guards, plain
from .channel import LONGEST_MESSAGE, Channel
from .questions import parts_of
from .withholding import build

_MOST_CODE = 2 * 2**20


def start(descriptor: int, scratch: str, settings: dict[str, Any], keep: int) -> None:
    """Put this new process under its limits, and do the job that arrives on the descriptor."""
    os.setsid()
    with open(os.devnull, "r+b") as nowhere:
        for stream in (0, 1, 2):
            os.dup2(nowhere.fileno(), stream)
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    with contextlib.suppress(OSError):  # If the machine runs out of memory, Linux should kill this first.
        Path("/proc/self/oom_score_adj").write_text("1000")
    limits = {
        resource.RLIMIT_CPU: math.ceil(settings["timeout"]) + 2,  # In case the supervisor is stopped.
        resource.RLIMIT_DATA: int(settings["memory"] * 2**20),  # Under RLIMIT_AS, JAX aborts.
        resource.RLIMIT_FSIZE: settings["largest_file"],
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        with contextlib.suppress(ValueError, OSError):  # The limit is lower already, or macOS has none.
            resource.setrlimit(kind, (limit, limit))
    if settings["user"]:
        user = pwd.getpwnam(settings["user"])
        os.chown(scratch, user.pw_uid, user.pw_gid)
        os.setgroups([])
        os.setgid(user.pw_gid)
        os.setuid(user.pw_uid)
    if not settings["fork"]:
        for each in (descriptor, keep):
            os.set_inheritable(each, True)
        os.execv(sys.executable, [sys.executable, "-P", "-m", __spec__.name, str(descriptor)])
    _serve(descriptor)


def _serve(descriptor: int) -> None:
    channel = Channel(socket.socket(fileno=descriptor))
    task = channel.receive(-1)
    channel.send({"result": _answer(task, channel) if "source" in task else _read(Path(task["path"]))})
    os._exit(0)


def _read(path: Path) -> dict[str, Any]:
    try:
        cells, remark = read_cells(path)
    except UnreadableFile as error:
        return {"unreadable": str(error)}
    except MemoryError:
        return {"unreadable": "it is too large to read. Clear its outputs and save it again."}
    if sum(map(len, cells.values())) > _MOST_CODE:
        return {"unreadable": f"it holds over {_MOST_CODE >> 20} MB of code."}
    return {"cells": cells, "remark": remark}


def _answer(task: dict[str, Any], channel: Channel) -> dict[str, Any]:
    try:
        jax.config.update("jax_disable_most_optimizations", task["small"])
        cache = _unpack_cache(Path.cwd() / "cache", task["cache"])
        _enter_submission(task)
        guards.close_the_book(task["private"])
        public = ASSIGNED[task["name"]] = build(task["source"])
    except Exception as error:
        return {"message": summarise_error(error)}
    remote = [
        _RemoteValues(**parts_of(each), group=n, channel=channel) for n, each in enumerate(public.values)
    ]
    exercise = replace(public, values=remote)
    channel.send({"statement": None})  # Whatever goes wrong before this is not the student's doing.
    _write_files(task["cells"])
    answers = _WatchedFile(task, exercise, channel)
    if not answers.exercises:
        return {"status": "missing", "message": ""}
    guards.watch_imports(lambda name: channel.send({"import": name}))
    changed = guards.watch_the_checker()
    result = answers.check(exercise)
    if changed():
        return {"status": "tampered", "message": ""}
    learnt = cache.iterdir() if task["cache"] is None else ()
    compiled = {path.name: base64.b64encode(path.read_bytes()).decode() for path in learnt}
    return {"status": result.status, "message": result.message, "cache": compiled}


def _enter_submission(task: dict[str, Any]) -> None:
    """As in Jupyter, the student's modules come after Python's own, and before installed ones."""
    work = Path.cwd() / "work"
    shutil.copytree(task["inbox"], work, ignore=shutil.ignore_patterns("*.ipynb"))
    os.chdir((work / task["file"]).parent)
    library = sysconfig.get_path("stdlib")
    standard = [entry for entry in sys.path if entry.startswith(library) and not entry.endswith("-packages")]
    added = sorted({str(path.parent) for path in work.rglob("*.py")})  # For `sys.path.append("src")`.
    sys.path[:] = dict.fromkeys([*standard, os.getcwd(), *sys.path, *added])


def _write_files(cells: dict[str, str]) -> None:
    """Make the modules that `%%writefile` made, since they are seldom handed in."""
    for cell in cells.values():
        if cell.startswith("get_ipython().run_cell_magic('writefile', "):
            with contextlib.suppress(SyntaxError, ValueError, OSError):
                _, name, text = ast.literal_eval(cell.partition("run_cell_magic")[2])
                if re.fullmatch(r"\w+\.py", name):
                    Path(name).write_text(text, encoding="utf-8")


def _unpack_cache(folder: Path, entries: dict[str, str] | None) -> Path:
    """Each job has its own copy, so that nothing that one student's code writes is read for another."""
    folder.mkdir()
    for name, data in (entries or {}).items():
        (folder / name).write_bytes(base64.b64decode(data))
    if entries != {}:
        jax.config.update("jax_compilation_cache_dir", str(folder))
        jax.config.update("jax_persistent_cache_enable_xla_caches", "none")  # They put the path in each key.
        jax.config.update("jax_persistent_cache_min_entry_size_bytes", -1)
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0 if entries is None else 1e9)
    return folder


class _WatchedFile(AnswerFile):
    """Tells the grader which statement runs, so that it can try again without one that hangs or crashes."""

    def __init__(self, task: dict[str, Any], exercise: Exercise, channel: Channel) -> None:
        super().__init__(task["cells"], [exercise])
        self._left_out, self._seed, self._channel = dict(task["left_out"]), task["seed"], channel

    def _execute(self, index: int, namespace: dict[str, Any]) -> None:
        if index in self._left_out:
            raise LeftOut(self._left_out[index])
        self._channel.send({"statement": index})
        super()._execute(index, namespace)

    def _check_answer(self, exercise: Exercise, answer: Any) -> Result:
        self._channel.send({"statement": None})
        with jax.enable_x64(False):
            return check_on_seed(exercise, answer, self._seed)


class _Withheld(Failure):
    """A failure whose words stay with the grader, since they quote the expected result."""

    def __str__(self) -> str:
        return self.headline


@dataclass(frozen=True, kw_only=True)
class _RemoteValues(Values):
    group: int
    channel: Channel

    def _test_case(self, name: str, answer: Any, number: int, case: Case, jit: bool) -> None:
        with blame_answer(self._subject(name, jit), listing(case.shown()), case.think):
            actual = jax.block_until_ready(self._run(answer, case.for_answer(), jit))
            encoded = plain.encode(actual)
        if len(json.dumps(encoded)) > LONGEST_MESSAGE - 100:
            encoded = {"other": [f"{kind_of(actual)}, which is very large", False]}
        self.channel.send({"case": [self.group, number, jit], "actual": encoded})
        if token := self.channel.receive():
            raise _Withheld(token)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
