"""The same storage tests on SQLite and on Postgres."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from quoth.errors import NotFound, Overloaded, RunLost, StillRunning
from quoth.hosting.waiting import waiting_runs
from quoth.researcher.forgetting import forget
from quoth.runs import control, schema, uploads
from quoth.runs.events import Finished, Thought
from quoth.runs.history import History
from quoth.runs.journal import MAX_MESSAGES, Batch, Journal, UserMessage
from quoth.runs.lock_backends import RunLock
from quoth.runs.request import RunRequest
from quoth.runs.result import Result, Usage
from quoth.runs.spending import monthly_usage
from quoth.runs.uploads import Uploads
from quoth.settings import Settings

AWKWARD = "50% of ünï_code 风\0力 '; --"


@pytest.fixture
def open_journal(either_database):
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(contextlib.closing(Journal(Settings.load())))


def batch(lock, seq=1):
    events = [Thought(run=lock.run, seq=seq, text=AWKWARD)]
    return Batch(events, {f"key/{seq}": "true"}, {seq: "{}"}, [("model", Usage(model_calls=1, input_tokens=2**30))])


def test_what_is_written_is_read_back_and_searched_as_text(open_journal):
    journal, history = open_journal(), History(open_journal())
    lock = journal.create(request := RunRequest(question=AWKWARD, session="s"))
    for seq in (1, 2, 3):
        journal.append(lock, batch(lock, seq), Usage(model_calls=seq))
    control.send(journal, history.find(lock.run[:6].upper()).run, UserMessage(kind="steer", text=AWKWARD))
    stored = journal.load(lock.run)
    assert (stored.request, stored.last_seq, stored.spent.model_calls, len(stored.entries.rows)) == (request, 3, 3, 3)
    assert [each.text for each in (*stored.messages, *history.events(lock.run, after=2))] == [AWKWARD] * 2
    assert [bool(history.recent(search=words)) for words in ("50% OF", "风", "\0力", "5_%", "%o")] == [True] * 3 + [
        False
    ] * 2
    assert monthly_usage(journal)[0].input_tokens == 3 * 2**30
    for name in ("%", "_" * 8, "\0", ""):
        with pytest.raises(NotFound):
            history.find(name)


def test_one_of_many_gets_a_run_and_no_other_can_write_to_it(open_journal):
    journals = list(ThreadPoolExecutor(6).map(lambda _: open_journal(), range(6)))
    run = journals[0].enqueue(RunRequest(question="Why?"))
    assert waiting_runs(journals[0]) == {run: 0}

    def claim(journal):
        with contextlib.suppress(StillRunning):
            return journal, journal.locks.acquire(run)

    [(winner, lock)] = filter(None, ThreadPoolExecutor(6).map(claim, journals))
    assert waiting_runs(journals[0]) == waiting_runs(journals[1]) == {}
    with pytest.raises(RunLost):
        winner.append(RunLock(run, "stale"), batch(lock), Usage())
    winner.locks.release(lock, crashed=True)
    assert waiting_runs(journals[0]) == {run: 1}
    assert journals[0].load(run).last_seq == 0


def test_a_batch_whose_commit_was_not_acknowledged_is_not_stored_twice(open_journal):
    lock = (journal := open_journal()).create(RunRequest(question="Why?"))
    journal.append(lock, written := batch(lock), Usage())
    journal.append(lock, written, Usage())
    assert monthly_usage(journal)[0].model_calls == 1


def test_a_finished_run_can_be_forgotten_at_once_and_an_upload_goes_with_its_last_run(open_journal):
    journal = open_journal()
    upload = Uploads(journal).add("a.bin", body := bytes(range(256)))
    locks = [journal.create(RunRequest(question="Why?", uploads=[upload])) for _ in range(2)]
    for lock in locks:
        assert Uploads(journal).body(upload) == body
        with pytest.raises(StillRunning):
            forget(journal, Settings.load(), lock.run)
        result = Result(run=lock.run, question="Why?", mode="standard", status="answered")
        journal.append(lock, Batch([Finished(seq=1, result=result)]), Usage())
        assert journal.locks.acquire_if_live(lock.run) is None
        forget(journal, Settings.load(), lock.run)
    with pytest.raises(NotFound):
        Uploads(journal).body(upload)


def test_a_run_takes_only_so_many_messages_but_always_a_stop(open_journal):
    run = (journal := open_journal()).create(RunRequest(question="Why?")).run
    for _ in range(MAX_MESSAGES):
        journal.send(run, UserMessage(kind="steer", text="More."))
    with pytest.raises(Overloaded):
        journal.send(run, UserMessage(kind="steer", text="More."))
    journal.send(run, UserMessage(kind="stop"))


def test_unused_uploads_are_capped_and_expire(open_journal):
    store = Uploads(journal := open_journal())
    old = store.add("old.txt", b"x")
    with journal.transaction() as connection:
        connection.execute(schema.uploads.update().values(size=uploads.MAX_UNUSED_BYTES))
    with pytest.raises(Overloaded):
        store.add("new.txt", b"x")
    with journal.transaction() as connection:
        connection.execute(schema.uploads.update().values(created_at=0))
    store.add("new.txt", b"x")
    with pytest.raises(NotFound):
        store.find(old.id)
