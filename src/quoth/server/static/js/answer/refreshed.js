import { disclosure } from "../lib/controls.js";
import { el } from "../lib/dom.js";
import { clock, date } from "../lib/format.js";
import { t } from "../lib/language.js";
import { passageFigure } from "./passage.js";

// More would push the answer out of sight.
const MOST_UNFOLDED = 2;

/** Says which claims still stood when their sources were last read again, and shows what had changed. */
export function lastRefresh({ run, claims, read_at: readAt }) {
  const shaken = claims.filter(({ state }) => state !== "holding");
  const tally = claims.length ? t.refresh.tally(claims.length - shaken.length, claims.length) : t.refresh.nothing;
  const summary = el("span", el("strong", t.refresh.title(date(readAt), clock(readAt))), " ", tally);
  if (!shaken.length) return el("p.refreshed", { tabindex: -1 }, summary);
  const items = shaken.map((claim) => {
    const tag = el("span.tag.stale", t.refresh.states[claim.state]);
    return el("li", el("p.claim", { dir: "auto" }, claim.text, " ", tag), comparisons(run, claim));
  });
  const element = disclosure("details.refreshed", summary, el("ul", items));
  element.open = shaken.length <= MOST_UNFOLDED;
  return element;
}

export function comparisons(run, { changes }) {
  const side = (title, content) => el("div", el("p.label", title), content);
  const figure = (passage, words, tag) => {
    const marked = words.map(({ text, differs }) => (differs ? el(tag, text) : text));
    return passageFigure(run, passage, el("blockquote", el("p", { dir: "auto" }, marked)));
  };
  return changes.map(({ old, new: current, then, now, reason }) => el(
    "div.comparison",
    side(t.refresh.then, figure(old, then, "del")),
    side(t.refresh.now, current ? figure(current, now, "ins") : el("p.hint", t.reasons[reason] ?? reason)),
  ));
}
