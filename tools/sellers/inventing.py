"""Invented sellers, and the text of their receipts."""

import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from extraction.business_number import check_digit
from extraction.reader.names import vocabulary
from extraction.reader.wording import LEXICON

# A printed name stands between one of these marks and END. The lower the mark, the better an answer it is.
FULL_NAME, BRANCH, LOGO = "\x01", "\x02", "\x03"
END = "\x04"
BODY = "\x05"  # begins the first row of items or amounts

_CHAINS = sorted(word for word in vocabulary.ALL_CHAINS if not word.isascii())
_LATIN_CHAINS = sorted(word for word in vocabulary.ALL_CHAINS if word.isascii())
_PLACES = sorted(vocabulary.ALL_PLACES)
_GOODS = sorted(word for word, section in LEXICON.items() if section != "any")
_TRADES = [word for trade in ("meal", "supplies", "transport", "other") for word in vocabulary.SHOP_WORDS[trade]]
_SYLLABLES = "".join(sorted(word for word in (*LEXICON, *vocabulary.NAME_WORDS) if not word.isascii()))
# Ordinary shops have such words in their names too.
_AWKWARD_WORDS = ("카드", "테이블", "정보통신", "배달대행", "할인", "포인트", "전화", "대표", "주문", "포장", "매장")
_LABEL_STYLES = ("{}: ", "{}:", "{} : ", "[{}] ", "[{}]  ", "{}  ", "{} ")


def _blocks(file_name: str, heading: str) -> list[tuple[str, list[str]]]:
    text = Path(__file__).with_name(file_name).read_text("utf-8")
    _, *parts = re.split(heading, text, flags=re.MULTILINE)
    return [(name, lines.strip().splitlines()) for name, lines in zip(parts[::2], parts[1::2], strict=True)]


@cache
def _layouts() -> list[tuple[str, list[str]]]:
    return _blocks("layouts.txt", r"^== ([0-9]+) .*$")


@cache
def _phrases() -> dict[str, list[str]]:
    return dict(_blocks("phrases.txt", r"^\[([a-z_ ]+)\]$"))


class Inventor:
    """Draws the things that differ each time they are printed. A layout's {x} may name any public method."""

    def __init__(self, draw: random.Random) -> None:
        self.draw = draw

    def word(self) -> str:
        """Half are in no list, as half of real names are."""
        if self.draw.random() < 0.5:
            return "".join(self.draw.choices(_SYLLABLES, k=self.draw.choice((2, 2, 3, 3, 4, 5))))
        return self.draw.choice(self.draw.choice((vocabulary.SHOP_WORDS["any"], _PLACES)))

    def latin(self) -> str:
        syllables = self.draw.randint(2, 4)
        return "".join(self.draw.choice("bcdfghklmnprstv") + self.draw.choice("aeiou") for _ in range(syllables))

    def other_person(self) -> str:
        surnames = vocabulary.PEOPLE["surnames"]
        surname = self.draw.choice(surnames[: self.draw.choice((5, 20, len(surnames)))])
        given = vocabulary.PEOPLE["given"] if self.draw.random() < 0.9 else _SYLLABLES
        return surname + "".join(self.draw.choices(given, k=2))

    def other_chain(self) -> str:
        return self.draw.choice(_CHAINS)

    def other_name(self) -> str:
        word = self.word()
        trade = self.draw.choice(_TRADES)
        forms = {
            word: 20,
            word + trade: 22,
            f"{word} {trade}": 10,
            f"{trade} {word}": 3,
            word + self.draw.choice(_GOODS): 8,
            f"{word} {self.word()}": 6,
            f"{word} {self.word()} {self.word()} {trade}": 1,
            f"{word}({self.latin().upper()})": 3,
            f"{self.latin().title()} {self.draw.choice(('Coffee', 'Table', 'Lab', self.latin().title()))}": 4,
            self.latin().upper()[:3] + trade: 2,
            f"{word}{self.count()}": 1,
            self.other_person() + trade: 3,
            self.other_person(): 1,
            word + self.draw.choice(_AWKWARD_WORDS): 3,
            f"{word}{self.draw.choice(_AWKWARD_WORDS)} {trade}": 2,
        }
        return str(self.draw.choices(list(forms), list(forms.values()))[0])

    def other_branch(self) -> str:
        place = self.draw.choice(_PLACES) if self.draw.random() < 0.75 else self.word()
        ending = self.draw.choice(
            ("점", "점", self.word() + "점", self.draw.choice(vocabulary.SHOP_WORDS["branch"][:-6]))
        )
        return place + ending

    def other_number(self) -> str:
        digits = str(self.draw.randrange(101_00_0000, 900_00_0000))
        digits += check_digit(digits)
        return f"{digits[:3]}-{digits[3:5]}-{digits[5:]}" if self.draw.random() < 0.8 else digits

    def address(self) -> str:
        province = self.draw.choice(vocabulary.PLACES["provinces"]) + self.draw.choice(("", "", "시", "특별시"))
        town = self.draw.choice(_PLACES) + self.draw.choice("시구구군")
        street = self.draw.choice(_PLACES) + self.draw.choice(("로", "대로", f"로{self.count()}길", "동"))
        rest = (
            "",
            f" ({self.word()}동)",
            f" ({self.word()}동, {self.word()}빌딩) 1층",
            f" {self.word()}타워 {self.count()}호",
        )
        text = f"{province} {town} {street} {self.count()}{self.draw.choice(rest)}"
        width = self.draw.randint(18, 34)
        return f"{text[:width]}¶{text[width:].strip()}"

    def phone(self) -> str:
        area = self.draw.choice(("02", "031", "051", "070"))
        form = self.draw.choice(("{}-{}-{}", "{}-{}-{}", "({}){}-{}", "{}){}-{}", "{}{}{}"))
        return form.format(area, self.draw.randrange(200, 9999), self.draw.randrange(1000, 9999))

    def goods(self) -> str:
        kind = self.draw.choice(_GOODS)
        return self.draw.choice((kind, kind, self.word(), f"{self.word()} {kind}", self.draw.choice(_CHAINS) + kind))

    def junk(self) -> str:
        """What a recogniser makes of a drawn logo, a rule or the table under the paper."""
        marks = self.draw.choice((_SYLLABLES, "드그르크츠느", "abcdeilorsxIOTE", "=-*_.~0158")) + "    "
        return "".join(self.draw.choices(marks, k=self.draw.randint(1, 6)))

    def count(self) -> str:
        return str(self.draw.randint(10, 99))

    def won(self) -> str:
        return f"{self.draw.randint(10, 900) * 100:,}"

    def approval(self) -> str:
        return str(self.draw.randrange(10**7, 10**8))

    def serial(self) -> str:
        return f"{self.approval()}-01-00{self.count()}"

    def date(self) -> str:
        form = self.draw.choice(("2026-{:02}-{:02}", "2026/{:02}/{:02}", "26.{:02}.{:02}", "2026년{:02}월{:02}일"))
        return form.format(self.draw.randint(1, 12), self.draw.randint(1, 28))

    def time(self) -> str:
        return f"{self.draw.randint(10, 23)}:{self.draw.randint(10, 59)}"


@dataclass
class Till:
    """Prints one seller's receipt."""

    invent: Inventor
    details: dict[str, str]
    label_style: str
    spaces_labels: bool

    def fill(self, line: str) -> str:
        line = self.invent.draw.choice(line.split("||")).strip()
        line = re.sub(r"<([a-z]+)>", self._label, line)
        return re.sub(r"\{([a-z_]+)(\??)\}", self._symbol, line)

    def _label(self, match: re.Match[str]) -> str:
        word = self.invent.draw.choice(_phrases()[f"{match[1]} label"])
        if self.spaces_labels and not word.isascii() and len(word) <= 4:
            word = ("  " if len(word) == 2 else " ").join(word)
        return self.label_style.format(word)

    def _symbol(self, match: re.Match[str]) -> str:
        symbol, is_optional = match.groups()
        draw = self.invent.draw
        if is_optional and draw.random() < 0.5:
            return ""
        if symbol in self.details:
            return self.details[symbol]
        if symbol == "body":
            return self.fill("{header?}¶" + BODY + "{item}¶" * draw.randint(1, 5) + "{amounts}")
        if symbol in _phrases():
            return BODY * (symbol == "amounts") + self.fill(draw.choice(_phrases()[symbol]))
        return str(getattr(self.invent, symbol)())


def _seller(invent: Inventor) -> dict[str, str]:
    draw = invent.draw
    is_chain = draw.random() < 0.25
    brand = invent.other_chain() if is_chain else invent.other_name()
    branch = invent.other_branch()
    name = brand
    if draw.random() < 0.12:
        name = draw.choice(("(주){}", "{}(주)", "주식회사 {}", "주){}", "(유){}")).format(name)
    if draw.random() < (0.9 if is_chain else 0.25):
        name = draw.choices(("{} {}", "{}{}", "{}({})", "{}  {}"), (6, 2, 2, 1))[0].format(name, branch)
    if draw.random() < 0.05:
        name = "  ".join(" ".join(word) for word in name.split())
    logo = draw.choice(_LATIN_CHAINS) if is_chain and draw.random() < 0.5 else invent.latin()
    return {
        "name": FULL_NAME + name + END,
        "short_name": FULL_NAME + brand + END,
        "branch": BRANCH + branch + END,
        "brand": LOGO + brand + END,
        "logo": LOGO + draw.choice((logo.upper(), logo.upper(), logo.title(), logo)) + END,
        "chain": LOGO + invent.other_chain() + END,
        "agent_as_seller": LOGO + draw.choice(_phrases()["agent"][:-1]) + END,
        "person": invent.other_person(),
        "number": invent.other_number(),
    }


def receipt_rows(draw: random.Random) -> list[str]:
    """One receipt's rows, with the marks above around each print of the seller."""
    invent = Inventor(draw)
    till = Till(invent, _seller(invent), draw.choice(_LABEL_STYLES), spaces_labels=draw.random() < 0.5)
    layouts = _layouts()
    _, lines = draw.choices(layouts, [int(weight) for weight, _ in layouts])[0]
    rows = "¶".join(map(till.fill, lines)).split("¶")
    for _ in range(draw.choice((0, 0, 0, 1, 2))):
        rows.insert(draw.randrange(len(rows)), invent.junk())
    rows = _with_rows_confused([row.strip() for row in rows if row.strip()], draw)
    cut_off = draw.randint(1, 4) if draw.random() < 0.08 else 0
    return rows[cut_off:]


def _with_rows_confused(rows: list[str], draw: random.Random) -> list[str]:
    """Tills differ in what shares a row, and on curled paper rows run together or come apart."""
    confused: list[str] = []
    for row in rows:
        chance = draw.random()
        if chance < 0.05 and confused:
            confused[-1] += draw.choice(("  ", "  ", " / ", "/")) + row
        elif chance > 0.95 and END not in row:
            confused += row.split("  ", 1)
        else:
            confused.append(row)
    return [row.strip() for row in confused]
