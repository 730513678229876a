import { callout, externalLink } from "../lib/controls.js";
import { el } from "../lib/dom.js";
import { isWeb } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { passageFigure } from "./passage.js";
import { prose } from "./prose.js";
import { holds, reasonOf, verdictLine } from "./verdicts.js";

/** A run's checked answer, followed by all that a reader needs to weigh it. */
export function answer({ result, answer: nodes, files }, citations) {
  const { run, claims, passages, charts, gaps } = result;
  const failed = claims.filter((claim) => !holds(claim));
  const { conflicts = [], doubts = [] } = Object.groupBy(failed, ({ verdict }) => {
    return verdict === "contradicted" ? "conflicts" : "doubts";
  });
  const figures = (ids) => passages.filter(({ id }) => ids.includes(id)).map((each) => passageFigure(run, each));
  const cites = (ids) => ids.map((id) => citations.cite(id));
  return [
    nodes.length > 0 && el(
      "section.answer",
      el("h2.unseen", t.answer.title),
      claims.length > 0 && verdictLine(result),
      el("div.prose", prose(nodes, citations)),
      charts.map((each, place) => chart(run, each, place + 1)),
      result.model?.startsWith("local:") && !result.claims.some((claim) => claim.verdict === "supported") &&
        callout("info", t.answer.embedded, " ", t.ask.embedded),
    ),
    part("conflicts", conflicts.map((claim) => el("li", failure(claim), figures(claim.passages)))),
    part("doubts", doubts.map((claim) => el("li", failure(claim, cites(claim.passages))))),
    part("closest", claims.length ? [] : passages.map((each) => el("li", passageFigure(run, each)))),
    part("gaps", gaps.map(gap)),
    part("files", files.map((name) => file(run, name))),
  ];
}

function part(name, items) {
  const [title, hint] = t.answer.parts[name];
  return items.length > 0 && el(`section.part.${name}`, el("h2", title), el("p.hint", hint), el("ul", items));
}

function failure(claim, cites) {
  const tag = el("span.tag.failed", icon("warning"), t.verdicts[claim.verdict].name);
  return [el("p.claim", { dir: "auto" }, claim.text, " ", cites), el("p.reason", tag, reasonOf(claim))];
}

function chart(run, { title, left_out: leftOut }, number) {
  const image = el("img", { src: `/api/runs/${run}/charts/${number}`, alt: t.answer.chart(title) });
  const caption = leftOut > 0 && el("figcaption.hint", t.answer.leftOut(leftOut));
  return el("figure.chart", image, caption);
}

function gap({ target, reason }) {
  const what = isWeb(target) && !/\s/.test(target) ? externalLink(target, target) : target;
  return el("li", el("p.target", { dir: "auto" }, what), el("p.reason", t.reasons[reason] ?? reason));
}

function file(run, name) {
  const href = `/api/runs/${run}/files/${name.split("/").map(encodeURIComponent).join("/")}`;
  return el("li", el("a.button.plain", { href, download: true }, icon("download"), name));
}
