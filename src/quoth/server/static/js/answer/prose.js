// Turns the server's parsed Markdown into elements. It has no node for a link, an image or HTML.

import { el } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { hasFailed } from "./verdicts.js";

const TAGS = {
  item: "li", quote: "blockquote", row: "tr", strong: "strong", em: "em", strike: "s", highlight: "mark", break: "br",
};
const CLOSING_PUNCTUATION = /^[.,;:!?)。，；：！？）、]*/;

/** Words from a source hold no citations, and need no `citations`. */
export function prose(nodes, citations) {
  const parts = nodes.map((node) => element(node, prose(node.children ?? [], citations), citations));
  nodes.forEach((node, place) => node.kind === "cite" && keepInLine(parts, place));
  return parts;
}

/** A browser breaks lines on either side of a button, which would leave a citation or its full stop alone on one. */
function keepInLine(parts, place) {
  const [before, after] = [parts[place - 1], parts[place + 1]].map((part) => (typeof part === "string" ? part : ""));
  const [word] = before.slice(-20).match(/(\w+|\S)? ?$/u);
  const [punctuation] = after.match(CLOSING_PUNCTUATION);
  if (word) parts[place - 1] = before.slice(0, -word.length);
  if (punctuation) parts[place + 1] = after.slice(punctuation.length);
  parts[place] = el("span.unbroken", word, parts[place], punctuation);
}

function element(node, children, citations) {
  switch (node.kind) {
    case "text":
      return node.text;
    case "paragraph":
      return el("p", { dir: "auto" }, children);
    case "heading": // The question is the page's h1, and "Answer" its h2.
      return el(`h${Math.min(Math.max(node.level + 1, 3), 6)}`, { dir: "auto" }, children);
    case "list":
      return el(node.start == null ? "ul" : "ol", { start: node.start }, children);
    case "code":
      return el("code", node.text);
    case "code_block": // Its one statement holds only its citations and its mark.
      return el("div.code", el("pre", el("code", node.text)), children);
    case "rule":
      return el("hr");
    case "table":
      return el("div.table", { tabindex: 0, role: "group", "aria-label": t.answer.table }, el("table", children));
    case "cell":
      return el(node.header && children.length ? "th" : "td", { "data-align": node.align }, children);
    case "cite":
      return citations.cite(node);
    case "mark":
      return citations.mark(node);
    case "statement":
      return [el(hasFailed(node) ? "span.doubted" : "span", children), citations.refreshMark(node.claim)];
    default:
      return el(TAGS[node.kind], children);
  }
}
