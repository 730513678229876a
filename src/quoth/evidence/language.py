"""Which language a text is in, well enough to pick a stemmer or a Wikipedia. Works on a short question too."""

import re
from collections import Counter

_FUNCTION_WORDS = {
    "en": "the of and to in a an is are was were be been what which who whom whose when where why how did does do "
    "for with that this these those from by on at as it its has have had or not many much there their they he she "
    "his her i me my you can",
    "de": "der die das den dem des und ist sind war waren wurde wurden ein eine einer einen eines einem nicht von mit "
    "für auf im in an am zu zum zur wie was wer wo wann warum welche welcher welches welchem welchen hat hatte sich "
    "es aus bei nach als viele wird werden "
    "man kann er sie dies diese dieser dieses diesen diesem wenn dann gegen über um oder auch sein seine seiner ihre "
    "ihr haben hatten wohin woher wodurch womit wofür wogegen durch vor unter dass",
    "es": "el la los las de del y en un una es son fue era que qué quién cuál cuándo dónde cómo cuántos cuántas por "
    "para con se su al a",
    "fr": "le la les de des du et en un une est sont était que qui quel quelle quand où comment pourquoi combien pour "
    "dans avec sur au aux ce il a à",
    "it": "il lo la gli le di del della e è in un una sono che chi quale qual quando dove come perché quanti per con",
    "pt": "o a os as de do da dos das e é em no na um uma são foi que quem qual quando onde como quantos por para com",
    "nl": "de het een en van is zijn was werd niet wat wie waar wanneer waarom hoe welke hoeveel voor met op dat in",
    "sv": "och är att en ett av på för med som det den vad vem var när varför hur vilken inte i",
    "tr": "ve bir bu ne kim nerede nasıl neden hangi kaç için ile nedir mi olarak",
    "id": "yang dan di ini itu apa siapa kapan mana bagaimana berapa untuk dengan dari adalah",
    "pl": "i w z na się jest nie to że co kto gdzie kiedy jak dlaczego ile który jaka jaki",
    "ru": "и в на с по из к о у за от для не что кто где когда как почему сколько какой какая какие какое каком "
    "каких был была было были это ли "
    "каков какова каково каковы какую каким какого какому каких какими чего чем чему кого кому кем такое этот эта эти "
    "этого этих этой он она они его её их вы при после до через или а также который которая которые является",
    "ar": "في من على إلى عن ما ماذا متى أين كيف لماذا كم هو هي هل التي الذي أن كان كانت أي "
    "مع أو هذا هذه ذلك تلك بعد قبل تم يتم الذين عندما خلال بين قد لم لا إلى ماهو ماهي كيفية عدد",
}
FUNCTION_WORDS = {language: frozenset(words.split()) for language, words in _FUNCTION_WORDS.items()}

# The weight is about how many Latin letters one character is worth.
_SCRIPTS = {
    "ko": (re.compile("[가-힣]"), 6), "zh": (re.compile("[㐀-鿿ぁ-ヿ]"), 6),
    "ru": (re.compile("[Ѐ-ӿ]"), 2), "ar": (re.compile("[؀-ۿ]"), 2), "el": (re.compile("[Ͱ-Ͽ]"), 1),
    "hi": (re.compile("[ऀ-ॿ]"), 2), "he": (re.compile("[֐-׿]"), 2), "th": (re.compile("[ก-๛]"), 2),
}  # fmt: skip

_LATIN = re.compile(r"[\0-\u036f]+")
_OPENING_WORD = re.compile(r"[\n.!?¿¡](?:(?<=\n)|(?<!\n)\s*)\w(?![A-Z])")


def detect_language(text: str) -> str:
    """An ISO 639-1 code; English by default."""
    text = text[:3000]
    if not text.isascii():
        others = _LATIN.sub("", text)
        weights = {language: len(script.findall(others)) * weight for language, (script, weight) in _SCRIPTS.items()}
        best = max(weights, key=weights.__getitem__)
        if weights[best] and weights[best] > len(re.findall("[A-Za-z]", text)):
            return "ja" if best == "zh" and len(re.findall("[ぁ-ヿ]", text)) * 60 > weights[best] else best
    # A capital marks a name, such as MIT or Los Angeles, except on the word that opens a sentence.
    words = Counter(re.findall(r"\w+", _OPENING_WORD.sub(lambda word: word[0].lower(), f"\n{text}")))
    votes = {
        language: sum(words[word] for word in common if word in words) for language, common in FUNCTION_WORDS.items()
    }
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] > 1 or not text.isascii() or text.endswith("?") else "en"
