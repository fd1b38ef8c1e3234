"""Fit the head to cached shards with CTC, in rounds that can be stopped and resumed."""

import random
import time
from collections import Counter
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from extraction.ocr.alphabet import ALPHABET
from tools.recogniser.head import DILATIONS, FEATURES, Head, export, exported_weights
from tools.recogniser.shards import STEPS_PER_DEVIATION, VALIDATION, Shard, load_scale, load_shard

BATCH_LINES = 96
SHARDS_PER_ROUND = 3
_FRAME_MULTIPLE = 256
_CLASS = {char: index for index, char in enumerate(ALPHABET)}
_MATRIX_RATE, _VECTOR_RATE = 0.007, 0.0015
# bfloat16 is twice as fast on a CPU that has it, and far slower on one that must emulate it.
_PRECISION = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def plan_rounds(shards: int, seed: int) -> list[list[int]]:
    """Round n meets shard n and revisits little-used ones, so fitting can run while shards are made."""
    draw = random.Random(seed)
    uses: Counter[int] = Counter()
    rounds = []
    for number in range(shards + shards // 3):
        known = range(min(number + 1, shards))
        chosen = sorted(known, key=lambda index: (uses[index] + 2 * draw.random()) * bool(uses[index]))
        rounds.append(chosen[:SHARDS_PER_ROUND])
        uses.update(rounds[-1])
    return rounds


def _scores(head: Head, batch: Shard) -> Tensor:
    # torch compiles a bfloat16 product anew for each shape, so a filler line keeps the shapes few.
    frames = sum(len(line) for line in batch.features)
    lines = [*batch.features, np.zeros((-frames % _FRAME_MULTIPLE, FEATURES), np.int8)]
    inside = np.concatenate([np.arange(len(line) + max(DILATIONS)) < len(line) for line in lines])
    features = torch.from_numpy(np.concatenate(lines)).to(_PRECISION).div_(STEPS_PER_DEVIATION)
    with torch.autocast("cpu", enabled=torch.bfloat16 == _PRECISION):
        scores: Tensor = head(features, torch.from_numpy(inside))
    return scores[:frames].float()


def _loss(head: Head, batch: Shard) -> Tensor:
    """CTC over just the classes in the batch, which is several times faster than over all of them."""
    used, targets = torch.tensor([0] + [_CLASS[char] for text in batch.texts for char in text]).unique(
        return_inverse=True
    )
    scores = _scores(head, batch).log_softmax(1)[:, used]
    lengths = [len(line) for line in batch.features]
    # One gather, since pad_sequence's backward pass copies the whole batch for each line.
    starts = torch.tensor([0, *lengths[:-1]]).cumsum(0)
    padded = functional.embedding((starts + torch.arange(max(lengths))[:, None]).clamp(max=len(scores) - 1), scores)
    each = functional.ctc_loss(
        padded, targets[1:], lengths, [len(text) for text in batch.texts], reduction="none", zero_infinity=True
    )
    # torch's CTC gradient assumes a full softmax and adds exp(scores); take that out again.
    mass = (scores.exp().sum(1) * (each > 0).repeat_interleave(torch.tensor(lengths))).sum()
    return (each.sum() - mass + mass.detach()) / len(targets)


def _muon_step(weight: Tensor, momentum: Tensor, rate: float) -> None:
    """torch's own Muon works in bfloat16 on any CPU."""
    assert weight.grad is not None
    update = weight.grad.lerp(momentum.lerp_(weight.grad, 0.07), 0.93)
    update = (update / (update.norm() + 1e-7)).to(_PRECISION)
    for _ in range(5):
        gram = update @ update.T
        update = 3.4445 * update + (-4.775 * gram + 2.0315 * gram @ gram) @ update
    weight.data.mul_(1 - rate * 0.06).sub_(update, alpha=rate)


@torch.no_grad()
def character_error_rate(head: Head, shard: Shard) -> float:
    paths = _scores(head.eval(), shard).argmax(1).split([len(line) for line in shard.features])
    read = ["".join(ALPHABET[index] for index, _ in groupby(path.tolist())).replace(" ", "") for path in paths]
    wanted = [text.replace(" ", "") for text in shard.texts]
    return sum(map(Levenshtein.distance, read, wanted)) / sum(map(len, wanted))


def fit(folder: Path, shards: int, seed: int, wait_for: Callable[[int], None], start: Path | None = None) -> Path:
    """Train from the last checkpoint, or else from the head in ``start``, and return the exported model's path."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    head = Head()
    if start:
        head.load_state_dict(exported_weights(start))
    average = AveragedModel(head, multi_avg_fn=get_ema_multi_avg_fn(0.995))
    matrices = [module.weight for module in head.modules() if isinstance(module, torch.nn.Linear)]
    momenta = [torch.zeros_like(matrix) for matrix in matrices]
    vectors = [p for p in head.parameters() if all(p is not matrix for matrix in matrices)]
    adam = torch.optim.AdamW(vectors, betas=(0.9, 0.98), weight_decay=0.02)
    checkpoint, model, done = folder / "checkpoint.pt", folder / "hangul_head.onnx", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        for name, part in (("head", head), ("average", average), ("adam", adam)):
            part.load_state_dict(saved[name])
        momenta, done = saved["momenta"], saved["done"]

    rounds = plan_rounds(shards, seed)
    for number in range(done, len(rounds)):
        wait_for(max(rounds[number]))
        started = time.process_time()
        torch.manual_seed(seed * 100_000 + number)
        loaded = [load_shard(folder, index) for index in rounds[number]]
        lines = [line for shard in loaded for line in zip(shard.features, shard.texts, strict=True)]
        batches = torch.randperm(len(lines)).split(BATCH_LINES)
        losses = []
        for step, chosen in enumerate(batches):
            progress = number + (step + 1) / len(batches)
            rate = min(progress / 2, 1, (len(rounds) - progress) / (0.7 * len(rounds)) + 0.01)
            loss = _loss(head, Shard([lines[i][0] for i in chosen], [lines[i][1] for i in chosen]))
            head.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(head.parameters(), 2)
            adam.param_groups[0]["lr"] = _VECTOR_RATE * rate
            adam.step()
            for matrix, momentum in zip(matrices, momenta, strict=True):
                _muon_step(matrix, momentum, _MATRIX_RATE * rate)
            average.update_parameters(head)
            losses.append(loss.item())
        state = {"head": head.state_dict(), "average": average.state_dict(), "adam": adam.state_dict()}
        torch.save({**state, "momenta": momenta, "done": number + 1}, checkpoint.with_suffix(".new"))
        assert isinstance(average.module, Head)
        export(average.module, load_scale(folder), model)
        checkpoint.with_suffix(".new").replace(checkpoint)
        errors = character_error_rate(average.module, load_shard(folder, VALIDATION))
        seconds = time.process_time() - started
        print(
            f"round {number + 1}/{len(rounds)}  loss {np.mean(losses):.3f}  CER {errors:.2%}  {seconds:.0f} s",
            flush=True,
        )
    return model
