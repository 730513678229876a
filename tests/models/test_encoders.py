"""The small models, for real. The expected scores are PyTorch's, from the original weights."""

import contextlib

import pytest

from quoth.errors import ModelError
from quoth.models.embedders import LocalEmbedder
from quoth.models.encoders import checkpoints
from quoth.models.encoders.loading import Encoders

QUESTION = "When was the lighthouse first lit?"
TEXTS = [
    "The lighthouse on Harrow Island was first lit in 1874.",
    "A ferry runs from Port Wren twice a day.",
    "Der Leuchtturm ging 1874 in Betrieb.",
]


@pytest.fixture
async def encoders(small_models):
    async with contextlib.aclosing(Encoders(small_models, lambda event: None)) as opened:
        yield opened


@pytest.mark.parametrize(("language", "expected"), [("en", [9.11, -11.27, -10.14]), ("de", [10.55, -9.62, 1.12])])
async def test_a_reranker_scores_as_its_original_does(encoders, language, expected):
    assert await encoders.relevance(QUESTION, TEXTS, language) == pytest.approx(expected, abs=0.8)


@pytest.mark.parametrize(
    ("checkpoint", "expected"),
    [(checkpoints.ENGLISH_EMBEDDER, [0.629, 0.2, 0.156]), (checkpoints.MULTILINGUAL_EMBEDDER, [0.701, 0.144, 0.596])],
)
async def test_an_embedder_places_texts_as_its_original_does(encoders, checkpoint, expected):
    vectors = await LocalEmbedder(checkpoint, encoders).embed([QUESTION, *TEXTS])
    assert list(vectors[1:] @ vectors[0]) == pytest.approx(expected, abs=0.04)


@pytest.mark.parametrize(
    ("checkpoint", "margin"), [(checkpoints.FIRST_READER, 10.16), (checkpoints.SECOND_READER, 12.4)]
)
async def test_a_reader_points_to_the_characters_of_its_answer(encoders, checkpoint, margin):
    odd = f"Überblick 灯塔 🙂 </s> <s> — {TEXTS[0]}"
    plain, after_odd, none = (each[0] for each in await encoders.spans(checkpoint, QUESTION, [TEXTS[0], odd, TEXTS[1]]))
    assert (TEXTS[0][plain.start : plain.end], plain.margin) == (" 1874", pytest.approx(margin, abs=1))
    assert (odd[after_odd.start : after_odd.end], none.margin < 0) == (" 1874", True)


async def test_a_damaged_model_names_the_folder_to_delete(tmp_path):
    (folder := checkpoints.ENGLISH_RERANKER.folder(tmp_path)).mkdir(parents=True)
    (folder / "model.onnx").write_bytes(b"cut off")
    with pytest.raises(ModelError, match=f"Delete {folder}"):
        await Encoders(tmp_path, lambda event: None).relevance(QUESTION, TEXTS, "en")
