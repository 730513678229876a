// The card that a citation or a mark opens. Pointing or focusing shows it; a click, a tap or Enter keeps it open and
// moves the focus into it; Escape closes it.

import { iconButton } from "../lib/controls.js";
import { el, fill, place } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { MOVED } from "../lib/navigation.js";

// Time for the pointer to cross the gap between a citation and its card, or to pass over a citation unheeded.
const LINGER_MS = 250;
const HESITATE_MS = 80;

const card = el("div.popup.floating", { popover: "manual", role: "dialog", tabindex: -1 });
let anchor = null;
let isKept = false;
let timer = 0;

/** A button that opens the card. `content` gives what to show in it, and may be async. */
export function popupButton(selector, label, content, ...children) {
  const onPointer = (act) => (event) => event.pointerType === "mouse" && !isKept && act();
  const button = el(selector, {
    type: "button",
    "aria-label": label,
    "aria-haspopup": "dialog",
    onpointerenter: onPointer(() => after(HESITATE_MS, () => open(button, content))),
    onpointerleave: onPointer(() => after(LINGER_MS, close)),
    onfocus: (event) => event.relatedTarget && !card.contains(event.relatedTarget) && preview(),
    onblur: (event) => anchor === button && !isKept && !card.contains(event.relatedTarget) && close(),
    onclick: () => (isKept && anchor === button ? close() : open(button, content, { keep: true })),
  }, children);
  const preview = () => button.matches(":focus-visible") && open(button, content);
  return button;
}

function after(milliseconds, act) {
  clearTimeout(timer);
  timer = setTimeout(act, milliseconds);
}

async function open(button, content, { keep = false } = {}) {
  clearTimeout(timer);
  anchor?.removeAttribute("aria-expanded");
  [anchor, isKept] = [button, keep];
  const children = await content();
  if (anchor !== button || !button.isConnected) return;
  button.setAttribute("aria-expanded", "true");
  card.setAttribute("aria-label", button.getAttribute("aria-label"));
  fill(card, children, iconButton(t.close, "close", { look: "quiet.close", onclick: close }));
  if (!card.isConnected) document.body.append(card);
  card.togglePopover(true);
  place(card, button);
  if (isKept) card.focus({ preventScroll: true });
}

function close() {
  clearTimeout(timer);
  if (card.contains(document.activeElement)) anchor?.focus({ preventScroll: true });
  anchor?.removeAttribute("aria-expanded");
  [anchor, isKept] = [null, false];
  card.remove();
}

// Unfolding a whole passage changes the card's size.
new MutationObserver(() => anchor && card.isConnected && place(card, anchor))
  .observe(card, { subtree: true, childList: true, attributeFilter: ["open"] });
card.addEventListener("pointerenter", () => clearTimeout(timer));
card.addEventListener("pointerleave", () => isKept || after(LINGER_MS, close));
card.addEventListener("pointerdown", () => (isKept = true));
// The card is at the end of the document, so tabbing out of it must lead back to the text.
card.addEventListener("keydown", (event) => {
  const edge = event.shiftKey ? [card, card.querySelector("a, button, summary, [tabindex]")] : [card.lastChild];
  if (event.key !== "Tab" || !edge.includes(event.target)) return;
  event.preventDefault();
  close();
});
document.addEventListener("keydown", (event) => event.key === "Escape" && close());
document.addEventListener("pointerdown", ({ target }) => card.contains(target) || anchor?.contains(target) || close());
addEventListener(MOVED, close);
