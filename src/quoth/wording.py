"""The fixed words around an answer, in its language."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Wording:
    conflicts: str
    failed: str
    gaps: str
    files: str
    unchecked_file: str
    revisions: str
    references: str
    legend: str
    closest: str
    supported: str
    tallies: Mapping[str, str]
    cut_off: str
    parts_failed: str
    not_judged: str
    no_judge: str
    claims_failed: str
    left_open: str
    only_quotes: str
    kept_earlier: str
    nothing_supported: str
    embedded: str
    chart: str
    left_out: str
    page: str
    read: str
    attached: str
    based_on: str
    open_source: str
    missing_characters: str
    colon: str
    confidence: Mapping[str, str]
    statuses: Mapping[str, str]
    kinds: Mapping[str, str]
    verdicts: Mapping[str, str]


ENGLISH = Wording(
    conflicts="Conflicts with the sources",
    failed="Not supported",
    gaps="What could not be found or read",
    files="Files that the run wrote",
    unchecked_file="written by the model; not checked",
    revisions="Corrected after the check",
    references="References",
    legend="Highlighted words are what a claim rests on. Others are shown for comparison.",
    closest="Closest passages",
    supported="Claims supported: {} of {}",
    tallies={"inference": "{} inferred", "advice": "{} advice", "unchecked": "{} not judged"},
    cut_off="The research was cut off by {}.",
    parts_failed="Parts of the research failed ({}); the gaps say which.",
    not_judged="{} of {} claims were not judged: {}.",
    no_judge="no model that can judge is set up",
    claims_failed="{} of {} claims failed their check.",
    kept_earlier="Going on gave a poorer answer, so this is the earlier one.",
    only_quotes="No short answer was certain, so the closest sentences are quoted. They may not answer the question.",
    left_open="The sources leave the question open.",
    nothing_supported="No source bears out any of it.",
    embedded="Small models on this machine gave this: trust the quoted words, not the model.",
    chart="Chart {}: ",
    left_out="Values that failed their check and are not drawn: {}.",
    page="page {}",
    read="read {}",
    attached="attached file {}",
    based_on="from",
    open_source="Open the source at this passage",
    missing_characters="Characters that no installed font has are written as their code points: {}.",
    colon=": ",
    confidence={"high": "high confidence", "medium": "medium confidence", "low": "low confidence"},
    statuses={
        "partial": "This answer is partial.",
        "no_evidence": "No evidence was found that answers the question.",
        "stopped": "The run was stopped before it finished.",
        "failed": "The run failed.",
    },
    kinds={"snippet": "search snippet; the page was not read", "tool": "a tool's output"},
    verdicts={},
)

CHINESE = Wording(
    conflicts="与来源相矛盾的论断",
    failed="未获证实的论断",
    gaps="未能找到或读取的内容",
    files="本次运行生成的文件",
    unchecked_file="由模型撰写，未经核对",
    revisions="核对后的更正",
    references="参考资料",
    legend="高亮处为论断的依据，其余文字供对照。",
    closest="最相关的段落",
    supported="{1} 条论断中有 {0} 条获来源支持",
    tallies={"inference": "{} 条推论", "advice": "{} 条建议", "unchecked": "{} 条未经评判"},
    cut_off="研究因达到限额而中止（{}）。",
    parts_failed="有 {} 项研究未能完成，详见未能找到或读取的内容。",
    not_judged="{1} 条论断中有 {0} 条未经评判：{2}。",
    no_judge="未配置可作评判的模型",
    claims_failed="{1} 条论断中有 {0} 条未通过核对。",
    kept_earlier="继续运行未得到更好的回答，此处保留先前的回答。",
    only_quotes="未能确定简短答案，以下引用最接近的原文，其内容未必能回答此问题。",
    left_open="现有来源不足以回答此问题。",
    nothing_supported="没有任何论断得到来源支持。",
    embedded="本文由内置小模型生成：请以所引原文为准。",
    chart="图表 {}：",
    left_out="另有 {} 个数值未通过核对，未予绘制。",
    page="第 {} 页",
    read="读取于 {}",
    attached="附件 {}",
    based_on="依据",
    open_source="在来源中查看此段",
    missing_characters="已安装的字体缺少以下字符，文中以码位表示：{}。",
    colon="：",
    confidence={"high": "置信度高", "medium": "置信度中", "low": "置信度低"},
    statuses={
        "partial": "此回答不完整。",
        "no_evidence": "未找到能回答此问题的证据。",
        "stopped": "本次运行在完成前被停止。",
        "failed": "本次运行失败。",
    },
    kinds={"snippet": "搜索摘要，未读取原页面", "tool": "工具输出"},
    verdicts={
        "unsupported": "缺乏依据",
        "contradicted": "与来源矛盾",
        "uncited": "未注来源",
        "unreachable": "来源无法读取",
    },
)


LANGUAGES = {"en": ENGLISH, "zh": CHINESE}


def wording_for(language: str) -> Wording:
    return LANGUAGES.get(language, ENGLISH)
