"""Mark the submission that lies in a sandbox's inbox."""

import ast
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...checking import misnamed
from .judging import JobMessages, Judge
from .sandbox import Limits, Sandbox

_MOST_LEFT_OUT = 3
# None of these computes as it is imported.
_PRELOADED = ("equinox", "flax", "jax", "jaxbook", "numpy", "optax", "scipy")
_DEFINES = re.compile(r"^(?:def|class) +(\w{1,80})\b", re.MULTILINE)
_RANK = ("missing", "not started", "failed", "stopped", "tampered", "passed")

Cells = dict[str, str]


@dataclass(frozen=True)
class Mark:
    """The outcome of one question. Results are stored with these fields, so they are a format."""

    status: str
    """One of `_RANK`. "stopped" is for a hang or a crash."""
    message: str
    gist: str = ""
    """The mistake in a line, by which the class page counts it."""
    final: bool = True
    """False if the machine may be to blame, so that the next run tries again."""
    rivals: list[str] = field(default_factory=list)
    """The files with an attempt, if there are several."""
    narrow: bool = False
    """Whether its values only just missed the tolerance."""
    imports: list[str] = field(default_factory=list)
    """What a failed answer could not import."""
    exercise: str = ""
    """A digest of the exercise and its inputs."""
    environment: str = ""
    """A digest of the limits and the packages."""
    isolated: bool = False

    @property
    def passed(self) -> bool:
        """Whether it earns the question's points."""
        return self.status == "passed"


def read_files(sandbox: Sandbox, names: Iterable[str]) -> tuple[dict[str, Cells], list[str], bool]:
    """The code in each file, what to note about reading them, and whether any failure to is final."""
    files, problems, final = {}, list[str](), True
    for name in names:
        for _ in range(2):  # The machine may have killed the first try.
            messages = JobMessages()
            ending = sandbox.run({"path": f"{sandbox.paths['inbox']}/{name}"}, messages, sandbox.limits.wall)
            if ending != "crash":
                break
        if "cells" in messages.result:
            files[name] = messages.result["cells"]
            problems += filter(None, [messages.result["remark"]])
        else:
            final &= "unreadable" in messages.result or ending == "time"
            cause = messages.result.get("unreadable") or f"reading it {_fate(ending, sandbox.limits)}."
            problems.append(f"{name} cannot be graded: {cause}")
    return files, problems, final


def mark_question(sandbox: Sandbox, judge: Judge, files: dict[str, Cells], learn: bool = False) -> Mark:
    """The best mark that any of the files earns. With `learn`, what a trusted answer compiles is kept."""
    defined = (name for cells in files.values() for cell in cells.values() for name in _DEFINES.findall(cell))
    slip = misnamed(judge.name, defined)
    best = Mark("missing", f"Nothing that was handed in defines `{judge.name}`. {slip}".strip())
    if not files:
        return replace(best, message="No notebook or Python file could be read.")
    sandbox.start()
    deadline = time.monotonic() + sandbox.limits.wall
    word = re.compile(rf"\b{judge.name}\b")
    marks = {
        name: _mark_file(sandbox, judge, name, cells, deadline, learn)
        for name, cells in files.items()
        if any(map(word.search, cells.values()))
    }
    best = max([best, *marks.values()], key=lambda mark: _RANK.index(mark.status))
    attempts = [name for name, mark in marks.items() if mark.status not in _RANK[:2]]
    if len(attempts) > 1:
        place = next(name for name in attempts if marks[name] is best)
        best = replace(
            best, message=f"{best.message}\n\nThis is the answer in {place}.".strip(), rivals=attempts
        )
    if best.passed:
        return best
    imports = sorted({name for mark in marks.values() for name in mark.imports})
    return replace(best, final=all(mark.final for mark in marks.values()), imports=imports)


def modules_to_preload(judges: Sequence[Judge]) -> list[str]:
    """What the checks import, so that a supervisor can do it once for all its jobs."""
    modules = []
    for node in (node for judge in judges for node in ast.parse(judge.question.source).body):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [name for name in dict.fromkeys(modules) if name.partition(".")[0] in _PRELOADED]


def _mark_file(sandbox: Sandbox, judge: Judge, file: str, cells: Cells, deadline: float, learn: bool) -> Mark:
    question, crashed = judge.question, False
    left_out: dict[int, str] = {}
    task: dict[str, Any] = {"name": question.name, "source": question.source, "seed": question.seed}
    task |= {"file": file, "cells": cells, "cache": None if learn else judge.cache, **sandbox.paths}
    task["small"] = judge.small
    while True:
        messages = JobMessages(judge)
        ending = sandbox.run(
            task | {"left_out": list(left_out.items())}, messages, deadline - time.monotonic()
        )
        if ending == "done" and messages.result:
            break
        fate = _fate(ending, sandbox.limits)
        if ending != "wall" and messages.statement is not None and len(left_out) < _MOST_LEFT_OUT:
            left_out[messages.statement] = fate  # It may be scratch work that only looks needed.
        elif ending == "crash" and not crashed:
            crashed = True  # The machine may have killed it, for want of memory.
        else:
            advice = " Is there a loop that never ends?" * (ending in ("time", "asleep"))
            final = messages.began and ending != "wall"
            return Mark("stopped", f"`{judge.name}` {fate}.{advice}", f"It {fate}.", final)
    if not messages.began:
        cause = messages.result.get("message")
        return Mark("stopped", f"The grader could not set up `{judge.name}`: {cause}", final=False)
    if learn:
        judge.cache |= messages.result.get("cache", {})
    status, message, gist = messages.verdict()
    if status == "tampered":
        return Mark(status, f"`{judge.name}`, or code that it uses, interfered with the checker.")
    if status == "not started":
        return Mark(status, f"`{judge.name}` is still the starter.", imports=messages.imports)
    if status == "failed":
        return Mark(status, message, gist, narrow=messages.narrow, imports=messages.imports)
    return Mark(status, "")


def _fate(ending: str, limits: Limits) -> str:
    return {
        "time": f"was stopped after {limits.timeout:g} s of computing",
        "asleep": f"was stopped after waiting for {limits.timeout + 10:g} s",
        "wall": f"was stopped after {limits.wall:g} s on the clock",
        "memory": f"was stopped for using over {limits.memory:g} MB of memory",
        "processes": "was stopped for starting too many processes",
    }.get(ending, "made Python crash or exit")
