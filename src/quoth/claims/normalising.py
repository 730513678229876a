"""Rewriting a text so that each value has one spelling."""

import re
import unicodedata

from quoth import spellings as spelt

_FISCAL_YEAR = re.compile(r"\b[FC]Y ?'?(?=(\d\d)(\d\d)?\b)")
_QUARTER = re.compile(
    r"\b(first|second|third|fourth|[1-4](?:st|nd|rd|th))[ -](?:fiscal )?quarter\b|第?([一二三四1-4])季度", re.IGNORECASE
)
_HUNDREDTHS = re.compile(
    r"(?<![\d.,])(\d+(?:\.\d+)?) ?(?:(cents)\b|basis points?|points? de base|Basispunkten?|puntos básicos|个基点)"
)
_CLOCK_TIME = re.compile(r"\b(\d\d?)(?::(\d\d))? ?([ap])(?:\.m\.|m\b)", re.IGNORECASE)
_YEARS_AND_A_HALF = re.compile(r"([一二两三四五六七八九])年半|(?<![上下大多])半年(?![报度])")
_CHEQUE_NUMERALS = re.compile(r"[壹贰叁肆伍陆柒捌玖拾佰仟万亿零]+(?=[元圆])")
_AS_PLAIN_NUMERALS = str.maketrans("壹贰叁肆伍陆柒捌玖拾佰仟", "一二三四五六七八九十百千")


def normalise(text: str) -> str:
    """One spelling for digits, spaces and hyphens. A superscript stays apart from its base."""
    text = re.sub("(?<=\\d)[⁰¹²³⁴-⁹⁻]+", lambda power: "^" + power[0], text)
    text = re.sub(r"\^\{(-?\d+)\}", r"^\1", text.replace("{,}", ",").replace("\\times", "×"))  # LaTeX
    text = unicodedata.normalize("NFKC", text.replace("，", "， ")).translate(str.maketrans("٫٬٪‐‑−’", ".,%---'"))
    text = re.sub(r"[^\x00-\x7f](?<=\d)", lambda digit: str(int(digit[0])), text)
    text = _QUARTER.sub(_as_quarter, _FISCAL_YEAR.sub(lambda year: "fiscal " if year[2] else "fiscal 20", text))
    text = _CHEQUE_NUMERALS.sub(lambda amount: amount[0].translate(_AS_PLAIN_NUMERALS), text)
    text = _YEARS_AND_A_HALF.sub(_as_months, _CLOCK_TIME.sub(_as_24_hours, _HUNDREDTHS.sub(_as_whole_units, text)))
    text = re.sub(r"(\d+)[多余]([万亿]?)", r"超过\1\2", text)
    return re.sub(r"(\d{1,4})亿(\d{1,4})万|(\d{1,4})万(\d)千", _one_scale, text)


def _as_quarter(match: re.Match[str]) -> str:
    word = (match[1] or match[2]).lower()
    return f" Q{spelt.LOOSE_NUMBERS.get(word) or spelt.CHINESE_DIGITS.get(word) or word[0]} "


def _one_scale(match: re.Match[str]) -> str:
    return f"{match[1]}.{int(match[2]):04}亿" if match[1] else f"{match[3]}.{match[4]}万"


def _as_whole_units(match: re.Match[str]) -> str:
    places = len(match[1].partition(".")[2]) + 2
    return f"{float(match[1]) / 100:.{places}f}{'' if match[2] else '%'}"


def _as_24_hours(match: re.Match[str]) -> str:
    return f"{int(match[1]) % 12 + 12 * (match[3] in 'pP')}:{match[2] or '00'}"


def _as_months(match: re.Match[str]) -> str:
    return f"{spelt.CHINESE_DIGITS.get(match[1] or '', 0) * 12 + 6}个月"
