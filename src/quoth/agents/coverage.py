"""Saying how much of a document an answer rests on."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from quoth.evidence.passage import Passage
from quoth.runs.result import Gap

PART_READ = {
    "en": ("Only part of {title} was read: {read} of its {total} passages{pages}.", " (pages {})"),
    "zh": ("{title} 只读了一部分：{total} 段中的 {read} 段{pages}。", "（第 {} 页）"),
}


def partly_read(lengths: Mapping[str, int], shown: Collection[Passage], language: str) -> Iterator[Gap]:
    sentence, on_pages = PART_READ.get(language, PART_READ["en"])
    for url, total in lengths.items():
        read = [passage for passage in shown if passage.url == url]
        if 0 < len(read) < total:
            pages = _ranges(sorted({passage.page for passage in read if passage.page}))
            where = on_pages.format(pages) if pages else ""
            yield Gap(target=url, reason=sentence.format(title=read[0].title, read=len(read), total=total, pages=where))


def _ranges(numbers: Sequence[int]) -> str:
    starts = [each for each in numbers if each - 1 not in numbers]
    ends = [each for each in numbers if each + 1 not in numbers]
    return ", ".join(str(start) if start == end else f"{start}–{end}" for start, end in zip(starts, ends, strict=True))
