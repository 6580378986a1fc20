// A row that stands for a move: pointing at it shows the move on the board, and a click plays it.

import { element } from "./dom.js";

export function moveRow(move, { onPoint, onPlay }, ...parts) {
  const [point, leave] = [() => onPoint(move), () => onPoint(null)];
  const handlers = { onclick: () => onPlay(move), onpointerenter: point, onfocus: point, onpointerleave: leave, onblur: leave };
  return element("li", {}, element("button", handlers, ...parts));
}
