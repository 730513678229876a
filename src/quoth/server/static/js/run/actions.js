// What can be done with a run that has ended.

import { hasFailed } from "../answer/verdicts.js";
import { overNetwork, post, remove, request } from "../lib/api.js";
import { button, confirmed, menu, toast, working } from "../lib/controls.js";
import { el } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { go, showAfresh } from "../lib/navigation.js";
import { titleOf } from "./labels.js";

const DOWNLOAD_MS = 60_000;
const QUOTED_LENGTH = 120;

export function actions({ result, can_resume: canResume }, config, signal, showRefreshed) {
  const { run } = result;
  const action = (name, act, look = "quiet") => button(t.actions[name], { symbol: name, look, onclick: working(act) });
  const resume = () => post(`/runs/${run}/resume`, {}, signal).then(showAfresh);
  const refresh = async () => showRefreshed(await post(`/runs/${run}/refresh`, {}, signal));
  const forget = async () => (await deleted(result)) && go("/history");
  return [
    canResume && action("resume", resume, "primary"),
    // A page that is served over plain HTTP from another machine has no clipboard.
    result.answer && navigator.clipboard && action("copy", () => copy(run)),
    result.answer && exportMenu(run, config.formats),
    result.claims.some((claim) => !hasFailed(claim)) && action("refresh", refresh),
    action("delete", forget),
  ];
}

/** Asks first. False if the user thought better of it. */
export async function deleted(summary) {
  const title = titleOf(summary);
  const quoted = title.length > QUOTED_LENGTH ? `${title.slice(0, QUOTED_LENGTH)}…` : title;
  if (!(await confirmed(t.actions.deleteTitle, t.actions.deleteHint(quoted), t.actions.delete))) return false;
  await remove(`/runs/${summary.run}`);
  toast(t.actions.deleted);
  return true;
}

async function exported(run, format) {
  return overNetwork((await request(`/api/runs/${run}/export?format=${format}`)).blob());
}

function exportMenu(run, formats) {
  const item = (format) => {
    const onclick = working(() => download(run, format));
    return el("button", { type: "button", onclick }, t.formats[format] ?? format, el("span.suffix", `.${format}`));
  };
  return menu(button(t.actions.export, { symbol: "download", look: "quiet" }), formats.map(item));
}

/** The file is fetched and then saved. A plain link would save an error, such as a missing font, in its place. */
async function download(run, format) {
  const href = URL.createObjectURL(await exported(run, format));
  el("a", { href, download: `quoth-${run}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/** Safari allows a write only during the click, so the clipboard is handed the promise of the text. */
async function copy(run) {
  const text = exported(run, "md").then((file) => new Blob([file], { type: "text/plain" }));
  const write = navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
  const [outcome] = await Promise.all([write.then(() => t.actions.copied, () => t.actions.notCopied), text]);
  toast(outcome);
}
