"""`quoth eval`: how well the user's own model and sources answer questions whose answers are known."""

from pathlib import Path
from typing import IO, Any, cast

import click

from quoth.cli import options
from quoth.cli.options import DEFAULT_JOBS


@click.command("eval", short_help="Answer a file of questions, and score the answers.")
@click.argument("file", type=click.File("rb"))
@click.option("--limit", metavar="N", type=click.IntRange(1), help="A random sample of N. Default: all.")
@click.option("--seed", default=0, show_default=True, help="Another seed gives another sample.")
@click.option("--question-column", metavar="NAME", help="Default: question, problem, prompt or the like.")
@click.option("--answer-column", metavar="NAME", help="Default: answer, target, ground truth or the like.")
@click.option("--jobs", type=click.IntRange(1), default=DEFAULT_JOBS, show_default=True, help="Questions at once.")
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="For scores.csv and the reports. Default: NAME-eval, after FILE.",
)
@options.run_options
@options.as_json
def evaluate(
    file: IO[bytes],
    limit: int | None,
    seed: int,
    question_column: str | None,
    answer_column: str | None,
    jobs: int,
    out: Path | None,
    as_json: bool,
    **run_options: Any,
) -> None:
    """Research the questions in FILE, and report accuracy, the share of claims supported, cost and time.

    FILE is CSV, TSV, JSON, JSON Lines or a workbook, with a question and its correct answer in each row. Running the
    command again goes on from where it stopped, and repeats no call that had ended.

    Exit status: 0 if every question is scored, 1 if any run or grade is missing, 2 wrong call or setting, 130 stopped.
    """
    import asyncio

    from quoth.cli.batch_view import batch_progress
    from quoth.cli.output import complain, say, say_json
    from quoth.evaluation.questions import Columns, read_questions, sample
    from quoth.evaluation.runner import check_no_answer_leak, run_evaluation
    from quoth.evaluation.scores import Metrics, Score
    from quoth.evaluation.summary import lines
    from quoth.researcher.options import Options

    source = Path(file.name)
    out = out or Path(f"{source.stem.strip('<>')}-eval")
    check_no_answer_leak([source, out] if source.is_file() else [out], run_options["docs"])
    questions = sample(read_questions(file, Columns(question_column, answer_column), complain), limit, seed)

    async def evaluate_in_terminal() -> tuple[Metrics, list[Score]]:
        with batch_progress(len(questions)) as view:
            return await run_evaluation(questions, cast(Options, run_options), out, jobs, view)

    metrics, scores = asyncio.run(evaluate_in_terminal())
    for reason in {each.grade.reason for each in scores if each.grade and not each.grade.label}:
        complain(f"Not graded: {reason}")
    if as_json:
        say_json(metrics.model_dump_json())
    else:
        say("\n".join(lines(metrics)))
    raise SystemExit(1 if metrics.unfinished else 0)


COMMANDS = (evaluate,)
