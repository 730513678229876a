// How a run is named and its status shown, wherever it appears.

import { callout, spinner } from "../lib/controls.js";
import { el } from "../lib/dom.js";
import { isFile, isWeb } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";

const SYMBOLS = {
  answered: "check",
  done: "check",
  partial: "info",
  no_evidence: "search",
  stopped: "stop",
  failed: "warning",
  queued: "history",
  waiting: "history",
  awaiting: "thought",
};

export const isLive = ({ status }) => status === "queued" || status === "running";

/** The question of a `verify` run is where the report is, and a file is better known by its name. */
export function titleOf({ question, mode }) {
  if (mode !== "verify" || isWeb(question)) return question;
  const name = question.split(/[\\/]/).pop();
  return isFile(question) ? decodeURIComponent(name) : name;
}

export function badge(status) {
  const symbol = status in SYMBOLS ? icon(SYMBOLS[status]) : spinner();
  return el("span.badge", { "data-status": status }, symbol, t.statuses[status]);
}

/** What stands above an answer that is not whole. */
export function statusNote({ status, mode, reason, error }) {
  if (error) return callout("failure", el("strong", t.run.failed), el("p", error));
  if (status !== "partial") return t.run.endings[status] && callout("info", t.run.endings[status]);
  // In a report that was verified, the fault is the report's.
  const lead = mode === "verify" ? t.run.partialReport : t.run.endings.partial;
  return callout("caution", el("strong", lead), reason && el("p", { dir: "auto" }, reason));
}

export function runRow(run, when, action) {
  const facts = el("span.facts", badge(run.status), el("span", t.modes[run.mode].name), el("span", when));
  const question = el("span.question", { dir: "auto" }, titleOf(run));
  return el("li", el("a", { href: `/runs/${run.run}` }, question, facts), action);
}
