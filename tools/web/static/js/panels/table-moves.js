// The verdict on a position that the tables cover, and on each of its moves, under the study's draw rules.

import { byId, span } from "../common/dom.js";
import { post } from "../common/server.js";
import { RULES, capital, valueWords } from "../common/words.js";
import { legalRow } from "./move-row.js";

let wanted = null;
let asking = Promise.resolve();

function note(answer, rules) {
  const all = [answer, ...answer.moves];
  if (answer.cut_short) return `The tables' win comes too late, or repeats a position (${rules}).`;
  if (all.some(({ likely }) => likely)) return `A likely win is won in the tables, but may yet be cut short (${rules}).`;
  return all.some(({ cut_short }) => cut_short) ? `Some moves draw only by the count or by repetition (${rules}).` : "";
}

async function ask({ position, place }, listener) {
  const answer = await post("/position/tables", place).catch((error) => ({ error }));
  if (position !== wanted?.position) return;
  const row = ({ move, result, plies, likely }) => {
    const words = likely ? `Likely ${result}` : capital(result) + (plies ? ` in ${plies}` : "");
    return legalRow(position, move, listener, span("text", move), span(`badge ${result}`, words));
  };
  byId("explorer").hidden = !answer.moves && !answer.error;
  byId("table-value").textContent = answer.moves ? valueWords(answer, position.turn) : "";
  byId("table-note").textContent = answer.moves ? note(answer, RULES[place.draw_rules]) : capital(answer.error?.message ?? "");
  byId("table-moves").replaceChildren(...(answer.moves ?? []).map(row));
}

/** `subject` has the `position` and its `place`. A verdict can take a second, so one is asked for at a time. */
export function showTableMoves(subject, listener) {
  wanted = subject;
  byId("explorer").hidden = !subject?.position.in_tables;
  for (const part of ["table-value", "table-note", "table-moves"]) byId(part).replaceChildren();
  if (subject?.position.in_tables) asking = asking.then(() => subject === wanted && ask(subject, listener));
}
