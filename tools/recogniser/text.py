"""Invented receipt text for training lines."""

import random
import string
import unicodedata
from collections import Counter
from itertools import accumulate
from pathlib import Path

import wordfreq
from faker import Faker

from extraction.ocr.alphabet import ALPHABET, HANGUL

HUNSPELL_WORDS = Path("/usr/share/hunspell/ko.dic")
_KNOWN = frozenset(ALPHABET)
_SYLLABLES = frozenset(HANGUL)
_DATE_FORMATS = ("%Y-%m-%d", "%Y-%m-%d", "%Y/%m/%d", "%y/%m/%d", "%y-%m-%d", "%Y.%m.%d", "%Y%m%d", "%Y년 %m월 %d일")
_BRACKETS = ("()", "()", "[]", "[]", "<>", "**", " )", " :", "* ", "# ", "- ", "+ ", " /", " ,", " .", " &", " !", " _")
_UNITS = ("g", "g", "kg", "ml", "ml", "ML", "L", "G", "개", "입", "매", "P", "EA", "%", "인분", "호", "층", "cm")
_BRANCHES = ("{}점", "{}점", "{}점", "{}역점", "({}점)", "{}본점", "{}중앙점", "{}1호점", "{}2호점", "{}사거리점")
_COMPANIES = ("{}", "{}", "{}", "{}", "{}", "(주){}", "{}(주)", "주식회사 {}", "상호:{}", "[매장명] {}")
# Letters that one stroke tells apart: as a syllable's first letter, as its vowel and as its last letter.
_LOOKALIKES = (
    (
        "ㅇㅁ",
        "ㅇㅁ",
        "ㅇㅎ",
        "ㅁㅂ",
        "ㅈㅊ",
        "ㅈㅊ",
        "ㅅㅈ",
        "ㄷㅌ",
        "ㄷㄹ",
        "ㄴㄷ",
        "ㄱㅋ",
        "ㄱㄲ",
        "ㅁㅍ",
        "ㄹㅌ",
        "ㅂㅃ",
    ),
    ("ㅏㅣ", "ㅓㅣ", "ㅓㅕ", "ㅏㅑ", "ㅐㅔ", "ㅔㅖ", "ㅗㅡ", "ㅜㅡ", "ㅗㅜ", "ㅗㅛ", "ㅜㅠ", "ㅘㅚ", "ㅝㅟ", "ㅚㅢ"),
    ("ㅇㅁ", "ㅇㅁ", "ㅇㅁ", "ㅁㅂ", "ㄹㅌ", "ㄹㅁ", "ㄱㅁ", "ㄴㄷ", "ㅅㅈ", "ㅈㅊ", "ㄱㄲ"),
)
_LETTERS = (
    "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ",
    "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ",
    " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ",
)
_PLACE_VALUES = (588, 28, 1)  # Unicode numbers a syllable by its three letters


def lookalikes(syllable: str) -> list[str]:
    """The syllables that differ from this one by a stroke: 청 gives 정, 첨 and 칭, among others."""
    found = []
    for letters, pairs, value in zip(_LETTERS, _LOOKALIKES, _PLACE_VALUES, strict=True):
        index = (ord(syllable) - ord("가")) // value % len(letters)
        for pair in pairs:
            if letters[index] in pair:
                other = letters.index(pair.replace(letters[index], ""))
                found.append(chr(ord(syllable) + (other - index) * value))
    return [each for each in found if each in _SYLLABLES]


def _own_words() -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    for line in Path(__file__).with_name("words.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            current = sections.setdefault(line.strip("[]"), [])
        elif not line.startswith("#"):
            current.extend(line.split())
    return sections


class TextSource:
    """Draws lines that mix receipt words, general Korean, rare syllables and figures."""

    def __init__(self) -> None:
        self.own = _own_words()
        frequencies = {w: f for w, f in wordfreq.get_frequency_dict("ko").items() if set(w) <= _SYLLABLES}
        self.common = list(frequencies)
        self.common_weights = list(accumulate(frequency**0.3 for frequency in frequencies.values()))
        entries = unicodedata.normalize("NFC", HUNSPELL_WORDS.read_text("utf-8")).splitlines()
        self.rare = [word for entry in entries if (word := entry.split("/")[0]) and set(word) <= _SYLLABLES]
        self.english = [word for word in wordfreq.top_n_list("en", 8000) if word.isascii()]
        counts = Counter("".join(self.common + self.rare))
        # Flattened, so that a brand's odd syllable is seen often enough to be learnt.
        self.syllable_weights = list(accumulate((counts[s] + 0.3) ** 0.45 for s in HANGUL))
        self.faker = Faker("ko_KR")
        self.random = random.Random()

    def seed(self, seed: int) -> None:
        self.random.seed(seed)
        self.faker.seed_instance(seed)

    def line(self) -> str:
        draw = self.random
        weights = {
            self._label: 9, self._goods: 18, self._shop: 4, self._seller: 7, self._word: 16, self._syllables: 8,
            self._stroke_pairs: 7, self._place: 4, self._amount: 6, self._date: 3, self._code: 4,
            self._labelled_figure: 3, self._latin: 6, self._bracketed: 5,
        }  # fmt: skip
        count = draw.choices((1, 2, 3, 4, 6), (44, 35, 15, 5, 1))[0]
        tokens = [kind() for kind in draw.choices(list(weights), list(weights.values()), k=count)]
        text = "".join(token + draw.choice((" ", " ", " ", "", "", "  ")) for token in tokens)
        return "".join(char for char in text if char in _KNOWN).strip()

    def _label(self) -> str:
        word = self.random.choice(self.own["labels"])
        if self.random.random() < 0.12:
            return self.random.choice(word)  # the detector cuts a widely spaced label into syllables
        spaced = self.random.choice(("", "", "", " ", " ", "  ")).join(word)
        return self.random.choice(("{}", "{}", "{}", "{}:", "{} :", "[{}]")).format(spaced)

    def _goods(self) -> str:
        name = "".join(self.random.choices(self.own["goods"], k=self.random.choice((1, 1, 2))))
        if self.random.random() < 0.2:
            size = self.random.choice((1, 1, 5, 10, 50)) * self.random.randint(1, 19)
            name += f"{size}{self.random.choice(_UNITS)}"
        return name

    def _shop(self) -> str:
        return self.random.choice(("{}", "{}", "{}", "(주){}", "{})", "{}점")).format(
            self.random.choice(self.own["shops"])
        )

    def _word(self) -> str:
        if self.random.random() < 0.25:
            return self.random.choice(self.rare)
        return self.random.choices(self.common, cum_weights=self.common_weights)[0]

    def _seller(self) -> str:
        draw = self.random
        place = draw.choice(self.own["places"])
        start = draw.choice(("", "", place, self._word(), draw.choice(self.own["goods"])))
        name = draw.choice(_COMPANIES).format(start + draw.choice(self.own["shops"]))
        branch = draw.choice(_BRANCHES).format(draw.choice(("", draw.choice(self.own["places"]))) + place)
        return draw.choice((name, name, branch, branch, f"{name} {branch}"))

    def _stroke_pairs(self) -> str:
        """Syllables beside their lookalikes, where no word gives the answer away and only the stroke can."""
        syllables = list(self._word()[:2])
        syllables += [self.random.choice(lookalikes(syllable) or [syllable]) for syllable in syllables]
        self.random.shuffle(syllables)
        return "".join(syllables)

    def _labelled_figure(self) -> str:
        figure = self.random.choice((self._amount, self._amount, self._date, self._code))
        return self._label() + self.random.choice(("", " ", "  ")) + figure()

    def _syllables(self) -> str:
        return "".join(self.random.choices(HANGUL, cum_weights=self.syllable_weights, k=self.random.randint(1, 4)))

    def _place(self) -> str:
        if self.random.random() < 0.4:
            return self.random.choice(self.own["places"]) + self.random.choice(
                ("", "시", "구", "동", "로", "대로", "역")
            )
        return str(self.random.choice([*self.faker.address().split(), self.faker.name()]))

    def _amount(self) -> str:
        value = self.random.randint(0, 10 ** self.random.randint(1, 4)) * self.random.choice((1, 1, 10, 100, 1000))
        form = self.random.choice(
            ("{:,}",) * 8 + ("{:,}원", "{:,}원", "{:,} 원", "-{:,}", "-{:,}", "{}", "₩{:,}", "{:,}*")
        )
        return form.format(value)

    def _date(self) -> str:
        draw = self.random
        if draw.random() < 0.3:
            return ":".join(f"{draw.randrange(limit):02}" for limit in (24, 60, 60)[: draw.choice((2, 3))])
        year, month, day = draw.randint(2010, 2039), draw.randint(1, 12), draw.randint(1, 31)
        text = draw.choice(_DATE_FORMATS)
        for code, value in (("%Y", f"{year}"), ("%y", f"{year % 100}"), ("%m", f"{month:02}"), ("%d", f"{day:02}")):
            text = text.replace(code, value)
        return text

    def _code(self) -> str:
        forms = (
            "###-##-#####",
            "########",
            "0#-###-####",
            "####-##**",
            "**-###*",
            "#",
            "#",
            "##",
            "00#",
            "#.##",
            "#+#",
        )
        return "".join(self.random.choice(string.digits) if c == "#" else c for c in self.random.choice(forms))

    def _latin(self) -> str:
        draw = self.random
        if draw.random() < 0.12:
            return "".join(draw.choices(string.punctuation + "---===***", k=1)) * draw.choice((1, 1, 1, 3))
        if draw.random() < 0.45:
            common = ("TEL", "POS", "NO", "VAT", "ICE", "HOT", "IC", "(R)", "(L)", "(I)", "CU", "GS25", "Total", "KB")
            return draw.choice(
                (draw.choice(common), "".join(draw.choices(string.ascii_uppercase, k=draw.randint(1, 3))))
            )
        word = draw.choice(self.english)
        return draw.choice((word.upper(), word.upper(), word.title(), word))

    def _bracketed(self) -> str:
        before, after = self.random.choice(_BRACKETS)
        return f"{before}{self.random.choice((self._goods, self._word, self._shop))()}{after}".strip()
