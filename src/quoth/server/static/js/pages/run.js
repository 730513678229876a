import { answer } from "../answer/answer.js";
import { Citations } from "../answer/citations.js";
import { followUpForm } from "../ask/follow-up.js";
import { get } from "../lib/api.js";
import { callout, disclosure, report } from "../lib/controls.js";
import { el, fill } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { entitle, showAfresh } from "../lib/navigation.js";
import { persistently } from "../lib/waiting.js";
import { actions } from "../run/actions.js";
import { Agents } from "../run/agents.js";
import { isLive, statusNote, titleOf } from "../run/labels.js";
import { Live } from "../run/live.js";
import { Meter } from "../run/meter.js";
import { Notices } from "../run/notices.js";
import { Sources } from "../run/sources.js";
import { steeringForm } from "../run/steering.js";
import { follow } from "../run/stream.js";
import { threadAround } from "../run/thread.js";

const LONG_QUESTION = 160;

/** All that this page shows comes from the run's stored events and result, so a reload builds the same page. */
export async function runPage({ run, config, signal }) {
  const view = await get(`/runs/${run}/view`, signal);
  const { result } = view;
  history.replaceState(null, "", `/runs/${result.run}`); // It may have been opened as `last`.
  const [earlier, later] = await threadAround(view, signal);

  const citations = new Citations(view);
  const [meter, notices, agents, sources] = [new Meter(result), new Notices(), new Agents(citations), new Sources()];
  const live = isLive(result) ? new Live(result, meter, citations, signal) : null;
  const work = disclosure("details.work", el("h2", t.run.work), notices.element, agents.element);
  const [toolbar, note, dock] = [el("div.toolbar"), el("div.note"), el("div.dock")];
  const outcome = el("div.outcome", { tabindex: -1 });

  function showEnding(ended) {
    const hadFocus = [dock, work].some((part) => part.contains(document.activeElement));
    live?.end();
    work.open = !ended.result.answer;
    meter.showStatus(ended.result.status);
    meter.showUsage(ended.result.usage);
    showAnswer(ended);
    sources.showCited(ended.presentation.sources, citations);
    fill(toolbar, actions(ended, config, signal, (refreshed) => showRefreshed({ ...ended, refreshed })));
    fill(note, statusNote(ended.result));
    fill(dock, followUpForm(ended.result, config, signal));
    const followUp = dock.querySelector("textarea");
    if (hadFocus) (followUp.value ? followUp : outcome).focus({ preventScroll: true });
  }

  function showAnswer(ended) {
    citations.learn(ended);
    fill(outcome, answer(ended, citations));
  }

  function showRefreshed(ended) {
    showAnswer(ended);
    outcome.querySelector(".refreshed > summary, p.refreshed").focus();
  }

  async function watch() {
    const listeners = [notices, agents, sources, live].filter(Boolean);
    const onEvent = (event) => listeners.forEach((listener) => listener.hear(event));
    await follow(result.run, { onEvent, onConnection: (isUp) => live?.setConnected(isUp), signal });
    const ended = live ? await persistently(() => get(`/runs/${result.run}/view`, signal), signal) : view;
    if (isLive(ended.result)) return showAfresh(); // It was resumed from elsewhere.
    agents.settle(ended.result);
    if (live) showEnding(ended);
  }

  if (live) {
    work.open = true;
    fill(dock, steeringForm(result));
  } else {
    showEnding(view);
  }
  watch().catch((error) => report(error, (message) => fill(note, callout("failure", message))));
  entitle(titleOf(result));
  const head = el("div.run-head", earlier, heading(view), el("div.run-bar", meter.element, toolbar));
  const body = el("div.run-body", note, live?.element, work, outcome, later);
  return el("div.run", head, body, sources.element, dock);
}

function heading({ result, attachments }) {
  const title = titleOf(result);
  const isLong = title.length > LONG_QUESTION;
  const files = attachments.filter((name) => name !== title).map((name) => el("li", icon("file"), el("span", name)));
  return [el(isLong ? "h1.long" : "h1", { dir: "auto", tabindex: isLong && 0 }, title), el("ul.attachments", files)];
}
