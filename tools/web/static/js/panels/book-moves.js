// The opening book's moves in a position.

import { byId, span } from "../common/dom.js";
import { legalRow, scoreBadge } from "./move-row.js";

const SHOWN_PLIES = 5;

export function showBookMoves(position, listener) {
  const row = (found) => {
    const line = span("text quiet", found.line.slice(1, SHOWN_PLIES).join("\u2002"));
    return legalRow(position, found.move, listener, span("move", found.move), line, scoreBadge(found));
  };
  byId("book").hidden = !position?.book.length;
  if (byId("book").hidden) return;
  byId("opening").textContent = position.opening ?? "";
  byId("book-moves").replaceChildren(...position.book.map(row));
}
