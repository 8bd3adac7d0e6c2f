"""Write the autograder zip for Gradescope. `autograder.py` is what runs there."""

import base64
import hashlib
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from importlib import metadata, resources
from pathlib import Path

from ...extras import extras_named_in, requirements
from ...files import write_atomically
from ..running.judging import Judge
from ..running.sandbox import Limits
from ..setting.assignment import Assignment

_SECONDS = 480  # Of Gradescope's 600. A run that goes over scores nothing.
_PINNED = ("jax", "jaxlib", "numpy", "scipy", "optax")
_SCRIPTS = Path(__file__).parent


def limits_for(assignment: Assignment) -> Limits:
    """Each question has an equal share of the time, whatever the others do."""
    share = _SECONDS / len(assignment.points)
    return Limits(round(min(assignment.timeout, share / 3), 1), assignment.memory, round(share, 1))


def write_zip(assignment: Assignment, judges: Sequence[Judge], path: Path) -> None:
    """It holds expected results for the grading inputs, and no solution of the instructor's own."""
    version = metadata.version("jaxbook")
    settings = {
        "points": assignment.points,
        "visibility": assignment.visibility,
        "limits": asdict(limits_for(assignment)),
        "questions": [asdict(judge.question) for judge in judges],
    }
    files = {
        **{name: (_SCRIPTS / name).read_text().encode() for name in ("setup.sh", "run_autograder")},
        "python-version": f"{sys.version_info.major}.{sys.version_info.minor}\n".encode(),
        "versions.txt": _versions(assignment).encode(),
        "assignment.json": json.dumps(settings).encode(),
        f"jaxbook-{version}-py3-none-any.whl": _wheel(version),
    }
    write_atomically(path, _zip(files, executable=("setup.sh", "run_autograder")))


def _versions(assignment: Assignment) -> str:
    """The instructor's versions of JAX, and of the optional libraries that these exercises use."""
    texts = []
    for each in assignment.declarations:
        texts += [each.source, each.exercise.solution.code, each.exercise.solution.other_way]
        if each.chapter:  # An answer may import the chapter's helpers.
            texts.append((each.chapter.folder / "__init__.py").read_text(encoding="utf-8"))
    optional = (wanted for extra in extras_named_in("\n".join(texts)) for wanted in requirements(extra))
    names = {*_PINNED, *(re.split(r"[^\w-]", wanted)[0] for wanted in optional)}
    installed = (each for name in sorted(names) for each in list(metadata.distributions(name=name))[:1])
    return "".join(f"{each.name}=={each.version}\n" for each in installed)


def _wheel(version: str) -> bytes:
    """The jaxbook that is running, packed again. An installed package has no pyproject.toml to build from."""
    installed, info = metadata.distribution("jaxbook"), f"jaxbook-{version}.dist-info"
    files = dict(_package_files())
    for name in ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE"):
        if text := installed.read_text(name):
            files[f"{info}/{name}"] = text.encode()
    rows = [f"{name},sha256={_checksum(content)},{len(content)}\n" for name, content in files.items()]
    files[f"{info}/RECORD"] = "".join([*rows, f"{info}/RECORD,,\n"]).encode()
    return _zip(files)


def _package_files() -> Iterator[tuple[str, bytes]]:
    folders = {
        f"jaxbook/{name}": Path(str(resources.files(f"jaxbook.{name}")))
        for name in ("chapters", "data", "notebooks")
    }
    for prefix, folder in {"jaxbook": Path(__file__).parents[2], **folders}.items():
        for path in sorted(folder.rglob("*")):
            name = f"{prefix}/{path.relative_to(folder).as_posix()}"
            if path.is_file() and not re.search(r"/\.|/(wrong|right)/|\.(pyc|ipynb)$", name):
                yield name, path.read_bytes()


def _checksum(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def _zip(files: Mapping[str, bytes], executable: Sequence[str] = ()) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
