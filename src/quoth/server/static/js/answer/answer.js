import { callout, externalLink } from "../lib/controls.js";
import { el } from "../lib/dom.js";
import { isWeb } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { prose } from "./prose.js";
import { lastRefresh } from "./refreshed.js";
import { hasFailed, reasonOf, verdictLine } from "./verdicts.js";

/** A run's checked answer, followed by all that a reader needs to weigh it. */
export function answer({ result, presentation, refreshed, files, unchecked_files: unchecked }, citations) {
  const { run, claims, charts, gaps } = result;
  const { blocks, sources, revisions, claim_citations: ofClaim, chart_citations: ofChart } = presentation;
  const { conflicts = [], doubts = [] } = Object.groupBy(claims.filter(hasFailed), ({ verdict }) => {
    return verdict === "contradicted" ? "conflicts" : "doubts";
  });
  const shown = (nodes) => prose(nodes, citations);
  const failed = (claim) => failure(claim, shown(ofClaim[claim.id]));
  const conflict = (claim) => el("li", failed(claim), ofClaim[claim.id].map((node) => citations.opened(node)));
  return [
    refreshed && lastRefresh(refreshed),
    blocks.length > 0 && el(
      "section.answer",
      el("h2.unseen", t.answer.title),
      claims.length > 0 && verdictLine(result),
      el("div.prose", shown(blocks)),
      charts.map((each, place) => chart(run, each, place + 1, shown(ofChart[place]))),
      result.model?.startsWith("local:") && !result.claims.some((claim) => claim.verdict === "supported") &&
        callout("info", t.answer.embedded, " ", t.ask.embedded),
    ),
    part("conflicts", conflicts.map(conflict)),
    part("doubts", doubts.map((claim) => el("li", failed(claim)))),
    part("revisions", revisions.map((each) => revision(shown(each.old), shown(each.new), each.reason))),
    part("closest", claims.length ? [] : sources.map(({ excerpts }) => el("li", citations.figures(excerpts)))),
    part("gaps", gaps.map(gap)),
    part("files", files.map((name) => file(run, name, unchecked.includes(name)))),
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

function revision(before, after, reason) {
  const change = el("p.claim", { dir: "auto" }, el("del", before), " → ", el("ins", after));
  return el("li", change, el("p.reason", { dir: "auto" }, t.reasons[reason] ?? reason));
}

function chart(run, { title, left_out: leftOut }, number, cites) {
  const image = el("img", { src: `/api/runs/${run}/charts/${number}`, alt: t.answer.chart(title) });
  const caveat = leftOut > 0 && el("p", t.answer.leftOut(leftOut));
  return el("figure.chart", image, el("figcaption.hint", el("p", { dir: "auto" }, title, " ", cites), caveat));
}

function gap({ target, reason }) {
  const what = isWeb(target) && !/\s/.test(target) ? externalLink(target, target) : target;
  return el("li", el("p.target", { dir: "auto" }, what), el("p.reason", t.reasons[reason] ?? reason));
}

function file(run, name, isUnchecked) {
  const href = `/api/runs/${run}/files/${name.split("/").map(encodeURIComponent).join("/")}`;
  const link = el("a.button.plain", { href, download: true }, icon("download"), name);
  return el("li", link, isUnchecked && el("span.caveat", t.answer.uncheckedFile));
}
