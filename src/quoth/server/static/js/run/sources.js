import { prose } from "../answer/prose.js";
import { disclosure, externalLink } from "../lib/controls.js";
import { el, fill } from "../lib/dom.js";
import { isWeb, origin } from "../lib/format.js";
import { t } from "../lib/language.js";

/** The documents that a run has read. Once there is an answer, those that it cites come first, with their excerpts. */
export class Sources {
  #count = el("span.count");
  #cited = el("ol.cited");
  #othersTitle = el("h3.label", { hidden: true }, t.sources.alsoRead);
  #others = el("ul");
  #none = el("p.hint", t.sources.noneYet);
  #rows = new Map();
  element = el(
    "aside.sources",
    { "aria-label": t.sources.title },
    el("h2.label", t.sources.title, this.#count),
    this.#none,
    this.#cited,
    this.#othersTitle,
    this.#others,
  );

  hear(event) {
    if (event.type !== "observation" || !event.sources.length) return;
    for (const [title, url] of event.sources) if (origin(url)) this.#row(title, url);
    this.#tally();
  }

  showCited(sources, citations) {
    for (const { number, passage, excerpts, inputs } of sources) {
      const row = this.#cited.appendChild(this.#row(passage.title, passage.url));
      const figures = citations.figures(excerpts, { isTitled: false });
      row.prepend(el("span.number", String(number)));
      if (inputs.length) row.append(el("p.where", t.sources.basedOn, " ", prose(inputs, citations)));
      row.append(disclosure("details.excerpts", t.sources.excerpts(excerpts.length), figures));
    }
    fill(this.#none, t.sources.none);
    this.#tally();
  }

  #row(title, url) {
    if (!this.#rows.has(url)) {
      const name = isWeb(url) ? externalLink(url, title || url) : el("span", title || url);
      const row = el("li", el("p.title", { dir: "auto" }, name), el("p.where", origin(url)));
      this.#rows.set(url, this.#others.appendChild(row));
    }
    return this.#rows.get(url);
  }

  #tally() {
    fill(this.#count, this.#rows.size > 0 && String(this.#rows.size));
    this.#none.hidden = this.#rows.size > 0;
    this.#othersTitle.hidden = !(this.#cited.firstChild && this.#others.firstChild);
  }
}
