"""Random names, labels and sentences from ``words.toml``."""

import random
import re
import tomllib
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

from extraction.reader.labels import TERMS, Role

WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
SYLLABLES = sorted(set(re.findall("[가-힣]", str(WORDS))))
_COMMON_LABELS = 4  # each role's first labels in the vocabulary are the usual ones


class Phrases:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self.day = date(2016, 1, 1) + timedelta(days=rng.randrange(3650))
        self._time = f"{rng.randint(7, 23):02}:{rng.randrange(60):02}"
        self._date_format = rng.choice(["%Y-%m-%d", "%Y-%m-%d", "%Y/%m/%d", "%y.%m.%d", "%Y년 %m월 %d일"])

    def word(self, group: str) -> str:
        return str(self._rng.choice(WORDS[group].split()))

    def phrase(self, group: str) -> str:
        return self._one_of(WORDS[group])

    def goods(self) -> str:
        rng = self._rng
        if rng.random() < 0.07:
            return self.word("tricky_goods")
        parts = [rng.choice([self.word("goods"), self._made_up()]) for _ in range(rng.choice([1, 1, 2, 2, 3]))]
        if rng.random() < 0.25:
            parts.append(self.word("sizes"))
        return rng.choice(["", " "]).join(parts)

    def label(self, role: Role) -> str:
        rng = self._rng
        unlisted = WORDS["labels"].get(role.name.lower())
        if role is Role.CARD and rng.random() < 0.12:
            return self.word("banks") + rng.choice(["카드", "체크", "", "카드(신용)"])
        if unlisted and rng.random() < (0.45 if role in (Role.OTHER_TENDER, Role.DISCOUNT) else 0.15):
            return self._one_of(unlisted)
        terms = [term for term in TERMS[role] if not re.search("취소|반품|환불", term)]
        return str(rng.choice(terms[:_COMMON_LABELS] if rng.random() < 0.5 else terms))

    def _made_up(self) -> str:
        return "".join(self._rng.choices(SYLLABLES, k=self._rng.randint(2, 4)))

    def _one_of(self, phrases: str) -> str:
        rng = self._rng
        fillers: dict[str, Callable[[], str]] = {
            "#": lambda: str(rng.randrange(10)),
            "@": lambda: f"{int(10 ** rng.uniform(2.5, 5.3)) // (unit := rng.choice([1, 10, 1000])) * unit or 500:,}",
            "&": self._made_up,
            "%": lambda: f"{self.day:{self._date_format}}",
            "!": lambda: f"{self.day + timedelta(days=14):{self._date_format}}",
            "^": lambda: self._time,
        }
        return re.sub("[#@&!^]|(?<!#)%", lambda mark: fillers[mark[0]](), rng.choice(phrases.split("|")).strip())
