"""List the files in a folder or a zip, and copy one student's out of it, within limits."""

import contextlib
import hashlib
import io
import itertools
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO, Any

from ..refusal import Refusal

LARGEST_UPLOAD = 200 * 2**20
_MOST_FILES = 500
_MOST_CODE_FILES = 20
_MOST_IN_STUDENTS_ZIP = 20_000
_MOST_IN_DOWNLOAD = 200_000
# In Moodle, someone who has one name often has a dot for the other.
_CLUTTER = re.compile(
    r"\._.*|\.(?!.*_assignsubmission_).*|__MACOSX|__pycache__|site-packages|venv|Thumbs\.db|desktop\.ini"
)
_RENAMED_BY_BROWSER = re.compile(r"(\.ipynb|\.py)(\.txt|\.json)?$", re.IGNORECASE)
_UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True, slots=True)
class Upload:
    """A file. A folder has an empty last part, so that a student with nothing in theirs is still seen."""

    parts: tuple[str, ...]
    size: int = 0
    open: Callable[[], IO[Any]] = io.BytesIO
    problem: str = ""
    """Why it must not be opened."""
    download: str = ""
    """The folder of the course system's download that it belongs to, where several lie side by side."""


@dataclass
class Unpacked:
    """What `unpack` found."""

    code: list[str] = field(default_factory=list)
    """The notebooks and Python files, relative to the inbox."""
    notes: list[str] = field(default_factory=list)
    digest: str = ""


@contextlib.contextmanager
def open_download(path: Path, leave_out: Sequence[Path]) -> Iterator[tuple[list[Upload], list[str]]]:
    """The files in a folder, a zip or a single submission, and a sentence on each entry that is refused."""
    if path.is_dir():
        yield _limited(_walk(path, (), {each.resolve() for each in leave_out}), path), []
    elif _RENAMED_BY_BROWSER.search(path.name):
        yield [Upload((_printable(path.name),), path.stat().st_size, partial(open, path, "rb"))], []
    else:
        try:
            archive = zipfile.ZipFile(path)
        except _UNREADABLE as error:
            raise Refusal(f"{path} is not a folder or a whole zip ({error}). Download it again.") from None
        with archive:
            refused: list[str] = []
            yield _limited(_entries(archive, refused), path), refused


def unpack(
    uploads: Sequence[Upload], inbox: Path, handout: str = "", exercises: Sequence[str] = ()
) -> Unpacked:
    """Copy the files, and those in any zip among them.

    So that nothing crowds the answers out, code goes first, led by files named like the hand-out.
    If there are too many code files, those that mention most of the exercises are searched.
    """
    found, digest, room = Unpacked(), hashlib.sha256(), LARGEST_UPLOAD
    files = [replace(each, parts=_named(each.parts)) for each in _with_zips_opened(uploads, found.notes)]
    files = [each for each in files if each.parts[-1]]
    files.sort(
        key=lambda each: (
            not _is_code(each),
            handout.lower() not in each.parts[-1].lower(),
            len(each.parts),
            each.parts,
        )
    )
    if len(files) > _MOST_FILES:
        found.notes.append(f"Only {_MOST_FILES} of the {len(files):,} files were unpacked.")
    for upload in files[:_MOST_FILES]:
        name = "/".join(upload.parts)
        while os.path.lexists(inbox / name):  # A zip can hold one name twice.
            name = f"_{name}"
        problem = upload.problem or _too_large() * (upload.size > room)
        room -= 0 if problem else upload.size
        if problem := problem or _copy(upload, inbox / name, digest.update):
            found.notes.append(f"{name} was refused: {problem}.")
            continue
        digest.update(f"\0{name}\0{upload.size}\0".encode())
        found.code += [name] * _is_code(upload)
    if len(found.code) > _MOST_CODE_FILES:
        found.code.sort(key=lambda name: -_mentions(inbox / name, [*exercises, "open_assignment"]))
        found.notes.append(
            f"Only {_MOST_CODE_FILES} of the {len(found.code)} code files were searched for answers."
        )
        del found.code[_MOST_CODE_FILES:]
    if not found.code:
        others = ", ".join(each.parts[-1] for each in files[:3] if not _is_code(each))
        found.notes.append(
            f"There is no notebook or Python file to grade{f', only {others}' * bool(others)}."
        )
    found.digest = digest.hexdigest()
    return found


def content_digest(uploads: Sequence[Upload]) -> str:
    """The same for files of the same names and content."""
    digest = hashlib.sha256()
    for upload in sorted((each for each in uploads if each.parts[-1]), key=lambda each: each.parts):
        digest.update(f"\0{upload.parts}\0{upload.size}\0".encode())
        if not upload.problem and upload.size <= LARGEST_UPLOAD:
            with contextlib.suppress(*_UNREADABLE), upload.open() as source:
                digest.update(source.read(upload.size))
    return digest.hexdigest()


def without_extension(name: str) -> str:
    """The stem, also of a notebook that a browser saved as .ipynb.json."""
    return _named((name,))[0].rpartition(".")[0] or name


def _mentions(path: Path, names: Sequence[str]) -> int:
    content = path.read_bytes()
    return sum(name.encode() in content for name in names)


def _too_large() -> str:
    return f"a submission may unpack to at most {LARGEST_UPLOAD >> 20} MB"


def _is_code(upload: Upload) -> bool:
    return upload.parts[-1].endswith((".ipynb", ".py"))


def _named(parts: tuple[str, ...]) -> tuple[str, ...]:
    return *parts[:-1], _RENAMED_BY_BROWSER.sub(lambda found: found[1].lower(), parts[-1])


def _copy(upload: Upload, target: Path, see: Callable[[bytes], None]) -> str:
    """Nothing, or why the file cannot be read. A full disk is not the student's fault, and raises."""
    if max(len(part.encode()) for part in upload.parts) > 250 or len(upload.parts) > 12:
        return "its name is too long"
    if any(parent.is_file() for parent in target.parents):
        return "a file has the name of its folder"
    try:
        with upload.open() as source:
            content = source.read(upload.size)
    except _UNREADABLE as error:
        return f"it cannot be read ({getattr(error, 'strerror', None) or str(error)[:100]})"
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)
    see(content)
    return ""


def _with_zips_opened(uploads: Sequence[Upload], notes: list[str]) -> Iterator[Upload]:
    room = LARGEST_UPLOAD
    for upload in uploads:
        if upload.problem or not upload.parts[-1].lower().endswith(".zip"):
            yield upload
            continue
        try:
            room -= upload.size
            if room < 0:
                raise ValueError(_too_large())
            with upload.open() as source:
                content = source.read(upload.size)
            if content.count(b"PK\1\2") > _MOST_IN_STUDENTS_ZIP:  # Each entry of the index starts so.
                raise ValueError(f"it holds over {_MOST_IN_STUDENTS_ZIP:,} files")
            for entry in _entries(zipfile.ZipFile(io.BytesIO(content)), notes):
                yield replace(entry, parts=upload.parts[:-1] + entry.parts)
        except _UNREADABLE as error:
            yield replace(upload, problem=str(error))


def _limited(uploads: Iterator[Upload], path: Path) -> list[Upload]:
    listed = list(itertools.islice(uploads, _MOST_IN_DOWNLOAD + 1))
    if len(listed) > _MOST_IN_DOWNLOAD:
        raise Refusal(f"{path} holds over {_MOST_IN_DOWNLOAD:,} files. Is it the folder of submissions?")
    return listed


def _walk(folder: Path, above: tuple[str, ...], leave_out: set[Path]) -> Iterator[Upload]:
    for path in sorted(folder.iterdir()):
        parts = (*above, _printable(path.name))
        if _CLUTTER.fullmatch(path.name) or path.resolve() in leave_out:
            continue
        # A student's link could point at a solution. One at the top is the instructor's own.
        if (path.is_symlink() and above) or not (path.is_dir() or path.is_file()):
            yield Upload(parts, problem="it is a link, or not an ordinary file")
        elif path.is_file():
            yield Upload(parts, path.stat().st_size, partial(open, path, "rb"))
        else:
            yield Upload((*parts, ""))
            if not os.access(path, os.R_OK | os.X_OK) or len(parts) > 20:
                yield Upload((*parts, "*"), problem="its folder cannot be read")
            else:
                yield from _walk(path, parts, leave_out)


def _entries(archive: zipfile.ZipFile, refused: list[str]) -> Iterator[Upload]:
    escapes = 0
    for entry in archive.infolist():
        name = entry.filename
        if not entry.flag_bits & 0x800:  # macOS writes UTF-8 and does not say so.
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        *folders, last = _printable(name).replace("\\", "/").split("/")
        parts = (*(part for part in folders if part not in ("", ".")), last)
        if ".." in parts or re.match(r"[/\\].|[A-Za-z]:[/\\]", name):
            escapes += 1
            if escapes <= 10:
                refused.append(f"The zip entry {name[:200]!r} was refused: it would leave its folder.")
            continue
        clutter = next((depth for depth, part in enumerate(parts) if _CLUTTER.fullmatch(part)), None)
        if clutter is not None or not last:
            folder = parts[: -1 if clutter is None else clutter]
            yield from [Upload((*folder, ""))] * bool(folder)
            continue
        problems = {
            "it is a link": stat.S_ISLNK(entry.external_attr >> 16),
            "it needs a password": entry.flag_bits & 1,
            # Python puts no limit on what one read of the others expands to.
            "its compression is not the ordinary kind": entry.compress_type
            not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED),
        }
        problem = next((text for text, applies in problems.items() if applies), "")
        yield Upload(parts, entry.file_size, partial(archive.open, entry), problem)


def _printable(name: str) -> str:
    """One spelling for each accented letter, and nothing that a terminal would obey."""
    unsafe = ("Cc", "Cs")
    return "".join(
        f"%{ord(each) & 255:02X}" if unicodedata.category(each) in unsafe else each
        for each in unicodedata.normalize("NFC", name)
    )
