"""Generated Markdown of every kind, well formed and not. Each word is different, so each can be followed."""

import re
from itertools import count

from hypothesis import strategies as st

WORD = re.compile(r"[Qq]z\d+z|词\d+字|7\d{3}7")

_WORDS = ["{Word}", "{word}", "{词}", "{number}", " {Word} ", " {word} ", " {word}. ", "{词}。", " ", " ", ". "]
_CITATIONS = ["[1]", " [2]", "[3, 4]", "【5】", "［6］", "[^7]", "[Source 8]", "[2-4]", "[0]", "\\[9\\]"]
_IMITATIONS = ["[⚠ uncited]", "[inference]", "\\[advice\\]", "[⚠ *uncited*]", "&#91;advice]", "[⚠ supported]"]
_MARKUP = [
    "**{Word}**", "*{word}*", "_{word}_", "~~{word}~~", "**{词}：**", "`{word}`", "`` ` ``", "`a|b`",
    "“{Word}. {Word}”", "[{word}](https://e.example/{word})", "![{word}](a.png '{word}')", "<https://e.example>",
    "www.e.example/a_b", "<b>{word}</b>", "<!-- {word} -->", "<a@e.example>", "<br>", "[^{word}]", "^[{word}]",
    "[{word}]: {word}", "[1]: ", "&amp;", "&nbsp;", "&#10;", "&#32;", "&#x202e;", "\\*", "\\\\", "\\|", "**",
    "~~", "```", "(1) ", "(2) ", "1. ", "Dr. ", "{number}. ", "\n", "\n", "  \n", "\\\n", "\r\n", "*", "_", "~",
    "`", "|", "<", ">", "#", "-", "+", "=", ":", "!", "?", "(", ")", "[", "]", "\\", "&", "\"", "^", ".", ",",
    "\t", "\u0000", "\u2028", "\u3000",
]  # fmt: skip
_OPENINGS = [
    "", "", "# ", "### ", "- ", "* ", "+ ", "1. ", "2) ", "0. ", "{number}. ", "> ", ">", "  ", "   - ", "    ",
    "\t", "\n", "\n", "```\n", "~~~\n", "---\n", "===\n", "|", "|-|:-:|\n", "<div>\n", "[^1]: ", "- " * 7,
    ">" * 13,
]  # fmt: skip

_text = st.lists(st.sampled_from(_WORDS * 5 + _CITATIONS + _IMITATIONS + _MARKUP), max_size=9).map("".join)
_row = st.lists(_text.map(lambda cell: cell.replace("\n", " ")), min_size=1, max_size=3).map(" | ".join)
_loose_line = st.tuples(st.sampled_from(_OPENINGS), st.sampled_from(_OPENINGS), _text).map("".join)


def _table(rows, form):
    head, *others = map(form.format, rows)
    return "\n".join([head, form.format(":--|--:"), *others])


def _inside(opening, text):
    return opening + text.replace("\n", "\n" + (opening if ">" in opening else " " * len(opening)))


_leaf = st.one_of(
    st.builds(str.format, st.sampled_from(["{}", "{}", "## {}", "**{}**", "{}\n===", "    {}", "<p>{}</p>"]), _text),
    st.builds(str.format, st.sampled_from(["```py\n{}\n```", "~~~\n{}\n~~~\n[1]", "````\n```\n\t{}\n````"]), _text),
    st.builds(_table, st.lists(_row, min_size=1, max_size=3), st.sampled_from(["| {} |", "{}", "| {} | [1]"])),
    st.lists(_loose_line, min_size=1, max_size=4).map("\n".join),
)
_containers = st.lists(st.sampled_from(["- ", "1. ", "> "]), max_size=2)


@st.composite
def drafts(draw):
    blocks = []
    for text, containers in draw(st.lists(st.tuples(_leaf, _containers), min_size=1, max_size=4)):
        for opening in containers:
            text = _inside(opening, text)
        blocks.append(text)
    numbers = count(100)
    forms = {"Word": "Qz{}z", "word": "qz{}z", "词": "词{}字", "number": "7{}7"}
    text = draw(st.sampled_from(["\n\n", "\n\n", "\n"])).join(blocks)
    return re.sub(r"\{(\w+)\}", lambda slot: forms[slot[1]].format(next(numbers)), text)
