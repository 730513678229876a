// One line of an agent's card for each thing that it thinks, does or learns.

import { el } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";

const TOOL_SYMBOLS = { search: "search", read: "file", read_file: "file", write_file: "file" };

function step(kind, symbol, ...content) {
  return el(`li.step.${kind}`, icon(symbol), el("div", el("span.unseen", `${t.steps[kind]}: `), content));
}

/** Arguments are shown in full: a query leaves the machine, so the user sees all of it. */
function argument([name, value], place) {
  const spell = (each) => el("code", typeof each === "string" ? each : JSON.stringify(each));
  return [place > 0 && el("span.name", name), [value].flat().map(spell)];
}

/** The numbers in a draft are passages' ids, which readers would take for the numbers of sources. */
const unnumbered = (draft) => draft.replace(/\[\d+\]/g, "[•]");

export const STEPS = {
  thought: ({ text }) => step("thought", "thought", text),

  action({ tool, arguments: given }) {
    const named = Object.entries(given).filter(([, value]) => value !== null && value.length !== 0);
    const symbol = TOOL_SYMBOLS[tool.toLowerCase()] ?? "code";
    return step("action", symbol, el("strong", t.tools[tool] ?? tool), named.map(argument));
  },

  observation({ summary, gaps }) {
    const further = gaps.filter(({ reason }) => !summary.includes(reason));
    return step("observation", "result", summary, further.map((gap) => el("p.gap", `${gap.target}: ${gap.reason}`)));
  },

  revised({ old, new: mended, reason }) {
    return step("revised", "refresh", el("del", unnumbered(old)), el("ins", unnumbered(mended)), el("p", reason));
  },
};
