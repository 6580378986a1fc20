// A row that stands for a move: pointing at it shows the move on the board, and a click plays it.

import { element, span } from "../common/dom.js";
import { scoreWords } from "../common/words.js";

/** `moveOf` gives the move. A click plays the one that was pressed, even if the row has changed since. */
export function moveRow(moveOf, { onPoint, onPlay }, ...parts) {
  let pressed = null;
  const [point, leave] = [() => onPoint(moveOf()), () => onPoint(null)];
  const handlers = {
    onpointerdown: () => (pressed = moveOf()),
    onclick: ({ detail }) => onPlay((detail && pressed) || moveOf()),
    onpointerenter: point,
    onfocus: point,
    onpointerleave: leave,
    onblur: leave,
  };
  return element("li", {}, element("button", handlers, ...parts));
}

/** A row for the legal move with this text. */
export const legalRow = (position, text, listener, ...parts) =>
  moveRow(() => position.legal.find((move) => move.text === text), listener, ...parts);

export const scoreBadge = (score) => span(`badge ${score.drawn ? "draw" : score.cp < 0 ? "white" : "black"}`, scoreWords(score));
