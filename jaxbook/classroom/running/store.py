"""The results in the output folder, one file for each student, from which every report is written."""

import hashlib
import json
import re
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ...files import write_atomically
from ..refusal import Refusal
from ..setting.assignment import Assignment
from .marking import Mark

_FORMAT = 2


@dataclass
class Record:
    """One student's marks. They hold no points, so that changing those needs no regrading."""

    key: str
    student: str
    system: str
    id: str
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why any of the files could not be read."""
    marks: dict[str, Mark] = field(default_factory=dict)
    files: str = ""
    """A digest of the files that were marked."""
    source: str = ""
    """The download that they came from."""
    attachment: int = 0
    """In Canvas, the id of the newest of them."""
    ambiguity: str = ""
    """Why it is not known which files should count, if so."""
    replaced: list[dict[str, Any]] = field(default_factory=list)
    """Earlier marks: what `passed`, on which `files` from which `source`, and whether those were `blank`."""

    @property
    def passed(self) -> dict[str, bool]:
        """For each question that has a mark, whether it passed."""
        return {name: mark.passed for name, mark in self.marks.items()}

    @property
    def is_blank(self) -> bool:
        """Whether nothing was attempted."""
        return all(mark.status in ("missing", "not started") for mark in self.marks.values())


class Store:
    """The folder `results`."""

    def __init__(self, out: Path, assignment: Assignment) -> None:
        self.folder = out / "results"
        self._path = self.folder / "assignment.json"
        state = _read(self._path)
        if self._path.exists() and not (state or {}).keys() >= {"title", "file", "seed", "written"}:
            raise Refusal(
                f"{self._path} is damaged. If you delete it, a new seed is drawn and everyone is regraded."
            )
        if state and state["title"] != assignment.title and state["file"] != assignment.path.name:
            raise Refusal(
                f"{out} holds the grades of {state['title']!r}. Give each assignment its own folder."
            )
        self._state: dict[str, Any] = {"seed": secrets.token_hex(16), "written": {}} | (state or {})
        self._state |= {"title": assignment.title, "file": assignment.path.name}
        self.secret: str = self._state["seed"] if assignment.seed is None else assignment.seed
        self.folder.mkdir(parents=True, exist_ok=True)
        _write(self._path, self._state)

    def path_of(self, key: str) -> Path:
        """The digest keeps apart names that a file system would not."""
        return self.folder / f"{file_name(key)}-{_digest(key.encode())[:12]}.json"

    def load(self, key: str) -> Record | None:
        """None if the student has not been graded, or the file is damaged."""
        return _load(self.path_of(key))

    def save(self, record: Record) -> None:
        """Safe from several threads, for different students."""
        _write(self.path_of(record.key), asdict(record))

    def records(self) -> Iterator[Record]:
        """Every student's, one at a time."""
        return filter(None, map(_load, sorted(self.folder.glob("*-*.json"))))

    def damaged(self) -> list[Path]:
        """The files that hold no record."""
        return [path for path in sorted(self.folder.glob("*-*.json")) if not _load(path)]

    def recall(self, name: str) -> dict[str, Any]:
        """What `remember` was given under this name, in an earlier run."""
        return dict(self._state.get(name, {}))

    def remember(self, **values: Any) -> None:
        """Keep these for later runs."""
        self._state |= values
        _write(self._path, self._state)

    def replace_pages(self, pages: Mapping[str, str]) -> set[str]:
        """Remember each student's feedback page, and return those of the last run that are now nobody's."""
        earlier = self._state.get("pages", [])
        self.remember(pages=list(pages.values()))
        current = {name.casefold() for name in pages.values()}
        return {name for name in earlier if name.casefold() not in current}

    def publish(self, path: Path, content: bytes) -> Path | None:
        """Write a report. If someone has edited the last one, keep that under another name, and return it."""
        kept, known = None, self._state["written"].get(path.name, [])
        present = _digest(path.read_bytes()) if path.exists() else None
        if present and present not in (*known, _digest(content)):
            kept = path.with_name(f"{path.stem}.edited-{present[:6]}{path.suffix}")
            write_atomically(kept, path.read_bytes())
        # Both count as unedited, so that an interruption between the two writes does no harm.
        self._state["written"][path.name] = [_digest(content), *[present] * (present in known)]
        _write(self._path, self._state)
        write_atomically(path, content)
        return kept


def file_name(student: str) -> str:
    """A name that is safe in a path and in a link, and may not be unique."""
    return re.sub(r"[^\w.@-]+", "_", student).encode()[:150].decode(errors="ignore").strip(".") or "_"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write(path: Path, content: dict[str, Any]) -> None:
    write_atomically(path, json.dumps({"format": _FORMAT, **content}, indent=1))


def _read(path: Path) -> dict[str, Any] | None:
    try:
        content = json.loads(path.read_bytes())
        later = content.pop("format") > _FORMAT
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return None
    if later:
        raise Refusal(f"{path} is from a later jaxbook. Upgrade, or grade into another folder.")
    return content


def _load(path: Path) -> Record | None:
    try:
        content = _read(path) or {}
        # Format 1 had one digest for all that a mark depends on, which cannot be split.
        content.pop("digests", None)
        marks = {name: Mark(**mark) for name, mark in content.pop("marks").items()}
        return Record(**content, marks=marks)
    except (KeyError, TypeError, AttributeError):
        return None
