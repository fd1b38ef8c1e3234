"""Rewrite a PP-OCR network so that most of its multiplications are of 8-bit integers.

Both networks are a chain of "mixers": a 1 x 1 convolution that widens the channels, a GELU, and another that
narrows them. A 1 x 1 convolution is a matrix product, and these products are three quarters of the work. Each is
replaced by onnxruntime's DynamicQuantizeMatMul, which rounds its input to 256 steps between that input's own
extremes, so nothing is ever clipped. The rest of the network stays in floating point.

Two figures for each input channel, measured on synthetic print, halve the error of rounding:

- Its peak. If one channel reaches 4 and the others 0.4, the others get only 25 of the steps. Dividing the loud
  channel by some factor, and multiplying its weights by the same, changes no result and shares the steps out.
- Its mean. A weight rounded up by 0.001, on a channel whose mean is 2, adds 0.002 to every result.
  That much is taken off the bias.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import onnx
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


def quantise(model: onnx.ModelProto, calibration: Mapping[str, Floats]) -> None:
    """Replace the model's mixers in place. ``calibration`` has a row of peaks and one of means for each source."""
    graph = model.graph
    mixers = {mixer.narrow.result: mixer for mixer in find_mixers(model)}
    writer = _Writer(graph, calibration)
    for node in graph.node:
        if node.output[0] in mixers:
            writer.add_mixer(mixers[node.output[0]])
        else:
            writer.nodes.append(node)
    _keep_needed(graph, writer.nodes)
    model.opset_import.append(helper.make_opsetid(_RUNTIME_OPERATORS, 1))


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


class _Writer:
    """Collects the nodes of the new graph."""

    def __init__(self, graph: onnx.GraphProto, calibration: Mapping[str, Floats]) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self._graph = graph
        self._calibration = calibration
        self._stored = {tensor.name: tensor for tensor in graph.initializer}

    def add_mixer(self, mixer: Mixer) -> None:
        channels_last = self._add_node("Transpose", [mixer.widen.source], perm=[0, 2, 3, 1])
        wide = self._add_product(mixer.widen, channels_last)
        activated = self._add_node("Gelu", [wide], domain=_RUNTIME_OPERATORS)
        narrow = self._add_product(mixer.narrow, activated)
        self.nodes.append(helper.make_node("Transpose", [narrow], [mixer.narrow.result], perm=[0, 3, 1, 2]))

    def _add_product(self, product: Product, source: str) -> str:
        weights = numpy_helper.to_array(self._stored[product.convolution.input[1]])[:, :, 0, 0].T
        bias = numpy_helper.to_array(self._stored[product.add_bias.input[1]]).ravel()
        peaks, means = self._calibration[product.source].astype(np.float32)

        # The square root leaves a channel's values and its weights equally hard to round.
        weight_sizes = np.sqrt(np.square(weights).mean(1))
        factors = np.sqrt(np.maximum(peaks, 1e-2) / np.maximum(weight_sizes, 1e-4))
        weights = weights * factors[:, None]
        steps = np.maximum(np.abs(weights).max(0), 1e-9) / _LARGEST_WEIGHT
        rounded = np.rint(weights / steps)
        bias = bias + (means / factors) @ (weights - rounded * steps)

        balanced = self._add_node("Mul", [source, self._store(1 / factors)])
        no_zero_point = ""
        stored = [self._store(rounded.astype(np.int8)), self._store(steps), no_zero_point, self._store(bias)]
        return self._add_node("DynamicQuantizeMatMul", [balanced, *stored], domain=_RUNTIME_OPERATORS)

    def _add_node(self, operator: str, inputs: list[str], domain: str = "", perm: list[int] | None = None) -> str:
        output = f"int8.result.{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, perm=perm))
        return output

    def _store(self, values: np.ndarray) -> str:
        name = f"int8.constant.{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(values, name))
        return name


def _keep_needed(graph: onnx.GraphProto, nodes: list[onnx.NodeProto]) -> None:
    """Make these the graph's nodes, less those and the weights that no output depends on any more."""
    needed = {output.name for output in graph.output}
    kept = []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    weights = [tensor for tensor in graph.initializer if tensor.name in needed]
    graph.CopyFrom(helper.make_graph(kept[::-1], graph.name, graph.input, graph.output, weights))
