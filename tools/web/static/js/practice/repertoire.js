// One side's lines in a study, by position, so that lines which transpose go on alike.

import { fenOf, positionAfter } from "../board/position.js";

const BAD_GLYPHS = [2, 4];

export class Repertoire {
  #side;
  #fens = new Map(); // by node
  #following = new Map(); // by FEN
  #learnt = new Set();

  /** It holds what can follow the node `start`. A move of the side's that is marked as bad is not one of its own. */
  constructor(tree, start, side, marks) {
    this.#side = side;
    this.start = start;
    const positions = new Map([[tree.root, tree.position(tree.root)]]);
    const isBad = ({ id, nags }) => nags.some((nag) => BAD_GLYPHS.includes(nag)) || ["?", "??"].includes(marks.get(id));
    for (const [node, position] of positions) {
      for (const child of node.children) positions.set(child, child.setup ? tree.position(child) : positionAfter(position, child.move));
      const kept = node.children.filter((child) => !child.setup && !(position.turn === side && isBad(child)));
      this.#fens.set(node, fenOf(position));
      this.#following.set(this.fenAt(node), [...this.movesAt(node), ...kept]);
    }
    this.total = this.#questionsFrom(start).length;
  }

  get learnt() {
    return this.#learnt.size;
  }

  movesAt(node) {
    return this.#following.get(this.fenAt(node)) ?? [];
  }

  fenAt(node) {
    return this.#fens.get(node);
  }

  isOwnTurn(node) {
    return this.fenAt(node)[0].toLowerCase() === this.#side[0];
  }

  learn(node) {
    this.#learnt.add(this.fenAt(node));
  }

  forget() {
    this.#learnt.clear();
  }

  /** The moves that lead on to a position which is not learnt yet. */
  openMovesAt(node) {
    return this.movesAt(node).filter((later) => this.#questionsFrom(later).some((fen) => !this.#learnt.has(fen)));
  }

  /** The positions from this one on in which the side has a move to remember. */
  #questionsFrom(first) {
    const reached = new Map([[this.fenAt(first), first]]);
    for (const node of reached.values()) for (const later of this.movesAt(node)) reached.set(this.fenAt(later), later);
    return [...reached].filter(([, node]) => this.isOwnTurn(node) && this.movesAt(node).length).map(([fen]) => fen);
  }
}
