"""Write the table of kinds in docs/diagnose.md from jaxbook/doctor/kinds.py."""

import re
from pathlib import Path

from jaxbook.contents import find_chapter
from jaxbook.doctor import KINDS

PAGE = Path(__file__).parents[1] / "docs" / "diagnose.md"


def with_table(page: str) -> str:
    """The page with its table made anew."""
    rows = ["| kind | covers | does not see | chapter |", "|:--|:--|:--|--:|"]
    for kind in KINDS.values():
        chapter = find_chapter(kind.chapter)
        link = f"[{chapter.number}](../notebooks/{chapter.filename})"
        rows.append(f"| {kind.name} | {kind.covers} | {kind.misses} | {link} |")
    return re.sub(r"^\| kind \|.*\n(\|.*\n)*", lambda _: "\n".join(rows) + "\n", page, flags=re.M)


if __name__ == "__main__":
    PAGE.write_text(with_table(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
