// The study room's address, which leads to the same study and the same move again.

import { fenOf } from "../board/position.js";
import { tell } from "../common/notice.js";
import { persist } from "../common/server.js";
import { positionQuery } from "../common/words.js";
import { Study } from "./study.js";

const onTrouble = () => tell("The server cannot be reached. Trying again");

/** The FEN is for any other browser that is sent this address, as the study is not its own. */
export function addressOf(study, node) {
  const { view, origin, isBegun, tree } = study;
  const version = isBegun ? { study: view.id } : view.other_notes.length && Object.keys(origin).length && { original: 1 };
  const words = new URLSearchParams({ ...version, ...origin, ...(node.id && { at: node.id }) });
  return `/analysis?${words}${words.size ? "&" : ""}${positionQuery(fenOf(tree.position(node)), tree.record.variant)}`;
}

/** `query` has the words of an address. */
export async function studyAt({ study, game, file, number, source, original, fen, variant }) {
  const origin = game ? { game } : file ? { file, number: Number(number) } : source ? { source } : {};
  const begin = (origin, choices) => persist(() => Study.begin(origin, choices), onTrouble);
  if (!study && !Object.keys(origin).length) return begin({}, { fen, variant });
  try {
    return await (study ? Study.load(study, origin, onTrouble) : begin(origin, { original: Boolean(original) }));
  } catch (error) {
    if (!fen || ![404, 410].includes(error.status)) throw error;
    tell(`${error.message}: this is only its position`);
    return begin({}, { fen, variant });
  }
}
