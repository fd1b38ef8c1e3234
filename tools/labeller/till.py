"""A till that prints rows of text in columns, and remembers the role of each."""

import random
from typing import NamedTuple

from extraction.reader.labels import Role
from tools.labeller.phrases import Phrases


class Cell(NamedTuple):
    text: str
    column: int  # where it starts; a syllable takes two
    role: Role


def columns_of(text: str) -> int:
    return sum(2 if char >= "가" else 1 for char in text)


class Till:
    """Its habits are drawn once, so that one receipt is all in one style."""

    def __init__(self, rng: random.Random, *, is_screen: bool, misprints: float) -> None:
        """``misprints`` is the share of sums that fit nothing. A label must mean the same beside them."""
        self._misprints = misprints
        self.rng = rng
        self.phrases = Phrases(rng)
        self.rows: list[list[Cell]] = []
        self.width = rng.choice([32, 40, 42, 42, 48])
        self.minus_on_all = False  # as some tills print a refund
        self._unit = "원" if self.chance(0.85 if is_screen else 0.15) else ""
        self._separator = "," if self.chance(0.96) else ""
        self._label_format = rng.choice(["{}", "{}", "{}", "{}:", "{} :", "[{}]"])
        self._label_columns = 0 if is_screen else rng.choice([0, 0, 10, 14, 18])
        self._indent = rng.choice([0, 0, 0, 2, 12])
        self._labels_above = is_screen and self.chance(0.25)
        self._beside_another_field = is_screen and self.chance(0.12)
        self._amounts_follow_labels = self.chance(0.08)

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def won(self, amount_krw: int) -> str:
        signed = -amount_krw if self.minus_on_all else amount_krw
        return f"{signed:{self._separator}}{self._unit}"

    def print_row(self, role: Role, left: str, *figures: str, indent: int = 0) -> None:
        """Text on the left, and figures in columns that end at the right edge."""
        cells = [Cell(left, indent, role)] if left else []
        ends = [self.width - 16, self.width - 11, self.width][-len(figures) :] if figures else []
        for text, end in zip(figures, ends, strict=True):
            free = cells[-1].column + columns_of(cells[-1].text) + 1 if cells else 0
            cells.append(Cell(text, max(end - columns_of(text), free), role))
        self.rows.append([cell for cell in cells if cell.text])

    def print_phrase(self, role: Role, group: str) -> None:
        """Two spaces in a phrase part its cells, which are spread over the paper."""
        self.print_spread([(text, role) for text in self.phrases.phrase(group).split("  ")])

    def print_spread(self, cells: list[tuple[str, Role]]) -> None:
        spare = max(self.width - sum(columns_of(text) for text, _ in cells), 2 * len(cells))
        gap = spare // max(len(cells) - 1, 1) if self.chance(0.7) else 2
        column = spare // 2 if len(cells) == 1 and self.chance(0.3) else 0
        row = []
        for text, role in cells:
            row.append(Cell(text, column, role))
            column += columns_of(text) + gap
        self.rows.append(row)

    def print_amount(self, role: Role, amount_krw: int, label: str = "") -> None:
        label = self._label_format.format(self._spaced(label or self.phrases.label(role)))
        if self.chance(self._misprints):
            amount_krw += self.rng.randint(1, 90) * 100
        if self._beside_another_field and self.chance(0.8):
            other = self.rng.choice(["승인번호", "할부", "거래일자", "카드종류", "원거래일자", "유효기간"])
            self.print_spread([(other, role), (label, role), (self.won(amount_krw), role)])
        elif self._labels_above:
            self.print_row(role, label)
            self.print_row(role, self.won(amount_krw))
        elif self._amounts_follow_labels:
            self.print_row(role, f"{label} {self.won(amount_krw)}")
        else:
            self.print_row(role, label, self.won(amount_krw), indent=self._indent)

    def print_side_by_side(self, amounts: list[tuple[Role, int]]) -> None:
        cells = [(self.phrases.label(role), self.won(amount_krw), role) for role, amount_krw in amounts]
        if self.chance(0.5):
            self.print_spread([(f"{label} {figure}", role) for label, figure, role in cells])
            return
        step = self.width // len(cells) + 4
        self.rows.append([Cell(label, at * step, Role.IGNORED) for at, (label, _, _) in enumerate(cells)])
        self.rows.append([Cell(figure, at * step, role) for at, (_, figure, role) in enumerate(cells)])

    def print_rule(self) -> None:
        """The recogniser sees a row of dashes as a gap."""
        if self.chance(0.6):
            self.rows.append([])

    def _spaced(self, label: str) -> str:
        spaces = (self._label_columns - columns_of(label)) // max(len(label) - 1, 1)
        return (" " * spaces).join(label) if spaces > 0 and label.isalpha() else label
