import json
import struct

import pytest

from quoth.models.embedded.parameters import count_parameters
from quoth.models.profiles import embedded_profile


def text(words):
    return struct.pack("<Q", len(words)) + words.encode()


def gguf(*shapes):
    metadata = [
        text("general.name") + struct.pack("<I", 8) + text("Unsized"),
        text("tokens") + struct.pack("<IIQ", 9, 8, 2) + text("a") + text("bc"),
        text("scores") + struct.pack("<IIQ2f", 9, 6, 2, 0.5, 1),
    ]
    tensors = [text("weight") + struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape, 12, 0) for shape in shapes]
    return b"".join([b"GGUF", struct.pack("<IQQ", 3, len(tensors), len(metadata)), *metadata, *tensors])


@pytest.mark.parametrize(("rows", "gets_the_whole_loop"), [(1_700_000, False), (3_200_000, False), (3_800_000, True)])
def test_a_local_model_of_4b_or_more_gets_the_whole_loop_whatever_its_name(tmp_path, rows, gets_the_whole_loop):
    (path := tmp_path / "model.gguf").write_bytes(gguf((rows, 1000), (64,)))
    assert count_parameters(path) == rows * 1000 + 64
    profile = embedded_profile(count_parameters(path))
    assert (profile.can_write, profile.can_judge, profile.tools != "none") == (gets_the_whole_loop,) * 3


def test_quantised_weights_are_counted_with_those_left_as_they_were(tmp_path):
    header = json.dumps({"__metadata__": {}, "embedding": {"shape": [100, 8]}}).encode()
    (tmp_path / "residual.safetensors").write_bytes(struct.pack("<Q", len(header)) + header)
    (tmp_path / "model-0.uqff").write_bytes(bytes(1440))
    assert count_parameters(tmp_path) == 800 + 2560
