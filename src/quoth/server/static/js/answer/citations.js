import { ApiError, get } from "../lib/api.js";
import { disclosure, report } from "../lib/controls.js";
import { el, fill } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { passageFigure, quotation } from "./passage.js";
import { popupButton } from "./popup.js";
import { comparisons } from "./refreshed.js";
import { hasFailed, reasonOf } from "./verdicts.js";

const byId = (records) => new Map(records.map((each) => [each.id, each]));
const wordsOf = (nodes) => nodes.map(({ text = "", children = [] }) => text + wordsOf(children)).join("");
const bare = (text) => text.replace(/[\s|\\]/g, "");

/** Makes one run's citations and marks, each of which shows what is behind it. */
export class Citations {
  #run;
  #presentation;
  #passages;
  #claims;
  #refreshed;
  #wholePassages = new Map();

  constructor(view) {
    this.learn(view);
  }

  learn({ result, presentation, refreshed }) {
    this.#run = result.run;
    this.#presentation = presentation;
    this.#passages = byId(result.passages);
    this.#claims = byId(result.claims);
    this.#refreshed = byId(refreshed?.claims ?? []);
  }

  /** Sources get their numbers from the checked answer, so a citation in a draft or a note has none. */
  cite(node) {
    const { number, passage } = node;
    if (!number) return popupButton("button.cite", t.passage.unnumbered, () => this.#draftFigure(passage), "•");
    return popupButton("button.cite", t.passage.label(number), () => this.opened(node), String(number));
  }

  /** What a citation opens: the support of its own claim. */
  opened({ excerpt }) {
    return excerpt == null ? [] : this.figures(this.#presentation.excerpts[excerpt]);
  }

  /** These excerpts are of one source, whose title is given once at most. */
  figures(excerpts, { isTitled = true } = {}) {
    return excerpts.map(({ passage: id, blocks }, place) => {
      const passage = this.#passages.get(id);
      const isWhole = bare(wordsOf(blocks)) === bare(passage.text);
      const content = [quotation(blocks), !isWhole && this.#unfolding(id)];
      const source = this.#presentation.sources.find((each) => each.passage.url === passage.url);
      const inputs = (source?.inputs ?? []).map(({ number }) => `[${number ?? "?"}]`).join("");
      return passageFigure(this.#run, passage, content, { inputs, isTitled: isTitled && !place });
    });
  }

  mark({ verdict, claim: id }) {
    const { name, meaning } = t.verdicts[verdict];
    const [claim, fails] = [this.#claims.get(id), hasFailed({ verdict })];
    const explain = () => {
      const reason = fails && claim && el("p.reason", { dir: "auto" }, reasonOf(claim));
      return el("div.explanation", el("strong", name), reason, el("p.hint", meaning));
    };
    return popupButton(fails ? "button.tag.failed" : "button.tag", name, explain, fails && icon("warning"), name);
  }

  /** A mark for a claim whose support the last refresh did not find as it was. */
  refreshMark(id) {
    const claim = this.#refreshed.get(id);
    if (!claim || claim.state === "holding") return null;
    const name = t.refresh.states[claim.state];
    const explain = () => el("div.explanation", el("strong", name), comparisons(this.#run, claim));
    return [" ", popupButton("button.tag.stale", name, explain, icon("refresh"), name)];
  }

  async #whole(id) {
    if (!this.#wholePassages.has(id)) this.#wholePassages.set(id, await get(`/runs/${this.#run}/passages/${id}/view`));
    return this.#wholePassages.get(id);
  }

  #unfolding(id) {
    const body = el("div");
    const element = disclosure("details.whole", t.passage.whole, body);
    const load = async () => fill(body, quotation((await this.#whole(id)).blocks));
    const explain = (message) => fill(body, el("p.problem", message));
    element.addEventListener("toggle", () => element.open && load().catch((error) => report(error, explain)));
    return element;
  }

  /** A draft or a note may cite a passage that is not in the result, or one that does not exist. */
  async #draftFigure(id) {
    try {
      const { passage, blocks } = await this.#whole(id);
      return passageFigure(this.#run, passage, quotation(blocks));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      return el("p.explanation", error.status === 404 ? t.passage.missing : error.message);
    }
  }
}
