// Setting up a position. The server says whether the result is a possible one.

import { byId } from "./dom.js";
import { SQUARES } from "./geometry.js";
import { reporting } from "./notice.js";
import { showPlayers } from "./players.js";
import { post } from "./server.js";

export class Editor {
  #board;
  #fields = byId("editor").querySelector("form").elements;
  #squares = [];

  /** `onDone` gets the FEN and the draw rules, and throws if they will not do. */
  constructor(board, { onDone, onClose }) {
    this.#board = board;
    const close = () => {
      this.#setOpen(false);
      onClose();
    };
    this.#fields.empty.onclick = () => this.#show(".".repeat(SQUARES.length));
    this.#fields.opening.onclick = reporting(async () => {
      const { squares, turn } = await post("/position");
      this.#fields.turn.value = turn;
      this.#show(squares);
    });
    this.#fields.cancel.onclick = close;
    byId("editor").onchange = () => this.#show(this.#squares);
    byId("editor").onsubmit = reporting(async (event) => {
      event.preventDefault();
      await onDone(this.#fen(), this.#fields.draw_rules.value);
      close();
    });
  }

  get isOpen() {
    return !byId("editor").hidden;
  }

  open({ squares, turn }, drawRules) {
    this.#fields.turn.value = turn;
    this.#fields.draw_rules.value = drawRules;
    this.#setOpen(true);
    this.#show(squares);
  }

  tap(square) {
    const letter = this.#fields.piece.value;
    this.#squares[square - 1] = this.#squares[square - 1] === letter ? "." : letter;
    this.#show(this.#squares);
  }

  #setOpen(isOpen) {
    byId("editor").hidden = !isOpen;
    byId("study").hidden = isOpen;
    this.#board.root.classList.toggle("editing", isOpen);
  }

  #show(squares) {
    this.#squares = [...squares];
    const position = { squares: this.#squares.join(""), turn: this.#fields.turn.value };
    this.#board.show(position);
    showPlayers(this.#board, position, {});
  }

  #fen() {
    const listed = (man) =>
      this.#squares.flatMap((letter, index) => ({ [man]: index + 1, [man.toUpperCase()]: `K${index + 1}` })[letter] ?? []);
    return `${this.#fields.turn.value[0].toUpperCase()}:W${listed("w")}:B${listed("b")}`;
  }
}
