"""Grade many submissions side by side, and only what has changed."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeVar

from ..collecting.submissions import Submission
from ..collecting.uploads import unpack
from .conditions import Conditions
from .judging import Judge
from .marking import Mark, mark_question, modules_to_preload, read_files
from .sandbox import Sandbox, usable_cores
from .store import Record

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Pool:
    """A thread and a sandbox for each job. The threads mostly wait."""

    def __init__(
        self,
        judges: Sequence[Judge],
        conditions: Conditions,
        private: Sequence[Path],
        jobs: int,
        force: bool = False,
    ) -> None:
        limits, isolated = conditions.limits, conditions.isolated
        # A supervisor that serves many students can afford what only some of them need.
        extras = [] if isolated else ["IPython.core.inputtransformer2", "chardet", "jaxbook.doctor"]
        preload = modules_to_preload(judges) + extras
        cores = usable_cores()  # A job compiles faster if it keeps to its own.
        self._sandboxes = [Sandbox(limits, isolated, private, preload, cores[n::jobs]) for n in range(jobs)]
        self._idle: queue.SimpleQueue[Sandbox] = queue.SimpleQueue()
        for sandbox in self._sandboxes:
            self._idle.put(sandbox)
        self._threads = ThreadPoolExecutor(jobs)
        self._unpacking = threading.Lock()  # One upload at a time is in memory, and one reader in the zip.
        self._judges, self._force = judges, force
        self._environment, self._isolated = conditions.environment, isolated

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for sandbox in self._sandboxes:
            sandbox.stop()
        self._threads.shutdown(cancel_futures=True)
        for sandbox in self._sandboxes:
            sandbox.close()

    def map(self, work: Callable[[Item, Sandbox], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
        """Call `work` on each item with a sandbox of its own, and give the outcomes as they come."""

        def with_sandbox(item: Item) -> Outcome:
            sandbox = self._idle.get()
            try:
                return work(item, sandbox)
            finally:
                self._idle.put(sandbox)

        futures = (self._threads.submit(with_sandbox, item) for item in items)
        return (done.result() for done in as_completed(futures))

    def survey(self, submission: Submission, earlier: Record, sandbox: Sandbox) -> tuple[Record, list[str]]:
        """The student's record before any regrading, and the questions that `grade` would run."""
        record, _, due = self._prepare(submission, earlier, sandbox)
        return record, [judge.name for judge in due]

    def grade(self, submission: Submission, earlier: Record | None, sandbox: Sandbox) -> Record:
        """The student's record, with those earlier marks that still hold."""
        record, code, due = self._prepare(submission, earlier, sandbox)
        if due:
            files, record.problems, final = read_files(sandbox, code)
            for judge in due:
                mark = mark_question(sandbox, judge, files)
                record.marks[judge.name] = replace(
                    mark,
                    final=mark.passed or (final and mark.final),
                    exercise=judge.digest,
                    environment=self._environment,
                    isolated=self._isolated,
                )
        if earlier:
            record.replaced = [*earlier.replaced, *_replaced(earlier, record)]
        if self._force:  # These files then count as the latest, even if they were graded before.
            record.replaced = [
                old | {"files": ""} if old["files"] == record.files else old for old in record.replaced
            ]
        return record

    def _prepare(
        self, submission: Submission, earlier: Record | None, sandbox: Sandbox
    ) -> tuple[Record, list[str], list[Judge]]:
        """The record so far, the code files in the inbox, and the questions that are due."""
        sandbox.clear()
        with self._unpacking:
            names = [judge.name for judge in self._judges]
            unpacked = unpack(submission.uploads, sandbox.inbox, submission.handout, names)
        record = Record(
            submission.key,
            submission.student,
            submission.system,
            submission.id,
            submission.notes + unpacked.notes[:20],
            files=unpacked.digest,
            source=submission.source,
            attachment=submission.attachment,
            ambiguity=submission.ambiguity,
        )
        if earlier and earlier.files == record.files:
            record.problems, record.replaced = earlier.problems, earlier.replaced
            record.marks = dict(earlier.marks)
        due = [judge for judge in self._judges if not self._holds(record.marks.get(judge.name), judge)]
        return record, unpacked.code, due

    def _holds(self, mark: Mark | None, judge: Judge) -> bool:
        if self._force or mark is None or not mark.final or mark.imports:
            return False
        same_conditions = mark.environment == self._environment and mark.isolated == self._isolated
        return same_conditions and mark.exercise == judge.digest


def _replaced(earlier: Record, record: Record) -> list[dict[str, object]]:
    """The earlier marks, if other files or another outcome have taken their place."""
    passed = earlier.passed
    differs = any(passed.get(name, now) != now for name, now in record.passed.items())
    same_files = earlier.files == record.files
    if not differs and (same_files or not earlier.files):
        return []
    origin = {"files": earlier.files, "source": earlier.source, "blank": earlier.is_blank}
    return [{"passed": passed, "same_files": same_files, **origin}]
