"""Rewrite the recogniser as it is loaded, so that most of its multiplications are of 8-bit integers.

The backbone is a chain of "mixers": a 1 x 1 convolution that widens the channels, a GELU, and another that
narrows them. A 1 x 1 convolution is a matrix product, and these products are most of its work. Each is
replaced by onnxruntime's DynamicQuantizeMatMul, which rounds its input to 256 steps between that input's own
extremes, so nothing is ever clipped. The rest of the network stays in floating point.

Two figures for each input channel, measured on synthetic print, halve the error of rounding:

- Its peak. If one channel reaches 4 and the others 0.4, the others get only 25 of the steps. Dividing the loud
  channel by some factor, and multiplying its weights by the same, changes no result and shares the steps out.
- Its mean. A weight rounded up by 0.001, on a channel whose mean is 2, adds 0.002 to every result.
  That much is taken off the bias.

The Hangul head normalises its channels itself, and needs neither figure.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from extraction.ocr.strips import Floats

_MIXER = ["Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]  # GELU is spelt out in the middle five
_RUNTIME_OPERATORS = "com.microsoft"
_LARGEST_WEIGHT = 127
PROBE_SIZE = 64


class Product(NamedTuple):
    """A 1 x 1 convolution, and the node that adds its bias."""

    convolution: onnx.NodeProto
    add_bias: onnx.NodeProto

    @property
    def source(self) -> str:
        return str(self.convolution.input[0])

    @property
    def result(self) -> str:
        return str(self.add_bias.output[0])


class Mixer(NamedTuple):
    widen: Product
    narrow: Product


def find_mixers(model: onnx.ModelProto) -> list[Mixer]:
    nodes = [node for node in model.graph.node if node.op_type != "Identity"]
    runs = (nodes[start : start + len(_MIXER)] for start in range(len(nodes)))
    return [Mixer(Product(*run[:2]), Product(*run[-2:])) for run in runs if [node.op_type for node in run] == _MIXER]


def quantise_mixers(model: onnx.ModelProto, calibration: Mapping[str, Floats]) -> None:
    """Replace the model's mixers in place. ``calibration`` has a row of peaks and one of means for each source."""
    mixers = {mixer.narrow.result: mixer for mixer in find_mixers(model)}
    writer = _Writer(model)
    for node in model.graph.node:
        if node.output[0] in mixers:
            writer.add_mixer(mixers[node.output[0]], calibration)
        else:
            writer.nodes.append(node)
    writer.finish()


def quantise_linear_layers(model: onnx.ModelProto) -> None:
    """Replace torch's linear layers in place. One whose weights are computed, not stored, stays as it is."""
    writer = _Writer(model)
    for node in model.graph.node:
        if node.op_type == "Gemm" and node.input[1] in writer.stored:
            writer.add_linear_layer(node)
        else:
            writer.nodes.append(node)
    writer.finish()


def largest_product() -> onnx.ModelProto:
    """A model that multiplies ``x`` by a square of ones, each stored as the largest 8-bit weight."""
    shape = (PROBE_SIZE, PROBE_SIZE)
    weights = numpy_helper.from_array(np.full(shape, _LARGEST_WEIGHT, np.int8), "weights")
    step = numpy_helper.from_array(np.array(1 / _LARGEST_WEIGHT, np.float32), "step")
    node = helper.make_node("DynamicQuantizeMatMul", ["x", "weights", "step"], ["y"], domain=_RUNTIME_OPERATORS)
    x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape) for name in "xy")
    graph = helper.make_graph([node], "probe", [x], [y], [weights, step])
    operators = [helper.make_opsetid("", 11), helper.make_opsetid(_RUNTIME_OPERATORS, 1)]
    return helper.make_model(graph, ir_version=6, opset_imports=operators)


def _rounded(weights: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers, and for each output channel the step that they count."""
    steps = np.maximum(np.abs(weights).max(0), 1e-9) / _LARGEST_WEIGHT
    return np.rint(weights / steps).astype(np.int8), steps


class _Writer:
    """Collects the nodes of a model's new graph."""

    def __init__(self, model: onnx.ModelProto) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
        self._model = model

    def add_linear_layer(self, layer: onnx.NodeProto) -> None:
        source, weights, bias = layer.input
        product = self._add_multiplication(source, *_rounded(self.stored[weights].T), self.stored[bias])
        self.nodes.append(helper.make_node("Identity", [product], layer.output))

    def add_mixer(self, mixer: Mixer, calibration: Mapping[str, Floats]) -> None:
        channels_last = self._add_node("Transpose", [mixer.widen.source], perm=[0, 2, 3, 1])
        wide = self._add_product(mixer.widen, channels_last, calibration[mixer.widen.source])
        activated = self._add_node("Gelu", [wide], domain=_RUNTIME_OPERATORS)
        narrow = self._add_product(mixer.narrow, activated, calibration[mixer.narrow.source])
        self.nodes.append(helper.make_node("Transpose", [narrow], [mixer.narrow.result], perm=[0, 3, 1, 2]))

    def finish(self) -> None:
        """Give the model its new graph, less the nodes and weights that no output depends on any more."""
        graph = self._model.graph
        needed = {output.name for output in graph.output}
        kept = []
        for node in reversed(self.nodes):
            if needed.intersection(node.output):
                needed.update(node.input)
                kept.append(node)
        weights = [numpy_helper.from_array(values, name) for name, values in self.stored.items() if name in needed]
        graph.CopyFrom(helper.make_graph(kept[::-1], graph.name, graph.input, graph.output, weights))
        self._model.opset_import.append(helper.make_opsetid(_RUNTIME_OPERATORS, 1))

    def _add_product(self, product: Product, source: str, measured: Floats) -> str:
        weights = self.stored[product.convolution.input[1]][:, :, 0, 0].T
        bias = self.stored[product.add_bias.input[1]].ravel()
        peaks, means = measured.astype(np.float32)

        # The square root leaves a channel's values and its weights equally hard to round.
        weight_sizes = np.sqrt(np.square(weights).mean(1))
        factors = np.sqrt(np.maximum(peaks, 1e-2) / np.maximum(weight_sizes, 1e-4))
        balanced = self._add_node("Mul", [source, self._store(1 / factors)])
        weights = weights * factors[:, None]

        counts, steps = _rounded(weights)
        bias = bias + (means / factors) @ (weights - counts * steps)
        return self._add_multiplication(balanced, counts, steps, bias)

    def _add_multiplication(self, source: str, counts: NDArray[np.int8], steps: Floats, bias: Floats) -> str:
        no_zero_point = ""
        inputs = [source, self._store(counts), self._store(steps), no_zero_point, self._store(bias)]
        return self._add_node("DynamicQuantizeMatMul", inputs, domain=_RUNTIME_OPERATORS)

    def _add_node(self, operator: str, inputs: list[str], domain: str = "", perm: list[int] | None = None) -> str:
        output = f"int8.result.{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, perm=perm))
        return output

    def _store(self, values: np.ndarray) -> str:
        name = f"int8.constant.{len(self.stored)}"
        self.stored[name] = values
        return name
