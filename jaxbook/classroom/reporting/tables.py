"""A CSV file as someone saved it, which can be changed in one cell and is otherwise kept byte for byte.

The csv module reads the same values, but forgets how each was quoted and how each line ended.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..refusal import Refusal
from ..texts import read_text

_LARGEST_FILE = 50 * 2**20
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=\s*[=+\-@])")


class Table:
    """Rows of cells. `header` is the index of the first row with three cells that are not blank."""

    def __init__(self, path: Path, quiet: bool = False) -> None:
        self.path = path
        if path.stat().st_size > _LARGEST_FILE:
            raise Refusal(
                f"{path} is over {_LARGEST_FILE >> 20} MB, which is too large for a table of grades."
            )
        text, self.encoding = read_text(path, quiet)
        if "\0" in text:
            raise Refusal(f"{path} is not a CSV file. In your spreadsheet, save it as “CSV UTF-8”.")
        readings = {delimiter: _split(text, delimiter) for delimiter in ",;\t"}
        self.delimiter = max(readings, key=lambda delimiter: _regularity(readings[delimiter][0]))
        self._cells, self._ends = readings[self.delimiter]
        self.rows = [[_value(cell) for cell in row] for row in self._cells]
        self.header = next((n for n, row in enumerate(self.rows) if sum(map(bool, row)) >= 3), 0)
        self.headings = self.rows[self.header] if self.rows else []
        self.body = [n for n in range(self.header + 1, len(self.rows)) if any(self.rows[n])]
        """The indices of the rows under the header that are not blank."""

    def get(self, row: int, column: int) -> str:
        """The cell's text, without quotes or surrounding space."""
        return self.rows[row][column] if column < len(self.rows[row]) else ""

    def set(self, row: int, column: int, text: str) -> None:
        """Change a cell, lengthening its row if need be."""
        try:
            text.encode(self.encoding)
        except UnicodeError:
            raise Refusal(
                f"{self.path} is in an encoding that cannot hold {text!r}. Save it as “CSV UTF-8”."
            ) from None
        for rows in (self._cells, self.rows):
            rows[row] += [""] * (column + 1 - len(rows[row]))
        quoted = self._cells[row][column].startswith('"') or re.search(f'[{self.delimiter}"\r\n]', text)
        self._cells[row][column] = '"' + text.replace('"', '""') + '"' if quoted else text
        self.rows[row][column] = text

    def has_decimal_commas(self) -> bool:
        """Whether its numbers are written like 2,5."""
        cells = (cell for row in self.body for cell in self.rows[row])
        marks = [found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d{1,2}", cell))]
        return marks.count(",") > marks.count(".") if marks else self.delimiter == ";"

    def to_bytes(self, columns: Sequence[int] | None = None) -> bytes:
        """The file, in its own encoding, with all its columns or only these."""
        rows = self._cells
        if columns is not None:
            rows = [[row[n] for n in columns if n < len(row)] for row in rows]
        lines = (self.delimiter.join(row) + end for row, end in zip(rows, self._ends, strict=True))
        return "".join(lines).encode(self.encoding, "surrogateescape")


def as_text(cell: str) -> str:
    """With an apostrophe wherever a spreadsheet would start a formula, even one that splits at semicolons.

    >>> as_text("=1+1"), as_text("ada-lovelace")
    ("'=1+1", 'ada-lovelace')
    """
    return _FORMULA.sub(r"\1'", cell)


def _split(text: str, delimiter: str) -> tuple[list[list[str]], list[str]]:
    cell = re.compile(f'((?:"(?:[^"]|"")*+")?[^{delimiter}\r\n]*)({delimiter}|\r\n|\r|\n|$)')
    rows: list[list[str]] = [[]]
    ends = []
    for found in cell.finditer(text):
        rows[-1].append(found[1])
        if found[2] != delimiter:
            ends.append(found[2])
            if found.end() == len(text):
                break
            rows.append([])
    return rows, ends


def _regularity(rows: list[list[str]]) -> tuple[int, int]:
    """How many rows have the commonest width, and that width. Names and decimals hold stray commas."""
    widths = Counter(len(row) for row in rows if len(row) >= 3)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _value(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].replace('""', '"').strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell
