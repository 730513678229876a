"""The words by which the lines of a first page are told apart, in the languages that quoth knows."""

import re


def _any_case(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


KIND = _any_case(
    r"\b(?:form \S*\d\S*|(?:annual|quarterly|interim|monthly|weekly|status|progress|financial) (?:report|statements)"
    r"|accounts|minutes|agenda|agreement|contract|invoice|memo(?:randum)?|prospectus"
    r"|(?:geschäfts|jahres|quartals|zwischen)bericht|\w*protokoll|\w*vertrag|jahresabschluss|rechnung"
    r"|rapport (?:annuel|financier|d.activité)|procès-verbal|compte rendu|contrat|facture|(?:informe|relatório) anual"
    r"|acta de|contrato|factura|relazione annuale|verbale|contratto|bilancio|jaarverslag|notulen"
    r"|годовой отч[её]т|протокол|договор)\b|(?:[年季]度报告|報告書|纪要|議事録|合同|契約書)$"
)
"""Kinds of document of which one owner has many, so that the kind alone names none."""

ORGANISATION = re.compile(
    r"\S,? (?:(?i:inc|incorporated|corp|corporation|company|co|ltd|limited|llc|llp|plc|gmbh|council|association"
    r"|foundation|society|university)|AG|KG|SE|AB|ASA|Oyj?|S\.?A|SAS|SARL|S\.p\.A|S\.r\.l|[NB]\.?V|e\. ?V) ?\.?"
    r"(?i: and subsidiaries)?$|^(?:ООО|ПАО|АО) |公司$|株式会社|^\w+ & \w+$"
)

NO_TITLE = _any_case(
    r"for immediate release|(?:press|news|media) release|(?:strictly |private (?:and|&) )?confidential|draft|copy"
    r"|execution (?:copy|version)|preprint|(?:original |research |review )(?:article|paper)|open access|arxiv:.*"
    r"|abstract|(?:executive )?summary|introduction|preface|foreword|background|overview|dear .*"
    r"|pressemitteilung|entwurf|vertraulich|einleitung|zusammenfassung|vorwort|communiqué de presse|confidentiel|résumé"
    r"|(?:comunicado|nota) de prensa|borrador|confidencial|resumen|introducción|comunicato stampa|пресс-релиз|введение"
    r"|摘\s*要|(?:1|I\.|\d\d?\.[\d.]*) .*"
)
"""Stamps, and the headings with which any text may begin."""

ADDRESS = re.compile(
    r".*, [A-Z][A-Za-z.]+,? \d{5}(?:-\d{4})?|(?:.*[,·|] )?(?:[A-Z]-)?\d{5} [^\W\d][^\d]+"
    r"|.*\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|\d+,? .*\b(?i:street|road|avenue|rue)\b.*"
)

SUBJECT = _any_case(r"(?:subject|re|betreff|objet|asunto|assunto|oggetto|onderwerp|тема|主题|件名) ?[:：] ?(.{4,})")

PERIOD_END = (
    r"(?:(?:fiscal|financial|quarterly|half|three|six|nine|twelve)[ -])?(?:year|period|quarter|months) end(?:ed|ing)"
    r"(?: on)?|(?:geschäftsjahr|abschluss) zum|exercice clos le|ejercicio (?:terminado|cerrado) el"
    r"|exercício findo em|esercizio chiuso al"
)

DATE_LABEL = (
    r"(?:(?:publication|issue|release|report|meeting|invoice) )?date(?: of (?:report|issue|publication|meeting))?"
    r"|dated(?: as of)?|(?:first )?published(?: online| on)?|issued(?: on)?|(?:last )?(?:updated|revised)|held on"
    r"|this [\w ]{3,40}(?:\(.{1,30}\) )?is (?:made|dated|entered into|made and entered into)(?: on| as of)?"
    r"|datum|stand|vom|fecha|data|publié le|дата|от|日期|日付"
)
