// Where the pieces stand after moves that the server has called legal, so that the board is drawn without it.

import { opponent } from "../common/words.js";
import { SQUARES, place, squareAt } from "./geometry.js";

const CROWNING_ROWS = { b: 7, w: 0 };

/** The FEN is in the form that the server writes. */
export function positionOf(fen) {
  const [turn, ...sides] = fen.split(":");
  const squares = SQUARES.map(() => ".");
  for (const side of sides) {
    for (const [, king, square] of side.matchAll(/(K?)(\d+)/g)) squares[square - 1] = king ? side[0] : side[0].toLowerCase();
  }
  return { squares: squares.join(""), turn: turn === "W" ? "white" : "black", move: null };
}

export function fenOf({ squares, turn }) {
  const listed = (man) =>
    [...squares].flatMap((letter, index) => ({ [man]: index + 1, [man.toUpperCase()]: `K${index + 1}` })[letter] ?? []);
  return `${turn[0].toUpperCase()}:W${listed("w")}:B${listed("b")}`;
}

export function positionAfter(position, text) {
  const path = text.split(/[-x]/).map(Number);
  const captures = text.includes("x") ? path.slice(1).map((square, hop) => between(path[hop], square)) : [];
  const squares = [...position.squares];
  const [piece, end] = [squares[path[0] - 1], path.at(-1)];
  for (const square of [path[0], ...captures]) squares[square - 1] = ".";
  squares[end - 1] = place(end, "white").row === CROWNING_ROWS[piece] ? piece.toUpperCase() : piece;
  return { squares: squares.join(""), turn: opponent(position.turn), move: { text, path, captures } };
}

function between(...ends) {
  const [one, other] = ends.map((square) => place(square, "white"));
  return squareAt((one.row + other.row) / 2, (one.column + other.column) / 2, "white");
}
