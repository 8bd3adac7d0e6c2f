"""The process that reads one submission, or runs one answer. Nothing that it says is trusted.

It gets the inputs and never the expected results: it sends each result to the grader, which compares.
"""

import base64
import os
import socket
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import jax

from ...checking import (
    AnswerFile,
    AnswerKey,
    Exercise,
    Failure,
    LeftOut,
    Raised,
    Result,
    Trial,
    UnreadableFile,
    Withheld,
    check,
    encode_result,
    read_cells,
    register,
)
from ...errors import summarise_error
from ..setting.withholding import build
from . import guards
from .channel import LONGEST_MESSAGE, Channel
from .working_folder import enter_submission, write_files

_MOST_CODE = 2 * 2**20


def serve(descriptor: int) -> None:
    """Do the job that arrives on the descriptor, and exit."""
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
        enter_submission(task)
        guards.close_the_book(task["private"])
        register(public := build(task["source"]))
    except Exception as error:
        return {"message": summarise_error(error)}
    exercise = replace(public, answer_key=_GradersKey(channel))
    channel.send({"statement": None})  # Whatever goes wrong before this is not the student's doing.
    write_files(task["cells"])
    answers = _watched_file(task, exercise, channel)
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


def _watched_file(task: dict[str, Any], exercise: Exercise, channel: Channel) -> AnswerFile:
    """Tells the grader which statement runs, so that it can try again without one that hangs or crashes."""
    left_out = dict(task["left_out"])

    def before_statement(index: int) -> None:
        if index in left_out:
            raise LeftOut(left_out[index])
        channel.send({"statement": index})

    def checker(exercise: Exercise, answer: Any) -> Result:
        channel.send({"statement": None})
        return check(exercise, answer, seed=task["seed"], timeout=None)  # The grader has its own limits.

    return AnswerFile(task["cells"], [exercise], before_statement=before_statement, checker=checker)


@dataclass(frozen=True)
class _GradersKey(AnswerKey):
    """Sends each result to the grader, which alone knows the expected one."""

    channel: Channel

    def test(self, trial: Trial, answer: Any) -> Failure | None:
        try:
            with trial.blaming():
                actual = trial.run(answer, trial.case.for_answer())
                encoded = encode_result(actual, longest=LONGEST_MESSAGE - 100)
        except Failure as failure:
            return failure
        self.channel.send({"case": [*trial.position, trial.jit, trial.op_by_op], "actual": encoded})
        reply = self.channel.receive()
        return Withheld(token=reply[0], is_suspect=reply[1]) if reply else None

    def confirm(self, failure: Failure, trial: Trial, trials: Sequence[Trial], answer: Any) -> Failure:
        for other in trials if isinstance(failure, Withheld) and failure.is_suspect else ():
            if isinstance(self.test(other, answer), Raised):
                break
        return failure


if __name__ == "__main__":
    serve(int(sys.argv[1]))
