"""Fit the row labeller on invented receipts, and write its weights into the source tree."""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import nn

from extraction.reader import labeller
from tools.labeller.examples import examples

HIDDEN = 128
BATCH = 256
EPOCHS = 10
CHECKED_RECEIPTS = 300
# Real tills differ from invented ones. Hiding features at random keeps the network from leaning on any one of them,
# and smoothing keeps it from being surer than it can be.
HIDDEN_FEATURES = 0.12
SMOOTHING = 0.01


def fit(features: torch.Tensor, answers: torch.Tensor) -> nn.Sequential:
    network = nn.Sequential(
        nn.Dropout(HIDDEN_FEATURES),
        nn.Linear(features.shape[1], HIDDEN),
        nn.ReLU(),
        nn.Linear(HIDDEN, len(labeller.ROLES)),
    )
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    steps = EPOCHS * (len(answers) // BATCH + 1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, max_lr=5e-3, total_steps=steps)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(answers)).split(BATCH):
            scores = network(features[batch].float())
            loss = nn.functional.cross_entropy(scores, answers[batch], label_smoothing=SMOOTHING)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--receipts", type=int, default=18_000)
    receipts = parser.parse_args().receipts
    torch.manual_seed(1)
    torch.set_flush_denormal(True)
    network = fit(*map(torch.from_numpy, examples(range(receipts))))
    _, hidden, _, roles = network
    weights = {"hidden": hidden.weight.T, "hidden_bias": hidden.bias, "roles": roles.weight.T, "roles_bias": roles.bias}
    np.savez_compressed(
        Path(labeller.__file__).with_name(labeller.WEIGHTS_FILE),
        **{name: tensor.detach().half().numpy() for name, tensor in weights.items()},
    )
    features, answers = map(torch.from_numpy, examples(range(receipts, receipts + CHECKED_RECEIPTS)))
    right = (network(features.float()).argmax(1) == answers).float().mean()
    print(f"{right:.1%} of the fields of {CHECKED_RECEIPTS} other invented receipts get their role")


if __name__ == "__main__":
    main()
