"""How many parameters a model has, from the headers of its weights. Its name may not say."""

import json
import math
import struct
from pathlib import Path
from typing import BinaryIO

# Q4K, which quoth quantises to, stores 256 weights in 144 bytes.
WEIGHTS_PER_QUANTISED_BYTE = 256 / 144
_GGUF_STRING, _GGUF_ARRAY = 8, 9
_GGUF_SIZES = {0: 1, 1: 1, 2: 2, 3: 2, 4: 4, 5: 4, 6: 4, 7: 1, 10: 8, 11: 8, 12: 8}


def count_parameters(weights: Path) -> int:
    """Of a GGUF file or a folder of UQFF files that the engine has loaded. Blocks."""
    if weights.is_file():
        with weights.open("rb") as file:
            return _in_gguf(file)
    quantised = sum(path.stat().st_size for path in weights.glob("*.uqff")) * WEIGHTS_PER_QUANTISED_BYTE
    return int(quantised) + sum(map(_in_safetensors, weights.glob("*.safetensors")))


def _in_safetensors(path: Path) -> int:
    with path.open("rb") as file:
        tensors = json.loads(file.read(_read(file, "<Q")[0]))
    return sum(math.prod(tensor["shape"]) for name, tensor in tensors.items() if name != "__metadata__")


def _in_gguf(file: BinaryIO) -> int:
    tensors, metadata = _read(file, "<8xQQ")
    for _ in range(metadata):
        _skip(file, _GGUF_STRING)
        _skip(file, *_read(file, "<I"))
    total = 0
    for _ in range(tensors):
        _skip(file, _GGUF_STRING)
        (dimensions,) = _read(file, "<I")
        total += math.prod(_read(file, f"<{dimensions}Q12x"))
    return total


def _skip(file: BinaryIO, kind: int) -> None:
    if kind == _GGUF_ARRAY:
        item, length = _read(file, "<IQ")
        for _ in range(length):
            _skip(file, item)
    else:
        file.read(_read(file, "<Q")[0] if kind == _GGUF_STRING else _GGUF_SIZES[kind])


def _read(file: BinaryIO, layout: str) -> tuple[int, ...]:
    return struct.unpack(layout, file.read(struct.calcsize(layout)))
