"""Tell which files are whose, in a plain folder or a download from Canvas or Moodle."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...contents import CHAPTERS
from .canvas_names import RESUBMITTED, CanvasName, canvas_names
from .uploads import Upload, content_digest, without_extension

# Moodle's default group has no id.
_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext|[a-z]+)_?(?P<file>.*)"
)
_BROWSERS_COPY = re.compile(r"(?P<name>.*\S) ?\((?P<number>[1-9]\d?)\)")
_CHAPTERS = tuple(f"{chapter.stem}." for chapter in CHAPTERS)


@dataclass
class Submission:
    """What one student or team handed in."""

    student: str
    system: str = ""
    """"canvas" or "moodle", or nothing in a plain folder."""
    id: str = ""
    uploads: list[Upload] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    attachment: int = 0
    """In Canvas, the id of the newest file."""
    ambiguity: str = ""
    """Why it is not known which files should count, if so."""
    handout: str = ""
    """The stem of the notebook that was handed out."""
    source: str = ""
    """The name of the download."""

    @property
    def key(self) -> str:
        """The same in every download, even if the student's name changes."""
        return f"{self.system} {self.id or self.student}" if self.system else self.student


def sort_by_student(
    uploads: Sequence[Upload],
    zipped: bool,
    handout: str,
    canvas_people: Mapping[str, str] | None = None,
    graded: Collection[str] = (),
) -> list[Submission]:
    """The submissions, in order of name.

    `canvas_people` has the roster's names by id, and `graded` the students of earlier runs.
    """
    people = canvas_people or {}
    chosen = _from_course_system(list(uploads), people) or (
        _unwrapped(list(uploads), handout) if zipped else list(uploads)
    )
    names = _canvas_names(chosen, people)
    found: dict[str, Submission] = {}
    attachments: dict[str, list[tuple[CanvasName, Upload]]] = defaultdict(list)
    for upload in chosen:
        top, rest = upload.parts[0], upload.parts[1:]
        if moodle := _MOODLE.fullmatch(top):
            whose = Submission(
                "_".join(filter(None, [moodle["name"], moodle["id"]])), "moodle", moodle["id"] or ""
            )
            parts = rest or (moodle["file"],)
        elif not rest and (named := names.get(top)):
            whose = Submission(f"{named.name}_{named.id}", "canvas", named.id)
            found.setdefault(whose.key, whose)
            attachments[whose.key].append((named, upload))
            continue
        else:
            whose, parts = Submission(top if rest else without_extension(top)), rest or (top,)
        found.setdefault(whose.key, whose).uploads.append(replace(upload, parts=parts))
    for key, files in attachments.items():
        _take_latest_download(found[key], files)
    for submission in found.values():
        submission.handout = handout
        if submission.system == "moodle":
            _take_one_download(submission)
    _join_copies(found, graded)
    return sorted(found.values(), key=lambda submission: submission.student)


def _take_latest_download(submission: Submission, files: list[tuple[CanvasName, Upload]]) -> None:
    """Files in one Canvas download are one submission. A later download has a higher attachment id."""
    newest, its_upload = max(files, key=lambda pair: pair[0].attachment)
    kept = [pair for pair in files if pair[1].download == its_upload.download]
    submission.attachment = newest.attachment
    submission.notes = ["Canvas marks it as late."] * any(named.late for named, _ in kept)
    if {named.attachment for named, _ in files} != {named.attachment for named, _ in kept}:
        submission.notes.append("It is in several downloads, and the latest counts.")
    submission.uploads = _with_names_restored(
        {n.attachment: replace(each, parts=(n.file,)) for n, each in kept}
    )


def _take_one_download(submission: Submission) -> None:
    """Nothing in a Moodle download says when it was made."""
    downloads: dict[str, list[Upload]] = defaultdict(list)
    for upload in submission.uploads:
        downloads[upload.download].append(upload)
    if len(downloads) > 1 and len(set(map(content_digest, downloads.values()))) > 1:
        submission.ambiguity = (
            f"The downloads {' and '.join(each or '.' for each in downloads)} hold different files, and "
            "Moodle does not say which is later. Grade the later download by itself."
        )
    else:
        submission.uploads = next(iter(downloads.values()))


def _join_copies(found: dict[str, Submission], graded: Collection[str]) -> None:
    """A browser saves a second `ada.py` as `ada (1).py`. But with no `team`, `team (1)` is a name."""
    copies = defaultdict(list)
    for key, submission in found.items():
        if not submission.system and (copy := _BROWSERS_COPY.fullmatch(key)):
            copies[copy["name"]].append((int(copy["number"]), key))
    for name, numbered in copies.items():
        if name not in found and name not in graded:
            continue
        for _, key in sorted(numbered):
            later, earlier = found.pop(key), found.get(name, Submission(name))
            uploads = [replace(each, parts=_renamed(each.parts, key, name)) for each in later.uploads]
            # An earlier helper stays, and anything that could be the whole submission goes.
            main = _main_files([each.parts[-1] for each in earlier.uploads])
            again = {each.parts for each in uploads}
            kept = [
                each for each in earlier.uploads if each.parts[-1] not in main and each.parts not in again
            ]
            notes = [f"“{key}” is taken for a later copy of “{name}”, and only the latest is graded."]
            found[name] = replace(later, student=name, uploads=uploads + kept, notes=notes)


def _renamed(parts: tuple[str, ...], old: str, new: str) -> tuple[str, ...]:
    return (new + parts[0].removeprefix(old), *parts[1:]) if parts[0].startswith(old) else parts


def _split(uploads: list[Upload]) -> tuple[list[Upload], dict[str, list[Upload]]]:
    """The files at the top, and what is in each folder there."""
    folders: dict[str, list[Upload]] = defaultdict(list)
    for upload in uploads:
        if len(upload.parts) > 1:
            folders[upload.parts[0]] += [replace(upload, parts=upload.parts[1:])] * bool(upload.parts[1])
    return [upload for upload in uploads if len(upload.parts) == 1], folders


def _from_course_system(uploads: list[Upload], people: Mapping[str, str]) -> list[Upload]:
    """Without the folders around them, if these are one or more downloads from Canvas or Moodle."""
    files, folders = _split(uploads)
    downloads = {
        name: [
            replace(each, download=f"{name}/{each.download}") for each in _from_course_system(folder, people)
        ]
        for name, folder in folders.items()
        if not _MOODLE.fullmatch(name)
    }
    joined = [upload for download in downloads.values() for upload in download]
    if _canvas_names(uploads, people) or any(_MOODLE.fullmatch(upload.parts[0]) for upload in uploads):
        return [each for each in uploads if len(each.parts) == 1 or not downloads.get(each.parts[0])] + joined
    if not downloads or not all(downloads.values()):
        return []
    # Each student's folder may hold one file that happens to have Canvas's form, with the same numbers.
    names = canvas_names({each.parts[0] for each in joined}, people).values()
    is_alike = len(folders) > 1 and len({(name.id, name.attachment) for name in names}) == 1
    return [] if is_alike and not all(name.is_named for name in names) else files + joined


def _unwrapped(uploads: list[Upload], handout: str) -> list[Upload]:
    """Zipping a folder of submissions wraps them in that folder. A lone student's own folder stays."""
    files, folders = _split(uploads)
    if len(folders) != 1 or _main_files([file.parts[0] for file in files]):
        return uploads
    (folder,) = folders.values()
    inner_files, inner_folders = _split(folder)
    names = _main_files([file.parts[0] for file in inner_files if not file.parts[0].startswith(_CHAPTERS)])
    if handout in map(without_extension, names):
        is_class = len(names) > 2
    else:
        is_class = len(names) + len(inner_folders) > 1 or (bool(inner_folders) and not names)
    return files + _unwrapped(folder, handout) if is_class else uploads


def _main_files(names: list[str]) -> set[str]:
    """Those that could each be a whole submission. Beside a notebook, a .py file is likely its helper."""
    whole = {name for name in names if re.search(r"\.(ipynb|zip)", name, re.IGNORECASE)}
    return whole or {name for name in names if name.lower().endswith(".py")}


def _canvas_names(uploads: list[Upload], people: Mapping[str, str]) -> dict[str, CanvasName]:
    """What each file's name says, if this is a Canvas download. `hw_1_2_ada.py` only looks like one."""
    names = canvas_names({each.parts[0] for each in uploads if len(each.parts) == 1}, people)
    if not names or 2 * len(names) < len({upload.parts[0] for upload in uploads}):
        return {}
    found, ids = list(names.values()), {name.id for name in names.values()}
    files = _main_files([RESUBMITTED.sub("", name.file) for name in found if name.attachment])
    # With one id, only a roster or the size of the numbers shows that several files are one student's.
    is_large = all(len(name.id) > 1 and name.attachment >= 100 for name in found) and not people
    is_canvas = (
        len({(name.id, name.attachment or name.file) for name in found}) == len(found)
        and len({(name.id, name.name) for name in found}) == len(ids)
        and (len(ids) > 1 or len(files) <= 1 or is_large or all(name.is_named for name in found))
    )
    is_joined = any(upload.download for upload in uploads)  # Then each download has passed by itself.
    return names if is_canvas or is_joined else {}


def _with_names_restored(numbered: dict[int, Upload]) -> list[Upload]:
    """The newest `helpers-2.py` is `helpers.py` again, so that it can be imported.

    No older file is dropped: `part-1.py` and `part-2.py` look the same as a file and its resubmission.
    """
    uploads: dict[str, Upload] = {}
    for number, upload in sorted(numbered.items(), key=lambda pair: -pair[0]):
        names = (RESUBMITTED.sub("", upload.parts[0]), upload.parts[0], f"{number}_{upload.parts[0]}")
        name = next(name for name in names if name not in uploads)
        uploads[name] = replace(upload, parts=(name,))
    return list(uploads.values())
