"""Documents of any size, made of given text or of generated prose, with facts planted in them to ask about."""

import re
import tempfile
from dataclasses import dataclass
from html import escape
from pathlib import Path
from random import Random

from bench.world import prose
from quoth.digests import digest
from quoth.evidence.sentences import sentences
from quoth.readers.formats import read_document
from tests.support.world import html

GENERATED = 20_000
FEWEST_SENTENCES = 2000
PARAGRAPH_SENTENCES = 4
FOLDER_SIZE = 100
# Signs that mean something in Markdown would make a report say other than its sources.
PLAIN_SENTENCE = re.compile(r"[A-Z][A-Za-z0-9 ,;'()-]{50,220}[a-z]{4}\.")
FORMATS = (
    ("md", lambda title, paragraphs: "\n\n".join([f"# {title}", *paragraphs])),
    ("html", lambda title, paragraphs: html(title, *map(escape, paragraphs))),
    ("txt", lambda title, paragraphs: "\n\n".join([title, *paragraphs])),
)


@dataclass(frozen=True)
class Fact:
    number: int

    @property
    def place(self):
        return "Wend" + "".join(prose.SYLLABLES[int(digit)] for digit in f"{self.number:03}")

    @property
    def question(self):
        return f"How many passengers does the {self.place} ferry take?"

    def saying(self, passengers):
        return f"The {self.place} ferry takes {passengers} passengers."

    def __str__(self):
        return self.saying(300 + self.number)


class Inputs:
    def __init__(self, folder, cache):
        self._cache = cache.resolve() / (digest(str(folder.resolve())) if folder else "generated")
        self._cache.mkdir(parents=True, exist_ok=True)
        listed = self._kept("sentences.txt", lambda path: path.write_text("\n".join(_sentences(folder))))
        self.sentences = listed.read_text().splitlines()

    def paragraphs(self, chance, number):
        """Each is sentences that followed one another."""
        starts = chance.sample(range(0, len(self.sentences) - PARAGRAPH_SENTENCES, PARAGRAPH_SENTENCES), number)
        return [" ".join(self.sentences[start : start + PARAGRAPH_SENTENCES]) for start in starts]

    def pdf(self, pages):
        """Page n holds fact n."""
        return self._kept(f"{pages}-pages.pdf", lambda path: self._write_pdf(path, pages))

    def folder(self, files):
        """File n holds fact n."""
        return self._kept(f"{files}-files", lambda path: self._write_files(path, files))

    def _kept(self, name, write):
        if not (path := self._cache / name).exists():
            with tempfile.TemporaryDirectory(dir=self._cache) as drafts:
                write(draft := Path(drafts, name))
                draft.rename(path)
        return path

    def _write_pdf(self, path, pages):
        from reportlab.lib.styles import getSampleStyleSheet
        from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

        def footer(canvas, document):
            canvas.drawString(72, 40, f"Collected notes, page {document.page}")

        chance, styles, story = Random(1), getSampleStyleSheet(), []
        for page in range(1, pages + 1):
            story.append(Paragraph(f"{page}. {prose.heading(chance)}", styles["Heading2"]))
            texts = [*self.paragraphs(chance, 5), str(Fact(page))]
            story += [Paragraph(escape(text), styles["BodyText"]) for text in texts]
            if page % 10 == 0:
                rows = [[prose.name(chance), *chance.sample(range(1000), 2)] for _ in range(5)]
                story.append(
                    Table([["Place", "Arrived", "Left"], *rows], style=[("GRID", (0, 0), (-1, -1), 1, "grey")])
                )
            story.append(PageBreak())
        SimpleDocTemplate(str(path), title="Collected notes").build(story, footer, footer)

    def _write_files(self, folder, files):
        chance = Random(1)
        for number in range(1, files + 1):
            suffix, render = FORMATS[number % len(FORMATS)]
            path = folder / str(number // FOLDER_SIZE) / f"{number}.{suffix}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(render(prose.heading(chance), [*self.paragraphs(chance, 3), str(Fact(number))]))


def _sentences(folder):
    if not folder:
        chance = Random(1)
        return dict.fromkeys(str(prose.sentence(chance, "Norwind")) for _ in range(GENERATED))
    documents = (
        read_document(path.read_bytes(), path.resolve().as_uri(), "") for path in sorted(folder.rglob("*.html"))
    )
    blocks = (block.text for document in documents for block in document.blocks if block.kind == "text")
    found = dict.fromkeys(each for text in blocks for each in sentences(text) if PLAIN_SENTENCE.fullmatch(each))
    if len(found) < FEWEST_SENTENCES:
        raise SystemExit(
            f"{folder} has {len(found):,} plain sentences in .html files; {FEWEST_SENTENCES:,} are needed."
        )
    return found
