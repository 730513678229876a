import { el } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";

const FAILING = ["unsupported", "contradicted", "uncited", "unreachable"];

export const hasFailed = ({ verdict }) => FAILING.includes(verdict);

export const reasonOf = ({ reason, verdict }) => t.reasons[reason] ?? (reason || t.verdicts[verdict].meaning);

/** One line on how many claims are supported. An inference, advice or a claim that no judge read is not among them. */
export function verdictLine({ claims, confidence, status }) {
  const count = (verdict) => claims.filter((claim) => claim.verdict === verdict).length;
  const isUnjudged = count("unchecked") > 0 && !count("supported");
  const [lead, headline] = isUnjudged ? ["unchecked", t.answer.unjudged] : ["supported", t.answer.supported];
  const isSound = status === "answered" && count("supported") > 0 && !count("unchecked");
  const [tone, symbol] = toneOf(claims.some(hasFailed), isSound);
  // As in the reason for a partial answer, advice is not counted among the claims, unless there is nothing else.
  const all = claims.length - count("advice") || claims.length;
  const others = Object.keys(t.verdicts).filter((verdict) => count(verdict) && ![lead, "advice"].includes(verdict));
  const facts = [
    others.map((verdict) => t.answer.tally(count(verdict), verdict)).join(t.comma),
    count("advice") && t.answer.advice(count("advice")),
    t.answer.confidence[confidence],
  ];
  const detail = el("span.facts", facts.filter(Boolean).map((fact) => el("span", fact)));
  return el(`p.verdict-line.${tone}`, el("strong", icon(symbol), headline(count(lead), all)), detail);
}

function toneOf(someFail, isSound) {
  if (someFail) return ["caution", "warning"];
  return isSound ? ["sound", "check"] : ["info", "info"];
}
