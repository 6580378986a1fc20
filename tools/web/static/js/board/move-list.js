// The pieces of a list of moves. A ply counts from 1, as the game's own move numbers do.

import { element, span } from "../common/dom.js";
import { redraw } from "../common/redraw.js";

export const moveNumber = (ply) => `${Math.ceil(ply / 2)}${ply % 2 ? "." : "…"}`;

/** A reply is numbered only where it `opens` a line. */
export function moveButton({ text, ply, opens, isCurrent, onclick }) {
  const number = (ply % 2 !== 0 || opens) && moveNumber(ply);
  const button = element("button", { onclick, ariaCurrent: isCurrent ? "step" : null }, text);
  return span("step", number && span("number", number), button);
}

/** Replaces the list, and scrolls it (but never the page) to the current move. */
export function fillList(list, items) {
  redraw(list, () => {
    const hadFocus = list.contains(document.activeElement);
    list.replaceChildren(...items);
    const current = list.querySelector("[aria-current]");
    list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
    if (hadFocus) current?.focus({ preventScroll: true });
  });
}
