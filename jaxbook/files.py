"""Read text as people's programs save it, and write files that are never seen half done."""

import os
import uuid
from pathlib import Path

# With every encoding to choose from, chardet misreads short Western text such as "naïve".
_UTF_8 = ("ascii", "utf-8", "utf-8-sig")
_ENCODINGS = (*_UTF_8, "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "gb18030", "cp932", "big5")


def decode(raw: bytes) -> tuple[str, str]:
    """The text, and its encoding. With `surrogateescape`, the text encodes to the same bytes."""
    import chardet  # Slow, and a notebook has no need of it.

    encoding = chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=len(raw) + 1)["encoding"]
    encoding = "utf-8" if encoding in (None, "ascii") else str(encoding)
    return raw.decode(encoding, "surrogateescape"), encoding


def encoding_remark(name: object, encoding: str) -> str:
    """A sentence that names an encoding other than UTF-8, since it is a guess. For UTF-8, nothing."""
    remark = f"{name} was read as {encoding}. If its text looks wrong, save it as UTF-8."
    return "" if encoding.lower() in _UTF_8 else remark


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace the file in one step. Text is written as UTF-8."""
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with draft.open("xb") as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
