"""A CSV file in which a cell can change while every other byte stays as it was.

The csv module cannot do this: it forgets which cells were quoted, and how each line ended.
"""

import re
from dataclasses import dataclass

SEPARATORS = ",;\t"


@dataclass
class Row:
    raw: list[str]  # as in the file, quotes included
    end: str
    line: int

    def __getitem__(self, column: int) -> str:
        cell = self.raw[column].strip() if column < len(self.raw) else ""
        if len(cell) > 1 and cell[0] == cell[-1] == '"':
            cell = cell[1:-1].replace('""', '"')
        return cell.strip()

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]

    def put(self, column: int, text: str, separator: str) -> "Row":
        raw = self.raw + [""] * (column + 1 - len(self.raw))
        quoted = raw[column].lstrip().startswith('"') or separator in text
        raw[column] = f'"{text}"' if quoted else text
        return Row(raw, self.end, self.line)


def split(text: str, separator: str) -> list[Row]:
    cell = re.compile(rf'((?: *"(?:[^"]|"")*+")?[^{separator}\r\n]*)({separator}|\r*\n|\r|\Z)')
    rows: list[Row] = []
    raw: list[str] = []
    position, line = 0, 1
    while position < len(text) or raw:
        match = cell.match(text, position)
        assert match  # both parts match the empty end of the text
        raw.append(match[1])
        position = match.end()
        if match[2] != separator:
            rows.append(Row(raw, match[2], line))
            line += 1 + sum(part.count("\n") for part in raw)
            raw = []
    return rows


def join(rows: list[Row], separator: str) -> str:
    return "".join(separator.join(row.raw) + row.end for row in rows)


def number(cell: str) -> float | None:
    """12.5 from "12,5", and 1000 from "1,000" or "1 000,00"; but "20,000" points are 20."""
    text = re.sub(r"[\s'’]", "", cell)
    if re.fullmatch(r"\d,\d{3}", text):
        text = text.replace(",", "")
    match = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?([eE][-+]?\d\d?)?", text)
    if not match:
        return None
    return float(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}{match[3] or ''}")
