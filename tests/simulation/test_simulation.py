"""SIMULATION_STEPS and SIMULATION_SEED make it a longer run, or another one."""

import os

from tests.simulation.machine import Simulation
from tests.simulation.run import COMPARISONS

STEPS = int(os.environ.get("SIMULATION_STEPS", "500"))
SEED = int(os.environ.get("SIMULATION_SEED", "0"))


def test_the_books_equal_the_truth_whatever_the_owner_does(shop, owner, capsys):
    simulation = Simulation(shop, owner, steps=STEPS, seed=SEED)
    try:
        simulation.run()
    finally:
        with capsys.disabled():
            print(f"\n{simulation.summary()}")
    assert simulation.steps_taken >= STEPS
    assert simulation.counts[COMPARISONS] >= simulation.examples
