"""The Hangul head: backbone frames in, a class score for each frame out."""

from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from extraction.ocr.alphabet import ALPHABET
from tools.recogniser.shards import STEPS_PER_DEVIATION

FEATURES = 2304
WIDTH = 256
CLASS_WIDTH = 144
DILATIONS = (1, 1, 2, 3)
_JAMO = (19, 21, 28)


def _jamo_table() -> Tensor:
    """For each class, its three jamo; row 0 of the embedding stands for none."""
    table = torch.zeros(len(ALPHABET), 3, dtype=torch.long)
    for index, char in enumerate(ALPHABET):
        if char >= "가":
            code = ord(char) - ord("가")
            table[index] = torch.tensor([1 + code // 588, 20 + code // 28 % 21, 41 + code % 28])
    return table


class Block(nn.Module):
    """A residual convolution over three frames, written as a matrix product, which is faster on a CPU."""

    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.norm = nn.LayerNorm(WIDTH)
        self.mix = nn.Linear(3 * WIDTH, WIDTH)
        self.out = nn.Linear(WIDTH, WIDTH)

    def forward(self, frames: Tensor, inside: Tensor) -> Tensor:
        reach = self.dilation
        padded = functional.pad(self.norm(frames) * inside, (0, 0, reach, reach))
        window = torch.cat([padded[: -2 * reach], padded[reach:-reach], padded[2 * reach :]], 1)
        change: Tensor = self.out(functional.gelu(self.mix(window)))
        return frames + change


class Head(nn.Module):
    """A syllable's class vector is its three jamo's plus a small one of its own, so rare syllables share."""

    jamo_table: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Linear(FEATURES, WIDTH)
        self.blocks = nn.ModuleList(Block(dilation) for dilation in DILATIONS)
        self.norm = nn.LayerNorm(WIDTH)
        self.project = nn.Linear(WIDTH, CLASS_WIDTH)
        self.register_buffer("jamo_table", _jamo_table())
        self.jamo = nn.Embedding(1 + sum(_JAMO), CLASS_WIDTH, padding_idx=0)
        self.jamo.weight.data *= 0.06
        is_ascii = (self.jamo_table[:, :1] == 0).float()
        self.own = nn.Parameter(torch.randn(len(ALPHABET), CLASS_WIDTH) * 0.1 * is_ascii)
        self.bias = nn.Parameter(3 * is_ascii[:, 0])
        self.bias.data[0] = 9

    def forward(self, features: Tensor, inside: Tensor) -> Tensor:
        """Scores for lines laid end to end; ``inside`` is False on the gaps between them."""
        frames = torch.zeros(len(inside), WIDTH).index_put((inside,), self.stem(features).float())
        return self.classify(self.context(frames, inside[:, None].float())[inside])

    def context(self, frames: Tensor, inside: Tensor) -> Tensor:
        for block in self.blocks:
            frames = block(frames, inside)
        return frames

    def classify(self, frames: Tensor) -> Tensor:
        classes = self.jamo(self.jamo_table).sum(1) + self.own
        return functional.linear(self.project(self.norm(frames)), classes, self.bias)


class _SingleLine(nn.Module):
    """The head as the product calls it: one line's raw features in, chances out."""

    def __init__(self, head: Head, scale: NDArray[np.float32]) -> None:
        super().__init__()
        self.head = head
        self.mean, self.deviation = torch.from_numpy(scale)

    def forward(self, features: Tensor) -> Tensor:
        limit = 127 / STEPS_PER_DEVIATION
        frames = self.head.stem(((features - self.mean) / self.deviation).clamp(-limit, limit))
        return self.head.classify(self.head.context(frames, torch.ones(1))).softmax(-1)


def exported_weights(path: Path) -> dict[str, Tensor]:
    """The weights of a head that ``export`` wrote, named as in ``Head.state_dict``."""
    stored = onnx.load(path).graph.initializer
    return {tensor.name.removeprefix("head."): torch.tensor(numpy_helper.to_array(tensor)) for tensor in stored}


def exported_scale(path: Path) -> NDArray[np.float32]:
    """Each feature's mean and deviation, as that head expects them: the two constants as long as a frame."""
    constants = (node.attribute[0].t for node in onnx.load(path).graph.node if node.op_type == "Constant")
    return np.stack([numpy_helper.to_array(tensor) for tensor in constants if tensor.dims == [FEATURES]])


def export(head: Head, scale: NDArray[np.float32], path: Path) -> None:
    torch.onnx.export(
        _SingleLine(head, scale).eval(),
        (torch.zeros(20, FEATURES),),
        str(path),
        input_names=["features"],
        output_names=["chances"],
        dynamic_axes={"features": {0: "frames"}, "chances": {0: "frames"}},
        opset_version=17,
        dynamo=False,
    )
