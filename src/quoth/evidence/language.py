"""Which language a text is in, well enough to pick a stemmer or a Wikipedia. Works on a short question too.

The script narrows the choice; common words and letters settle it. Names and borrowed phrases are not evidence.
"""

import re
import unicodedata
from collections import Counter

# Searches leave these words out. A tie goes to the language that is listed first.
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
    "ca": "el la els les de del dels i en un una és són que què qui quin quina quan on com quants per amb al als a",
    "ro": "și şi în de la cu pe un o este sunt fost care ce cine când unde cum cât câți din pentru al a nu se sau",
    "da": "og er at en et af på for med som det den de til i ikke har var blev hvad hvem hvor hvornår hvorfor hvordan",
    "no": "og er at en et av på for med som det den de til i ikke har var ble hva hvem hvor når hvorfor hvordan å",
    "fi": "ja on ei oli ovat että se tai kuin mikä mitä kuka missä milloin miksi miten kuinka",
    "hu": "a az és egy hogy nem van volt is vagy mi ki hol mikor miért hogyan melyik hány mennyi",
    "cs": "a v ve na se je jsou byl byla z s o do k pro že to co kdo kde kdy jak proč kolik který která jaký jaká jaké",
    "sk": "a v vo na sa je sú bol bola z s o do k pre že to čo kto kde kedy ako prečo koľko ktorý ktorá aký aká aké",
    "hr": "i u na se je su za od s da to što tko gdje kada kako zašto koliko koji koja koje ili",
    "vi": "và là của có các những được trong cho với một này không gì ai nào đâu bao nhiêu khi ở",
    "uk": "і й та в у на з із до за від для по не що хто де коли як чому скільки який яка яке які це є був була було "
    "чи",
    "bg": "и в на с по от за до не е са се да че какво кой коя кое кои къде кога как защо колко какъв каква ли това",
    "sr": "и у на с са по из од за до не је су се да што шта ко где када како зашто колико који која које ли",
    "fa": "و در به از که را با این آن برای است بود شد چه چیست کیست کجا کجاست چرا چگونه چند کدام آیا یک",
    "ur": "اور کا کی کے کو میں سے پر نے ہے ہیں تھا تھی یہ وہ کیا کون کب کہاں کیوں کیسے کتنا کتنی",
}
FUNCTION_WORDS = {language: frozenset(words.split()) for language, words in _FUNCTION_WORDS.items()}

# More words that tell a language, but that searches keep.
_OTHER_WORDS = {
    "en": "about after before between than into during near best most first last new old year years age author "
    "director singer founder list history meaning plot cast height size price cost city country people born name "
    "recipe review song book film movie time today causes origin origins definition summary lyrics explain",
    "de": "wieso weshalb wessen wem wen wieviel worum worauf woraus worin gibt gab heißt liegt können muss soll nur "
    "noch zwischen seit ohne vom beim kein keine hauptstadt einwohner einwohnerzahl geschichte erkläre "
    "bedeutet bedeutete macht machen passiert passierte geschah einige",
    "es": "quiénes cuáles cuánto cuánta quien cual cuando donde como cuantos cuantas cuanto está están fueron eran "
    "hay tiene puede no lo le sus más pero sobre entre desde este esta o ha han qué población historia",
    "fr": "quels quelles quoi qu' l' d' c' n' s' été ont pas par ne se ou son sa ses cette ces être peut fait plus "
    "sous vous nous leur entre depuis y histoire capitale",
    "it": "quali quanto quanta quante cosa cos' dell' all' nell' l' dei degli delle dello nel nella al alla da dal "
    "dalla sul sulla ha hanno era fu stato si non più anche questo questa i a ed può storia capitale popolazione",
    "pt": "quais quanto quantas ao aos à pelo pela não mais se seu sua ou foram tem está ser pode nos nas sobre "
    "entre população história",
    "nl": "welk wanneer werden heeft hebben wordt worden waren kan aan bij naar uit ook om te er deze dit die als "
    "door over of ligt hoofdstad inwoners geschiedenis",
    "sv": "vilket vilka många till från har kan om de du sig ska eller blev finns ligger också inte",
    "tr": "kimdir nerededir neresi neresidir zaman kadar niçin mı mu mü da de en çok daha veya olan gibi sonra",
    "id": "apakah siapakah mengapa kenapa dimana ke pada tidak akan atau dalam oleh juga dapat bisa ada sebagai",
    "pl": "jakie która które czy czym był była są do od po za dla przez oraz lub ale o a ma może",
    "ca": "quins quines quantes quant va van ser ha han hi no es més aquest aquesta pel també però seva pot l' d' s'",
    "ro": "câte câţi să că mai prin despre după acest această poate fi au ale unui unei dar dacă",
    "da": "hvilken hvilket hvilke mange kan om der du fra eller skal vil sig ud efter nogle noget meget være ligger "
    "op hver bruge bruges mellem bliver",
    "no": "hvilken hvilket hvilke mange kan om du fra eller skal vil seg ut etter noen noe mye være blir ligger "
    "opp hver bruke brukes mellom",
    "fi": "mistä mihin minkä ketkä montako paljonko onko joka jos mutta myös kanssa ole voi tämä ovat",
    "hu": "mit kik milyen mely meg el csak már még ez azt nincs között után lehet kell ha",
    "cs": "které kteří bylo být nebo jako také při od po za ale není může jsem pokud",
    "sk": "ktoré ktorí bolo byť alebo tiež pri od po za ale nie môže ak",
    "hr": "bio bila biti nije će sa iz kao ali samo može ako te kojem",
    "vi": "để từ đến về người năm sao tại như thế đã sẽ bạn thể",
    "ru": "бы же уже если только чтобы есть нет может можно будет всех все так то со об",
    "uk": "або але щоб якщо також вже може можна буде має під після через при якому якого його її",
    "bg": "какви беше бил била ще като или към със във може има няма този тази които който която при след само ако",
    "sr": "био била није ће као али или само може има ако због након",
    "fa": "می های ها هستند چقدر کسی زمانی شده خود تا یا هم بر",
    "ur": "کتنے کس ایک بھی نہیں گیا لیے تھے",
    "hi": "है हैं का की के में से और को ने था थी क्या कौन कब कहाँ",
    "mr": "आहे आहेत आणि काय कोण कोणती कुठे कधी किती होते मध्ये",
    "ne": "छ छन् र हो कुन कहिले कति थियो पनि भएको",
}

# These occur in English too, as words or in names, so one of them alone proves nothing. Nor does a very short word.
_AMBIGUOUS_WORDS = (
    "das dem den der des die ein man mit hat war was von vom zum zur aus als dann del las los con son era para por hay "
    "les est dans pour sur aux comment par pas plus ses ces ont fait sous que qui una uno chi che come dove per non "
    "della delle dello dei degli dal alla nel cosa ser nos nas dos com sua seu tem het een van wat hoe met dat door "
    "over kan dit aan som var hur med till har ska sig att det vad kim bir ile zaman yang dan ini apa mana ada dari "
    "ale jak pro pre pri els dels quin quant pot han pel care cine cum din este mai dar sau nem volt meg hol mit "
    "bio bol ako ali cho bao sao trong tai voi ole jos fra vil mange ble sin entre sobre historia histoire storia "
    "capitale quando quanta ligger sein nous vous mely kell são"
)

# The letters beyond a to z. For other scripts, those that not every language of the script has.
_LETTERS = {
    "de": "äöüß", "es": "áéíóúñ", "fr": "àâçéèêëîïôùûœ", "it": "àèéìòù", "pt": "áàâãçéêíóôõú", "nl": "ëï",
    "sv": "åäö", "tr": "çğıöşü", "pl": "ąćęłńóśźż", "ca": "àçèéíïòóú", "ro": "ăâîșțşţ", "da": "æøå", "no": "æøå",
    "fi": "äö", "hu": "áéíóöőúüű", "cs": "áčďéěíňóřšťúůýž", "sk": "áäčďéíĺľňóôŕšťúýž", "hr": "čćđšž",
    "vi": "àáâãèéêìíòóôõùúýăđĩũơưạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹ",
    "ru": "ыэёъьйщяюи", "uk": "іїєґьйщяюи", "bg": "ъйщяюи", "sr": "јљњђћџи", "mk": "јљњѓќѕџи", "be": "іўыэёьйяю",
    "kk": "әғқңөұүһіыэйяи", "ar": "ةيكىأإ", "fa": "پچژگکی", "ur": "پچژگکیٹڈڑںھہے", "mr": "ळ",
}  # fmt: skip

# The languages written in each script, the likeliest first, and about how many Latin letters a character is worth.
_SCRIPTS = (
    ("가-힣", "ko", 6), ("㐀-鿿ぁ-ヿ", "zh", 6), ("Ѐ-ӿ", "ru uk bg sr mk be kk", 2), ("؀-ۿ", "ar fa ur", 2),
    ("Ͱ-Ͽ", "el", 1), ("ऀ-ॿ", "hi mr ne", 2), ("֐-׿", "he", 2), ("ก-๛", "th", 2), ("\u0530-\u058f", "hy", 1),
    ("\u0980-\u09ff", "bn", 2), ("\u0a00-\u0a7f", "pa", 2), ("\u0a80-\u0aff", "gu", 2), ("\u0b80-\u0bff", "ta", 2),
    ("\u0c00-\u0c7f", "te", 2), ("\u0c80-\u0cff", "kn", 2), ("\u0d00-\u0d7f", "ml", 2), ("\u10a0-\u10ff", "ka", 1),
)  # fmt: skip
_OTHER_SCRIPT_LANGUAGES = {language for _, languages, _ in _SCRIPTS for language in languages.split()}
_LATIN_LANGUAGES = [language for language in FUNCTION_WORDS if language not in _OTHER_SCRIPT_LANGUAGES]

_BORROWED_PHRASE = re.compile(
    r" (?:de (?:facto|jure|novo|minimis)|per (?:capita|se|diem|annum|cent)|et (?:al|cetera)|[aà] la(?= carte| mode)"
    r"|a (?:priori|posteriori)|in (?:vitro|vivo|situ)|en (?:route|masse|passant|suite)|sine qua non|quid pro quo"
    r"|pro (?:bono|rata|forma)|(?:magna |summa )?cum laude|d[eé]j[aà] vu|caf[eé] au lait|el ni[nñ]o|la ni[nñ]a"
    r"|coup d' [eé]tat|raison d' [eê]tre|je ne sais quoi|c' est la vie|fin de si[eè]cle|cul de sac|van de[nr])(?= )"
)
_ENGLISH_SPELLING = re.compile(r"(?:[a-z]{3}ing|[a-z]{3}ed|[a-z]{2}(?:[lt]|or)y|ness|ship|ths?)$|ght|^wh|^sh|[oa]w$")
_ELIDED = re.compile(r"['’](?<=\w.)(?=\w\w\w|[èaey]\b)")
_PUNCTUATION = '"“”„«»‘()[]*,;:.!?¿¡؟،।۔…'
_SENTENCE_ENDS = ".!?"
_MAX_QUERY_WORDS = 40
_NOT_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalpha())
_NAME_PARTICLES = frozenset({
    "de", "del", "della", "delle", "dei", "degli", "di", "da", "das", "do", "dos", "du", "des", "d'", "l'", "la", "las",
    "le", "les", "los", "el", "al", "y", "e", "et", "en", "au", "aux", "sur", "van", "von", "der", "den", "zu", "am",
})  # fmt: skip


def _languages_of_words() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for language in _FUNCTION_WORDS | _OTHER_WORDS:
        for word in {*FUNCTION_WORDS.get(language, ()), *_OTHER_WORDS.get(language, "").split()}:
            found.setdefault(word, []).append(language)
    return found


_LANGUAGES_OF = _languages_of_words()
_WEAK_WORDS = frozenset(_AMBIGUOUS_WORDS.split()).union(
    word for word, languages in _LANGUAGES_OF.items() if len(word) < 3 or word[-1] == "'" or "en" in languages
) - {"wo", "où", "gì", "čo"}


def detect_language(text: str) -> str:
    """An ISO 639-1 code; English when in doubt."""
    text = text[:3000]
    if text.isascii():
        return _latin_language(text)
    text = unicodedata.normalize("NFC", text)
    languages = _script_languages(text)
    if not languages:
        return _latin_language(text)
    return languages[0] if len(languages) == 1 else _script_language(text, languages)


def _script_languages(text: str) -> list[str]:
    """The languages of the script that most of the text is in; none if that is Latin."""
    others = re.sub(r"[\0-\u036f\u1e00-\u206f]+", "", text)
    if not others:
        return []
    latin = len(text.encode("ascii", "ignore").translate(None, _NOT_LETTERS))
    best, most = "", latin
    for characters, languages, weight in _SCRIPTS:
        found = _count(characters, others)
        if found * weight > most:
            best, most = languages, found * weight
        if found * 6 > len(others) * 5:
            break
    return ["ja"] if best == "zh" and _count("ぁ-ヿ", others) * 60 > most else best.split()


def _count(characters: str, text: str) -> int:
    return sum(map(len, re.findall(f"[{characters}]+", text)))


def _script_language(text: str, languages: list[str]) -> str:
    """Which of the languages that share a script other than Latin."""
    text = text[:1000].lower()
    words = Counter(word.strip(_PUNCTUATION) for word in text.split())
    scores = dict.fromkeys(languages, 0)
    for word in words.keys() & _LANGUAGES_OF.keys():
        for language in scores.keys() & _LANGUAGES_OF[word]:
            scores[language] += words[word]
    for letter in set("".join(_LETTERS.get(language, "") for language in languages)):
        count = text.count(letter)
        for language in languages:
            scores[language] += count * (letter in _LETTERS.get(language, ""))
    if "bg" in scores:
        # Russian has this letter only before a vowel.
        scores["bg"] += len(re.findall("ъ[^еёюя]", text))
    return max(scores, key=scores.__getitem__)


def _latin_language(text: str) -> str:
    words = _words_outside_names(text)
    scores = dict.fromkeys(_LATIN_LANGUAGES, 0.0)
    for word, count in words.items():
        if word in _LANGUAGES_OF:
            weight = 1 if word in _WEAK_WORDS else 3
            for language in _LANGUAGES_OF[word]:
                if language in scores:
                    scores[language] += count * weight
        elif len(words) < _MAX_QUERY_WORDS and word.isascii() and _ENGLISH_SPELLING.search(word):
            scores["en"] += 0.5
    if not text.isascii():
        scores["es"] += 3 * ("¿" in text or "¡" in text)
        _score_letters(scores, words, text)
    best = max(scores, key=scores.__getitem__)
    # Without capitals, names cannot be told from words, so it takes more to be sure.
    return best if scores[best] >= (3 if text.islower() else 2) else "en"


def _score_letters(scores: dict[str, float], words: Counter[str], text: str) -> None:
    accented = [{letter for letter in word if letter > "\x7f"} for word in words if not word.isascii()][:20]
    in_text = set(re.findall(r"[ß-ɏḀ-ỿ]", text.lower()))
    for language in scores.keys() & _LETTERS.keys():
        alphabet = set(_LETTERS[language])
        scores[language] += sum(map(alphabet.issuperset, accented))
        # Letters in names are worth only enough to break a tie between other languages.
        if in_text and scores[language] > scores["en"]:
            scores[language] += 0.4 * len(in_text & alphabet) / len(in_text)


def _words_outside_names(text: str) -> Counter[str]:
    """The words, in lower case, that are not part of a name, an address or a borrowed phrase."""
    if text.isupper() and len(text.split()) > 3:
        text = text.lower()
    pieces = _ELIDED.sub("' ", text[:1500]).replace("\n", " . ").split()
    words = [piece.strip(_PUNCTUATION) for piece in pieces]
    kept = []
    for position, word in enumerate(words):
        if word.islower():
            if word not in _WEAK_WORDS or not _is_inside_name(words, position):
                kept.append(word)
        elif word.istitle() and (not position or pieces[position - 1][-1] in _SENTENCE_ENDS):
            # A capital says nothing at the start of a sentence, unless the next word has one too: "Die Hard".
            lower, following = word.lower(), "".join(words[position + 1 : position + 2])
            if lower in _LANGUAGES_OF and not (lower in _WEAK_WORDS and following.istitle()):
                kept.append(lower)
    return Counter(_BORROWED_PHRASE.sub("", f" {' '.join(kept)} ").split())


def _is_inside_name(words: list[str], position: int) -> bool:
    """Whether a word is one of those that join "Oscar de la Renta" or "Ursula von der Leyen"."""
    if words[position] not in _NAME_PARTICLES:
        return False
    before = [word for word in words[max(0, position - 2) : position] if word not in _NAME_PARTICLES]
    after = [word for word in words[position + 1 : position + 3] if word not in _NAME_PARTICLES]
    return bool(before and after) and before[-1][:1].isupper() and after[0][:1].isupper()
