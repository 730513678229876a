"""The words in which numbers and dates are written."""


def _numbered(*rows: str, start: int = 1) -> dict[str, int]:
    return {
        word: number for row in rows for number, words in enumerate(row.split(), start) for word in words.split("/")
    }


MONTHS = _numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sept/sep october/oct "
    "november/nov december/dec",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "января/январе февраля/феврале марта/марте апреля/апреле мая/мае июня/июне июля/июле августа/августе "
    "сентября/сентябре октября/октябре ноября/ноябре декабря/декабре",
    "يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر",
)

CARDINALS = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen",
    start=0,
) | {
    word: tens * 10
    for word, tens in _numbered("twenty thirty forty fifty sixty seventy eighty ninety", start=2).items()
}

# Words that can bear out a number in digits. They are too loose to be checked themselves when a claim uses them.
LOOSE_NUMBERS = _numbered(
    "first/once/single second/twice/double/doubled/both third/triple/tripled fourth fifth sixth seventh eighth "
    "ninth tenth/decade eleventh twelfth/dozen thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth "
    "nineteenth twentieth",
    "eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    "uno dos tres cuatro cinco seis siete ocho nueve diez",
    "un deux trois quatre cinq six sept huit neuf dix",
    "один два/две три четыре пять шесть семь восемь девять десять",
) | {"half": 50, "quarter": 25, "century": 100}

SCALES = {
    word: 10**power
    for power, words in {
        2: "hundred",
        3: "thousand thousands k tsd teur tausend mil mille тыс тысяч тысячи ألف 千",
        4: "万 萬",
        5: "lakh",
        6: "million millions m mn mio millionen millón millones milhões milioni млн миллиона миллионов مليون 百万",
        7: "crore 千万",
        8: "亿 億",
        9: "billion billions bn b mrd milliarde milliarden milliard milliards млрд миллиарда миллиардов مليار 十亿",
        12: "trillion trillions tn t billionen трлн 万亿 兆",
    }.items()
    for word in words.split()
}

PERCENT = r"%|per ?cent\b|percentage\b|pct\b|prozent|pour ?cent|por ciento|процент|个百分点"

HEDGES = {
    "over": r"over|above|more than|at least|exceed\w*|upwards of|über|mehr als|plus de|más de|более|超过|逾|至少|>|≥",
    "under": r"under|below|less than|fewer than|up to|unter|weniger als|moins de|menos de|менее|不到|不足|<|≤",
    "about": r"about|around|roughly|approx\w*\.?|nearly|almost|some|circa|ca?\.|close to|estimated|etwa|rund|fast|"
    r"environ|unos|casi|около|почти|约|約|近|~|≈",
}

NEGATIONS = r"\b(?:not|no|never|nor|rather than|instead of|nicht|kein\w*|pas|не)\b|n't|不|没|非|未"

CHINESE_DIGITS = dict(zip("〇零一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
CHINESE_STEPS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
