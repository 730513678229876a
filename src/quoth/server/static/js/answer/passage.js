import { externalLink } from "../lib/controls.js";
import { el } from "../lib/dom.js";
import { date, isFile, isWeb, origin } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { prose } from "./prose.js";

export const quotation = (blocks) => el("blockquote.prose", prose(blocks));

/** Words of a passage, with where it is from and a link to that spot. `inputs` are a calculation's sources. */
export function passageFigure(run, passage, content, { inputs = "", isTitled = true } = {}) {
  const { title, section, url, kind, read_at: readAt } = passage;
  const href = linkTo(run, passage);
  const heading = [isTitled && el("strong", title || url), section && section !== title && el("span.section", section)];
  const facts = [origin(url), passage.author, passage.published, passage.page && t.passage.page(passage.page)];
  const caveat = kind !== "text" && el("p.caveat", t.passage.kinds[kind](inputs));
  return el(
    "figure.passage",
    { "data-kind": kind },
    heading.some(Boolean) && el("figcaption", { dir: "auto" }, heading),
    content,
    caveat,
    el(
      "div.provenance",
      el("span", [...facts, t.passage.read(date(readAt))].filter(Boolean).join(" · ")),
      href && externalLink(href, t.passage.open, icon("open")),
    ),
  );
}

/** A page may not link to a local file, so the server hands that over. No other kind of address becomes a link. */
function linkTo(run, { id, link, kind }) {
  if (kind === "calculation" || kind === "tool") return null;
  if (isFile(link)) return `/api/runs/${run}/passages/${id}/source${link.match(/#.*/)?.[0] ?? ""}`;
  return isWeb(link) ? link : null;
}
