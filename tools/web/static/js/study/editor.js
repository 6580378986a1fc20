// Setting up a position. The server says whether the result is a possible one.

import { SQUARES } from "../board/geometry.js";
import { squareUnder } from "../board/gestures.js";
import { showPlayers } from "../board/players.js";
import { fenOf } from "../board/position.js";
import { byId } from "../common/dom.js";
import { reporting } from "../common/notice.js";
import { post } from "../common/server.js";

export class Editor {
  #board;
  #fields = byId("editor").querySelector("form").elements;
  #squares = [];
  #lifted = null;

  /** `onDone` gets the FEN, and the `draw_rules` and `variant`, and throws if they will not do. */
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
    for (const choice of this.#fields.piece) {
      choice.onpointerdown = ({ pointerId }) => choice.setPointerCapture(pointerId);
      choice.onpointerup = (event) => squareUnder(event) && this.#put(squareUnder(event), choice.value);
    }
    byId("editor").onchange = () => this.#show(this.#squares);
    byId("editor").onsubmit = reporting(async (event) => {
      event.preventDefault();
      const rules = { draw_rules: this.#fields.draw_rules.value, variant: this.#fields.variant.value };
      await onDone(fenOf({ squares: this.#squares, turn: this.#fields.turn.value }), rules);
      close();
    });
  }

  get isOpen() {
    return !byId("editor").hidden;
  }

  open({ squares, turn }, { draw_rules, variant }) {
    this.#fields.turn.value = turn;
    this.#fields.draw_rules.value = draw_rules;
    this.#fields.variant.value = variant;
    this.#setOpen(true);
    this.#show(squares);
  }

  tap(square) {
    const letter = this.#fields.piece.value;
    this.#put(square, this.#squares[square - 1] === letter ? "." : letter);
  }

  lift(square) {
    this.#lifted = square;
    return this.#squares[square - 1] !== ".";
  }

  /** A piece that is dropped anywhere but on a playing square is taken off. */
  drop(square) {
    const letter = this.#squares[this.#lifted - 1];
    this.#put(this.#lifted, ".");
    if (square) this.#put(square, letter);
  }

  #put(square, letter) {
    this.#show(this.#squares.with(square - 1, letter));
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
}
