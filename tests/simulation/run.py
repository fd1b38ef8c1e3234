"""One owner's two months: the steps that they can take, each followed by the checks."""

from collections import Counter
from random import Random

from tests.simulation import bank_checks, checks, evidence
from tests.simulation.bank_evidence import Account
from tests.simulation.banking import Banking
from tests.simulation.memory import Memory
from tests.simulation.selling import Selling
from tests.simulation.spending import NothingToDoError
from tests.simulation.truth import Inventor

# How often each is chosen, if it can be taken.
WEIGHTS = {
    "photograph": 12,
    "type_in": 6,
    "import_list": 14,
    "undo_import": 4,
    "book_one": 10,
    "book_all": 10,
    "answer_account": 12,
    "leave_out": 7,
    "bring_back": 4,
    "answer": 18,
    "separate": 15,
    "correct_typo": 4,
    "correct_day": 3,
    "split": 4,
    "link_refund": 2,
    "void": 4,
    "restore": 6,
    "close": 0.7,
    "reopen": 8,
    "import_bank": 9,
    "answer_bank": 12,
    "misanswer_bank": 3,
    "correct_answer": 3,
    "leave_out_bank": 3,
    "bring_back_bank": 3,
    "void_bank": 2,
    "restore_bank": 3,
    "edit_bank": 3,
    "type_sales": 1,
    "total_sales": 1,
    "import_sales": 1,
    "undo_sales": 1,
    "void_sales": 2,
    "restore_sales": 2,
}
_HABITS = (0.1, 1, 1, 3)  # one owner hardly ever photographs, another is always undoing
COMPARISONS = "full comparisons"
REMATCHES = "checks of rematching"
_TIDYING = (
    "reopen",
    "correct_typo",
    "correct_answer",
    "fetch_missing_invoice",
    "answer",
    "answer_bank",
    "answer_account",
    "book_all",
    "link_refund",
)
_MOST_TIDYING_STEPS = 150


class Run:
    def __init__(self, shop, user, seed: str, counts: Counter[str]) -> None:
        random = Random(seed)
        self.memory = Memory(shop, evidence.invent(random, Account(random)))
        self.spending = Banking(self.memory, user)
        self.selling = Selling(self.memory, user, Inventor(random).sales())
        self.counts = counts
        self._weights = [weight * random.choice(_HABITS) for weight in WEIGHTS.values()]
        self._checked_entries = []
        self._closed_figures = None

    def step(self, dice: str) -> None:
        """Takes one of the steps that can be taken."""
        random = Random(dice)
        while not self.take(random.choices(list(WEIGHTS), self._weights)[0], random):
            pass

    def take(self, action: str, random: Random) -> bool:
        """False if there was nothing to do it to."""
        actor = self.selling if action.endswith("_sales") else self.spending
        try:
            getattr(actor, action)(random)
        except NothingToDoError:
            return False
        self.counts[action] += 1
        self._check()
        return True

    def _check(self) -> None:
        memory = self.memory
        memory.books = memory.look()
        checks.nothing_counts_twice(memory, memory.books)
        bank_checks.nothing_counts_twice(memory, memory.books)
        checks.sales_count_once(memory, self.selling.entered())
        stored = list(memory.shop.entries.order_by("pk").values_list())
        if stored != self._checked_entries:  # the rules read nothing else, and are slow
            checks.rules_hold(memory)
            self._checked_entries = stored
        closed = checks.closed_figures(memory) if memory.closed else None
        assert None in (closed, self._closed_figures) or closed == self._closed_figures, "a closed period has moved"
        self._closed_figures = closed

    def check_rematching(self) -> None:
        self.counts[REMATCHES] += 1
        checks.rematching_missed_nothing(self.memory)

    def tidy_up_and_compare(self) -> None:
        """Reopens the books, answers every question and books every row."""
        random = Random(0)
        for _step in range(_MOST_TIDYING_STEPS):
            if not any(self.take(action, random) for action in _TIDYING):
                self.counts[COMPARISONS] += 1
                checks.all_equals_the_truth(self.memory, self.selling.entered())
                return
        raise AssertionError("something waits that the owner cannot settle")

    def report(self) -> str:
        dismissed = f"dismissed: {sorted(map(repr, self.memory.dismissed))}"
        return "\n".join([*self.memory.story, "", *self.memory.look().describe(), dismissed])
