"""What is done with each kind of input, and what must come of it."""

import contextlib
import shutil
from html import escape
from random import Random

from bench.features.history import fill_history, run_id
from bench.features.inputs import Fact
from bench.features.interfaces import SESSION, Python
from bench.world import prose
from quoth.evidence.sentences import sentences
from quoth.readers.formats import read_document
from quoth.report.export import FORMATS
from quoth.runs.journal import Journal
from quoth.runs.sessions import clear_session
from tests.support.model import call
from tests.support.world import html


def expect(is_so, what):
    if not is_so:
        raise SystemExit(f"FAILED: {what}")


class Scene:
    """Made once for each size, and played through one interface after another."""

    docs = None
    not_in = ()

    def __init__(self, world, inputs, size):
        self.world, self.inputs, self.size = world, inputs, size

    def start_afresh(self, interface):
        """With no page, index or conversation left by the interface before."""
        shutil.rmtree(self.world.settings.cache_dir, ignore_errors=True)
        self.end_session()
        interface.warm_up()

    def end_session(self):
        with contextlib.closing(Journal(self.world.settings)) as journal:
            clear_session(journal, SESSION)

    def ask(self, interface, fact, follows=None):
        """The model can give the answer only if quoth shows it the passage."""

        def reply(asked):
            if str(fact) in asked.text or asked.messages[-1]["role"] == "tool":
                return f"{fact} {asked.mark(str(fact))}"
            return call("search", queries=[fact.question], why="The passages so far do not say.")

        self.world.model.will(reply)
        result = interface.ask(fact.question, follows)
        self.world.model.asked.clear()
        verdicts = [claim["verdict"] for claim in result["claims"]]
        expect(verdicts == ["supported"], f"{fact.question} {verdicts} {result['error']} {self.world.model.faults}")
        return result


class Pdf(Scene):
    usual, unit = 100, "pages"

    def __init__(self, world, inputs, size):
        super().__init__(world, inputs, size)
        self.docs = inputs.pdf(size)

    def play(self, interface, timed):
        self.start_afresh(interface)
        if interface.read:
            text = timed("Read a PDF (MCP: its first part)", interface.read, self.docs)
            expect(str(Fact(1 if interface.read_on else self.size)) in text, "the PDF is read to the end")
        if interface.read_on:
            rest = timed("Read its next part", interface.read_on, self.docs, len(text))
            expect(rest and rest != text, "the PDF goes on")
        first = timed("Ask about it (HTTP: as an upload)", self.ask, interface, Fact(self.size - 3))
        second = timed("Follow up on it", self.ask, interface, Fact(self.size // 2), first["run"])
        pages = [each["passages"][0]["page"] for each in (first, second)]
        expect(pages == [self.size - 3, self.size // 2], f"the right pages are cited, not {pages}")


class Files(Scene):
    usual, unit = 1000, "files"

    def __init__(self, world, inputs, size):
        super().__init__(world, inputs, size)
        self.docs = inputs.folder(size)

    def play(self, interface, timed):
        self.start_afresh(interface)
        timed("Ask over files, with the first index", self.ask, interface, Fact(self.size))
        self.end_session()
        timed("Ask over them again", self.ask, interface, Fact(self.size // 2))
        if interface.find:
            found = timed("Find in them", interface.find, (fact := Fact(self.size // 3)).question)
            expect(str(fact) in found["passages"][0]["text"], f"the best passage says: {fact}")


class Report(Scene):
    """Each paragraph rests on one page. A fifth rest on the first, which is ten times as long as the report."""

    usual, unit = 1000, "words"
    PARAGRAPH_WORDS = 90
    PAGE_PARAGRAPHS = 30
    LEAST_HOLDING = 0.97

    def __init__(self, world, inputs, size):
        super().__init__(world, inputs, size)
        chance, count = Random(1), size // self.PARAGRAPH_WORDS
        drawn = [each for _ in range(count) for each in inputs.paragraphs(chance, 10)]
        self.pages, self.wrong, parts = {0: list(dict.fromkeys(drawn))}, [], ["# Collected notes"]
        for number in range(count):
            source = number if number % 5 else 0
            page = self.pages.setdefault(source, inputs.paragraphs(chance, self.PAGE_PARAGRAPHS))
            claims, fact = (
                sentences(chance.choice([each for each in page if not each.endswith("passengers.")])),
                Fact(number),
            )
            page.insert(chance.randrange(len(page)), str(fact))
            self.wrong += [fact.saying(77)] * (number % 4 == 3)
            claims.append(self.wrong[-1] if number % 4 == 3 else str(fact))
            parts += [f"## {prose.heading(chance)}"] * (number % 5 == 0)
            parts.append(" ".join(f"{each[:-1]} [{source + 1}]." for each in claims))
        listed = (f"[{source + 1}] {world.server.url}/{source}" for source in self.pages)
        self.report = world.home / "report.md"
        self.report.write_text("\n\n".join([*parts, "## References", *listed]))

    def play(self, interface, timed):
        self.start_afresh(interface)
        self._serve(lambda paragraph: paragraph)
        result = timed("Verify a report", interface.verify, self.report)
        failed = [claim["text"] for claim in result["claims"] if claim["verdict"] != "supported"]
        expect(
            set(self.wrong) <= set(failed), f"wrong figures fail: {result['error'] or set(self.wrong) - set(failed)}"
        )
        false_alarms = len(failed) - len(self.wrong)
        expect(false_alarms <= (1 - self.LEAST_HOLDING) * len(result["claims"]), f"true claims hold: {failed}")
        if interface.refresh:
            self._refresh(interface, timed, result["run"])
        for format in FORMATS if interface.export else ():
            body = timed(f"Export it as {format}", interface.export, result["run"], format)
            text = read_document(body, "", "").text if format in ("pdf", "docx") else body.decode()
            expect(self._title(max(self.pages)) in text, f"the {format} export lists the last source")

    def _refresh(self, interface, timed, run):
        edited = Fact(5)
        self._serve(lambda paragraph: edited.saying(88) if paragraph == str(edited) else paragraph)
        states = {each["text"]: each["state"] for each in timed("Refresh it", interface.refresh, run)["claims"]}
        expect(states[str(edited)] == "changed" and states[str(Fact(1))] == "holding", "refresh sees the edit")

    def _serve(self, edit):
        for source, paragraphs in self.pages.items():
            self.world.server.add(f"/{source}", html(self._title(source), *map(escape, map(edit, paragraphs))))

    def _title(self, source):
        return f"Notebook {prose.name(Random(source))}"


class Session(Scene):
    """Each turn searches the web and reads five new pages. Each interface adds one to the same conversation."""

    usual, unit = 10, "turns"
    HITS = 5
    PAGE_PARAGRAPHS = 20

    def __init__(self, world, inputs, size):
        super().__init__(world, inputs, size)
        self.turns, self.last = 0, None
        with contextlib.closing(Python(world, None)) as interface:
            while self.turns < size - 1:
                self.last = self.ask(interface, self._next_fact(), self.last)["run"]

    def play(self, interface, timed):
        interface.warm_up()
        self.last = timed("The last turn of a session", self.ask, interface, self._next_fact(), self.last)["run"]

    def _next_fact(self):
        self.turns += 1
        chance, fact, hits = Random(self.turns), Fact(self.turns), []
        for hit in range(self.HITS):
            title, paragraphs = prose.heading(chance), self.inputs.paragraphs(chance, self.PAGE_PARAGRAPHS)
            page = html(title, *map(escape, paragraphs), *[str(fact)] * (hit == 0))
            hits.append({"url": self.world.server.add(f"/{self.turns}/{hit}", page), "title": title, "content": ""})
        self.world.server.add("/search", {"results": hits})
        return fact


class Past(Scene):
    usual, unit = 1000, "runs"
    not_in = ("python", "mcp")
    MOST_LISTED = 10_000

    def __init__(self, world, inputs, size):
        super().__init__(world, inputs, size)
        fill_history(world, size)

    def play(self, interface, timed):
        oldest, fact = run_id(self.size - 1), Fact(self.size - 1)
        interface.warm_up()
        listed = [each["run"] for each in timed("List the latest 20", interface.history, 20, "")]
        expect(listed[-10:] == [run_id(int(listed[-10], 16) + step) for step in range(10)], "the latest come first")
        listed = timed("List them all", interface.history, min(self.size, self.MOST_LISTED), "")
        expect(len(listed) == min(self.size, self.MOST_LISTED), "all are listed")
        found = timed("Search them", interface.history, 20, f"{fact.place} ferry")
        expect(oldest in [each["run"] for each in found], "the oldest run is found")
        expect(timed("Show one", interface.show, oldest)["question"] == fact.question, "the oldest run is shown")


SCENES = {"pdf": Pdf, "files": Files, "report": Report, "session": Session, "history": Past}
