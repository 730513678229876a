"""An evaluation is a batch of the bare questions, and then a score for each result."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from quoth.background import gather_or_cancel
from quoth.batch.folder import BatchFolder
from quoth.batch.runner import BatchProgress, run_tasks
from quoth.batch.tasks import named_tasks
from quoth.errors import ConfigError
from quoth.evaluation.grading import Grader
from quoth.evaluation.matching import match, own_sentences
from quoth.evaluation.questions import Question
from quoth.evaluation.scores import Metrics, Score
from quoth.evaluation.sheet import write_scores
from quoth.researcher import Researcher
from quoth.researcher.options import Options, make_request, stated_options
from quoth.runs.events import Progress
from quoth.runs.result import Result
from quoth.sources.page_loader import file_path


def check_no_answer_leak(with_gold: Sequence[Path], docs: Sequence[str]) -> None:
    """The researcher must not be able to look the correct answers up."""
    for path in with_gold:
        for root in docs:
            if path.resolve().is_relative_to(file_path(root).resolve()):
                raise ConfigError(
                    f"{path} holds the correct answers, and --docs {root} would let the researcher read them. "
                    "Keep the question file and --out outside the documents."
                )


async def run_evaluation(
    questions: Sequence[Question],
    options: Options,
    out: Path,
    jobs: int,
    progress: BatchProgress,
) -> tuple[Metrics, list[Score]]:
    researcher, shared = Researcher(), make_request("evaluation", stated_options(options))
    async with researcher.services() as services:
        model, _ = services.models(shared)
        # Another model is another experiment, also where a setting names it.
        setup = shared.model_copy(update={"model": model.name}).model_dump_json(exclude_defaults=True)
        tasks, folder = named_tasks([each.text for each in questions], setup), BatchFolder(out)
        # Not the run's list of fallbacks: all grades come from the one model that the metrics name.
        judge = services.model(researcher.settings.judge_model_name or shared.model or researcher.settings.model_name)
        results = await run_tasks(researcher, tasks, options, folder, progress, jobs=jobs)
        grader = Grader(judge, services, out / ".grades", jobs) if judge.profile.can_judge else None
        done = count(1)

        async def score(question: Question, result: Result) -> Score:
            scored = await _score(question, result, grader)
            progress.show(Progress(task="Scoring", done=next(done), total=len(tasks), unit="questions"))
            return scored

        scores = await gather_or_cancel(map(score, questions, map(results.__getitem__, tasks)))
    write_scores(path := out / "scores.csv", scores, [folder.report(task).name for task in tasks])
    return Metrics.of(scores, grader.name if grader else None, str(path)), scores


async def _score(question: Question, result: Result, grader: Grader | None) -> Score:
    sentences = own_sentences(result)
    grade = await grader.grade(result.run, question, sentences) if grader and sentences else None
    return Score(question, result, sentences, match(sentences, question.gold), grade)
