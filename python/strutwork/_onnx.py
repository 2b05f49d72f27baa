"""A network's raw pass as an ONNX graph."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from strutwork._core import version

_OPSET = helper.make_opsetid("", 17)


class _Graph:
    """Nodes in order. An input is the name of a tensor, or else a constant."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def __call__(self, op: str, *inputs: ArrayLike, out: str = "", **attributes: Any) -> str:
        out = out or f"{op}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, list(map(self._name, inputs)), [out], **attributes))
        return out

    def _name(self, value: ArrayLike) -> str:
        if isinstance(value, str):
            return value
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def model(
        self, element: int, inputs: Mapping[str, list[int]], outputs: Mapping[str, list[int]]
    ) -> onnx.ModelProto:
        """The mappings give each tensor's shape for one sample."""
        ends = [
            [helper.make_tensor_value_info(name, element, ["N", *end[name]]) for name in end]
            for end in (inputs, outputs)
        ]
        return helper.make_model(
            helper.make_graph(self.nodes, "strutwork", ends[0], ends[1], self.constants),
            opset_imports=[_OPSET],
            ir_version=helper.find_min_ir_version_for([_OPSET]),
            producer_name="strutwork",
            producer_version=version(),
        )


def to_onnx(network: Mapping[str, Any]) -> onnx.ModelProto:
    return _rbf(network) if network["kind"] == "rbf" else _mlp(network)


def _mlp(network: Mapping[str, Any]) -> onnx.ModelProto:
    node, layers, heads = _Graph(), network["layers"], network["heads"]
    x = node("Gemm", "features", *layers[0])
    for weights, bias in layers[1:]:
        is_relu = network["activation"] == "relu"
        x = node("Relu", x) if is_relu else node("Mul", x, node("Sigmoid", x))
        x = node("Gemm", x, weights, bias)
    shape = [heads, len(layers[-1][1]) // heads]
    node("Reshape", x, np.array([-1, *shape], np.int64), out="q")
    return node.model(TensorProto.FLOAT, {"features": [len(layers[0][0])]}, {"q": shape})


def _rbf(network: Mapping[str, Any]) -> onnx.ModelProto:
    """It is in double precision, since its weights are large and cancel."""
    node, origin = _Graph(), network["origin"]
    offset = node("Sub", "q", network["input_offset"])
    if any(network["rotary"]):
        turns = node("Round", node("Div", offset, 2 * np.pi))
        offset = node("Sub", offset, node("Mul", turns, 2 * np.pi * np.array(network["rotary"])))
    u = node("MatMul", offset, network["input_map"].T)
    gaps = node("Sub", node("Unsqueeze", u, np.array([1], np.int64)), network["centres"])
    gaussians = node("Exp", node("Neg", node("ReduceSumSquare", gaps, axes=[2], keepdims=0)))
    affine = node("Add", node("MatMul", u, network["linear"].T), network["bias"])
    step = node("Add", node("MatMul", gaussians, network["weights"].T), affine)
    shift, turn = (node("Gather", step, part, axis=1) for part in np.arange(6).reshape(2, 3))
    node("Add", shift, origin.position, out="position")

    # The rotation vector's quaternion, times the origin's. Runtimes often lack a float64 Cos.
    angle = node("Sqrt", node("Add", node("ReduceSumSquare", turn, axes=[1]), 1e-300))
    half = node("Mul", angle, 0.5)
    vector = node("Mul", turn, node("Div", node("Sin", half), angle))
    quaternion = node("Concat", node("Sin", node("Add", half, np.pi / 2)), vector, axis=1)
    w, x, y, z = origin.quaternion
    product = np.array([[w, x, y, z], [-x, w, -z, y], [-y, z, w, -x], [-z, -y, x, w]])
    node("MatMul", quaternion, product, out="quaternion")
    inputs = {"q": [len(network["input_offset"])]}
    return node.model(TensorProto.DOUBLE, inputs, {"position": [3], "quaternion": [4]})
