"""A BERT or RoBERTa checkpoint as an ONNX graph with 8-bit weights, so that running it needs no PyTorch.

The graph takes one sequence at a time: on a processor, padding a batch costs more than batching saves.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from quoth.background import run_child

Array = NDArray[Any]

RUNTIME = "com.microsoft"
BLOCK = 128


@dataclass(frozen=True)
class ConvertJob:
    weights: Path
    config: Path
    target: Path
    is_precise: bool


def main() -> None:
    run_child(convert)


def convert(job: ConvertJob) -> None:
    """The graph's output is a vector for each token, or what the checkpoint's head makes of those."""
    graph = _Graph(load_file(job.weights), json.loads(job.config.read_text()), job.is_precise)
    states = graph.embeddings()
    for layer in range(graph.config["num_hidden_layers"]):
        states = graph.layer(f"encoder.layer.{layer}", states)
    graph.save(graph.head(states), job.target)


class _Graph:
    """Each method adds nodes, and gives the name of the value that they compute."""

    def __init__(self, weights: dict[str, Array], config: dict[str, Any], is_precise: bool) -> None:
        self.config = config
        self._linear = self._blockwise_linear if is_precise else self._fast_linear
        self._weights = {name.removeprefix("bert.").removeprefix("roberta."): value for name, value in weights.items()}
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def embeddings(self) -> str:
        table, scales = _quantised(self._weights["embeddings.word_embeddings.weight"], 127)
        words = self._add("Cast", self._add("Gather", table, "ids"), to=TensorProto.FLOAT)
        words = self._add("Mul", words, self._add("Gather", scales, "ids"))
        # RoBERTa counts positions from after its padding token, and has one type of token.
        first = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        positions = self._add("Gather", self._weights["embeddings.position_embeddings.weight"][first:], "positions")
        types = np.resize(self._weights["embeddings.token_type_embeddings.weight"], (2, self.config["hidden_size"]))
        return self._norm("embeddings", words, self._add("Add", positions, self._add("Gather", types, "types")))

    def layer(self, name: str, states: str) -> str:
        parts = (self._linear(f"{name}.attention.self.{part}", states) for part in ("query", "key", "value"))
        attended = self._add("MultiHeadAttention", *parts, domain=RUNTIME, num_heads=self.config["num_attention_heads"])
        states = self._norm(
            f"{name}.attention.output", self._linear(f"{name}.attention.output.dense", attended), states
        )
        wide = self._add("Gelu", self._linear(f"{name}.intermediate.dense", states), domain=RUNTIME)
        return self._norm(f"{name}.output", self._linear(f"{name}.output.dense", wide), states)

    def head(self, states: str) -> str:
        if "qa_outputs.weight" in self._weights:
            return self._exact_linear("qa_outputs", states)
        for hidden, output in ("pooler.dense", "classifier"), ("classifier.dense", "classifier.out_proj"):
            if f"{output}.weight" in self._weights:
                first_token = self._add("Gather", states, np.array([0]), axis=1)
                return self._exact_linear(output, self._add("Tanh", self._exact_linear(hidden, first_token)))
        return states

    def save(self, output: str, target: Path) -> None:
        names = "ids", "types", "positions"
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in names]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), target)

    def _fast_linear(self, name: str, values: str) -> str:
        # With all 8 bits, sums would overflow on processors that lack the VNNI instructions.
        matrix, scales = _quantised(self._weights[f"{name}.weight"], 63)
        bias = self._weights[f"{name}.bias"]
        return self._add("DynamicQuantizeMatMul", values, matrix.T, scales.ravel(), "", bias, domain=RUNTIME)

    def _blockwise_linear(self, name: str, values: str) -> str:
        """Half as fast, but a few very large values do not blur all the others."""
        rows, columns = (weights := self._weights[f"{name}.weight"]).shape
        matrix, scales = _quantised(weights.reshape(rows, -1, BLOCK), 127)
        product = self._add(
            "MatMulNBits", values, (matrix.astype(np.int16) + 128).astype(np.uint8), scales.reshape(rows, -1),
            domain=RUNTIME, K=columns, N=rows, bits=8, block_size=BLOCK, accuracy_level=4,
        )  # fmt: skip
        return self._add("Add", product, self._weights[f"{name}.bias"])

    def _exact_linear(self, name: str, values: str) -> str:
        product = self._add("MatMul", values, self._weights[f"{name}.weight"].T)
        return self._add("Add", product, self._weights[f"{name}.bias"])

    def _norm(self, name: str, values: str, residual: str) -> str:
        scale, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return self._add("SkipLayerNormalization", values, residual, scale, bias, domain=RUNTIME, epsilon=epsilon)

    def _add(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(operator, names, [output := f"value{len(self._nodes)}"], **attributes))
        return output

    def _constant(self, value: Array) -> str:
        self._constants.append(numpy_helper.from_array(value, name := f"constant{len(self._constants)}"))
        return name


def _quantised(matrix: Array, levels: int) -> tuple[Array, Array]:
    """Whole numbers from -`levels` to `levels`, and each row's scale."""
    scales = np.abs(matrix).max(axis=-1, keepdims=True).clip(1e-9) / levels
    return np.rint(matrix / scales).astype(np.int8), scales.astype(np.float32)
