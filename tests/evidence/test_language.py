import unicodedata

import pytest

from quoth.evidence.language import detect_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Wer baute Rom?", "de"),
        ("Rom.\nWer baute? Wann", "de"),
        ("Visit Los Angeles, Las Vegas", "en"),
        ("谁建了Rome", "zh"),
    ],
)
def test_a_capital_marks_a_name_unless_it_opens_a_sentence(text, language):
    assert detect_language(text) == language


@pytest.mark.parametrize(
    "text",
    [
        "Van Gogh birthplace?",
        "Per capita GDP Norway?",
        "Les Misérables author?",
        "Die Hard director",
        "São Paulo population",
        "de facto capital of Bolivia",
        "El Niño years",
        "el niño years",
        "são paulo population",
        "van gogh in arles",
        "",
        "?! \ud83d ’",
    ],
)
def test_english_when_in_doubt(text):
    assert detect_language(text) == "en"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Was ist Licht?"),
        ("fr", "Qui a écrit Les Misérables ?"),
        ("es", "¿Quién fundó Lima?"),
        ("ca", "Quants habitants té Girona?"),
        ("cs", "Kde se narodil Dvořák?"),
        ("da", "Hvornår blev Aarhus grundlagt?"),
        ("no", "Hva heter kongen av Norge?"),
        ("fi", "Missä Sibelius syntyi?"),
        ("hu", "Mikor született Bartók?"),
        ("ro", "Unde s-a născut Enescu?"),
        ("vi", "Hà Nội có bao nhiêu người?"),
        ("ru", "Столица Украины"),
        ("uk", "Яка столиця України?"),
        ("bg", "Коя е столицата на България?"),
        ("sr", "Који је главни град Србије?"),
        ("ar", "ما هي عاصمة إيران؟"),
        ("fa", "پایتخت ایران کجاست؟"),
        ("ur", "پاکستان کا دارالحکومت کیا ہے؟"),
        ("ja", "日本の首都はどこですか"),
    ],
)
def test_a_short_question_is_recognised(language, text):
    assert detect_language(text) == language
    assert detect_language(unicodedata.normalize("NFD", text)) == language
