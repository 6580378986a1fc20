// The moves that the games of the chosen file played in a position, with their results.

import { byId, span } from "../common/dom.js";
import { browserToken } from "../common/memory.js";
import { latestOnly, post } from "../common/server.js";
import { capital, counted } from "../common/words.js";
import { legalRow } from "./move-row.js";

const latest = latestOnly();

function results({ black_wins, draws, white_wins }) {
  const parts = Object.entries({ black: black_wins, draw: draws, white: white_wins }).filter(([, count]) => count);
  const bar = span("results");
  bar.role = "img";
  bar.title = bar.ariaLabel = `Black won ${black_wins}, ${draws} drawn, White won ${white_wins}`;
  for (const [kind, count] of parts) bar.appendChild(span(`badge ${kind}`, String(count))).style.flexGrow = count;
  return bar;
}

export async function showPlayedMoves(file, subject, listener) {
  const { position, place } = subject ?? {};
  byId("played").hidden = !file;
  byId("played-moves").replaceChildren();
  const asking = file ? post(`/files/${file.id}/moves`, { fen: position.fen, variant: place.variant }, browserToken()) : {};
  const { moves, error } = await latest(asking).catch((error) => ({ moves: [], error }));
  if (!file) return;
  const row = (played) =>
    legalRow(position, played.move, listener, span("move", played.move), span("count quiet", counted(played.games, "game")), results(played));
  byId("played-file").textContent = file.name;
  const textContent = error ? `${capital(error.message)}.` : "No game of this file goes on from here.";
  Object.assign(byId("unplayed"), { hidden: moves.length > 0, textContent });
  byId("results-key").hidden = !moves.length;
  byId("played-moves").replaceChildren(...moves.map(row));
}
