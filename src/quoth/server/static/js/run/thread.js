import { answer } from "../answer/answer.js";
import { Citations } from "../answer/citations.js";
import { get } from "../lib/api.js";
import { disclosure, report } from "../lib/controls.js";
import { el, fill } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { badge, statusNote, titleOf } from "./labels.js";

const LONGEST_THREAD = 100;

/** The other questions of a run's session: those before it, and those after it. */
export async function threadAround({ result, session }, signal) {
  if (!session) return [];
  const runs = (await get(`/runs?${new URLSearchParams({ session, limit: LONGEST_THREAD })}`, signal)).reverse();
  const place = runs.findIndex(({ run }) => run === result.run);
  const part = (title, turns) => {
    return turns.length > 0 && el("section.thread", el("p.label", title), turns.map((each) => turn(each, signal)));
  };
  return [part(t.thread.earlier, runs.slice(0, Math.max(place, 0))), part(t.thread.later, runs.slice(place + 1))];
}

/** Its answer is fetched when it is first unfolded. */
function turn(summary, signal) {
  const body = el("div");
  const element = disclosure("details.turn", el("span", { dir: "auto" }, titleOf(summary)), body);
  const load = async () => {
    const view = await get(`/runs/${summary.run}/view`, signal);
    const link = el("a", { href: `/runs/${summary.run}` }, t.thread.open);
    const facts = el("p.facts", badge(view.result.status), link);
    fill(body, facts, statusNote(view.result), answer(view, new Citations(view)));
  };
  element.addEventListener("toggle", () => element.open && !body.firstChild && load().catch(report));
  return element;
}
