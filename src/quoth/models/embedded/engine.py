"""The child process that holds the embedded model. Reading a prompt cannot be cancelled, but this can be killed."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quoth.background import run_child
from quoth.errors import ModelError


@dataclass(frozen=True)
class LoadJob:
    weights: Path
    """A GGUF file, or a folder of UQFF files or of safetensors."""
    quantise_to: Path | None = None


@dataclass(frozen=True)
class GenerateJob:
    messages: list[dict[str, str]]
    schema: dict[str, Any] | None
    pattern: str | None
    stop: list[str]
    max_tokens: int
    temperature: float


@dataclass(frozen=True)
class GenerateResult:
    text: str
    input_tokens: int
    output_tokens: int


class Engine:
    def __init__(self) -> None:
        import mistralrs

        self._library: Any = mistralrs
        self._runner: Any = None

    def handle(self, job: LoadJob | GenerateJob) -> GenerateResult | ModelError | None:
        try:
            if isinstance(job, GenerateJob):
                return self._generate(job)
            self._load(job)
        except (ValueError, RuntimeError, OSError) as error:
            return ModelError(str(error).partition("\n")[0])
        return None

    def _load(self, job: LoadJob) -> None:
        which, weights = self._library.Which, job.weights
        if job.quantise_to:
            draft = job.quantise_to.with_name(job.quantise_to.name + ".partial")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            # BF16 keeps the peak a third lower than the default.
            source = which.Plain(
                str(weights), dtype=self._library.ModelDType.BF16, write_uqff=str(draft / "model.uqff")
            )
            self._library.Runner(source, in_situ_quant="Q4K")
            draft.rename(job.quantise_to)
            return
        if weights.is_file():
            source = which.GGUF(str(weights.parent), weights.name)
        else:
            source = which.Plain(str(weights), from_uqff=sorted(path.name for path in weights.glob("*.uqff")))
        self._runner = self._library.Runner(source, prefix_cache_n=4)

    def _generate(self, job: GenerateJob) -> GenerateResult:
        grammar = {"grammar": job.pattern, "grammar_type": "regex"} if job.pattern else {}
        if job.schema:
            # Free to choose its white space, a small model can loop on it for ever.
            schema = job.schema | {"x-guidance": {"whitespace_flexible": False}}
            grammar = {"grammar": json.dumps(schema), "grammar_type": "json_schema"}
        request = self._library.ChatCompletionRequest(
            job.messages, "default", max_tokens=job.max_tokens, temperature=job.temperature, stop_seqs=job.stop or None,
            enable_thinking=False, **grammar,
        )  # fmt: skip
        response = self._runner.send_chat_completion_request(request)
        choice, usage = response.choices[0], response.usage
        return GenerateResult(choice.message.content or "", usage.prompt_tokens, usage.completion_tokens)


def main() -> None:
    run_child(Engine().handle)
