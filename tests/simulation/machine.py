"""The Hypothesis state machine. Hypothesis draws the hidden months and each step's dice."""

from collections import Counter
from contextlib import ExitStack
from datetime import date

from django.db import transaction
from hypothesis import HealthCheck, Phase, Verbosity, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from bookkeeping.shops import profile
from tests.simulation.run import COMPARISONS, REMATCHES, Run

_STEPS_AN_EXAMPLE = 40
_STEPS_BETWEEN_REMATCHES = 5
_STEPS_BETWEEN_COMPARISONS = 25
_DICE = st.binary(min_size=8, max_size=8)


class Simulation:
    """Runs examples until it has taken its steps, or one fails."""

    def __init__(self, shop, user, *, steps: int, seed: int) -> None:
        self.shop = shop
        self.user = user
        self.steps = steps
        self.seed = seed
        self.counts = Counter[str]()
        self.examples = 0
        self.failure: Exception | None = None

    @property
    def steps_taken(self) -> int:
        return self.counts.total() - self.counts[COMPARISONS] - self.counts[REMATCHES]

    @property
    def is_over(self) -> bool:
        return self.failure is not None or self.steps_taken >= self.steps

    def run(self) -> None:
        """A failure is raised with its story, and is not shrunk: that would take many minutes of database work."""
        profile.update_profile(self.shop, trade="restaurant", has_employees=True)
        profile.set_taxpayer(self.shop, taxpayer="general", starts_on=date(2020, 1, 1))
        configuration = settings(
            max_examples=self.steps // _STEPS_AN_EXAMPLE + 5,
            stateful_step_count=_STEPS_AN_EXAMPLE,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        run_state_machine_as_test(seed(self.seed)(lambda: Shopkeeping(self)), settings=configuration)
        if self.failure:
            raise self.failure

    def summary(self) -> str:
        kinds = ", ".join(f"{name} {count}" for name, count in self.counts.most_common())
        return f"Seed {self.seed}: {self.steps_taken} steps in {self.examples} examples. {kinds}."


class Shopkeeping(RuleBasedStateMachine):
    """One example. All that it stores is rolled back."""

    def __init__(self, simulation: Simulation) -> None:
        super().__init__()
        self._simulation = simulation
        self._transaction = ExitStack()
        self._run: Run | None = None
        self._steps = 0

    @initialize(dice=_DICE)
    def invent_the_months(self, dice: bytes) -> None:
        simulation = self._simulation
        if not simulation.is_over:
            simulation.examples += 1
            self._transaction.enter_context(transaction.atomic())
            self._run = Run(simulation.shop, simulation.user, self._rolled(dice), simulation.counts)

    @rule(dice=_DICE)
    def take_a_step(self, dice: bytes) -> None:
        self._steps += 1
        self._attempt(lambda run: run.step(self._rolled(dice)))
        if self._steps % _STEPS_BETWEEN_REMATCHES == 0:
            self._attempt(Run.check_rematching)
        if self._steps % _STEPS_BETWEEN_COMPARISONS == 0:
            self._attempt(Run.tidy_up_and_compare)

    def teardown(self) -> None:
        self._attempt(Run.tidy_up_and_compare)
        if self._run:
            transaction.set_rollback(True)
        self._transaction.close()

    def _rolled(self, dice: bytes) -> str:
        """Hypothesis likes to draw a value again, and the same step again would find nothing new."""
        return f"{self._simulation.seed} {self._simulation.examples} {self._steps} {dice.hex()}"

    def _attempt(self, action) -> None:
        if self._run is None or self._simulation.failure:
            return
        try:
            action(self._run)
        except Exception as failure:
            failure.add_note(self._run.report())
            self._simulation.failure = failure
