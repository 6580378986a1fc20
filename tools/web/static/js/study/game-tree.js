// A study's moves as a tree. A node's first child goes on with its line, except after the end of a real game.

import { positionAfter, positionOf } from "../board/position.js";

export class GameTree {
  #nodes = new Map();

  /** The `record` is a tree as the server keeps it. */
  constructor(record) {
    const { comments, steps, end, first_ply } = (this.record = record);
    this.root = { id: 0, parent: null, children: [], ply: first_ply, comments, comments_before: [] };
    this.#nodes.set(0, this.root);
    for (const step of steps) {
      const parent = this.#nodes.get(step.parent);
      const node = { ...step, step, parent, children: [], ply: parent.ply + 1, isEnd: step.id === end };
      parent.children.push(node);
      this.#nodes.set(step.id, node);
    }
    for (const { children } of this.#nodes.values()) children.sort((one, other) => one.rank - other.rank || one.id - other.id);
  }

  /** The node with this id, if it is still there. */
  node(id) {
    return this.#nodes.get(this.record.aliases[id] ?? id);
  }

  mainLine() {
    return lineAfter(this.root);
  }

  /** A node as the server takes it: a position, the moves from there, and the rules. */
  place(node) {
    const { fen, draw_rules, variant } = this.record;
    const moves = [];
    for (; node.parent; node = node.parent) {
      moves.unshift(node.move);
      if (node.setup) break;
    }
    return { fen: node.setup ?? fen, moves, draw_rules, variant };
  }

  position(node) {
    const { fen, moves } = this.place(node);
    return moves.reduce(positionAfter, positionOf(fen));
  }
}

export const next = (node) => (node.isEnd ? undefined : node.children[0]);
export const childBy = (node, text) => node.children.find(({ move, setup }) => move === text && !setup);
/** The node and all that follow it. */
export const branchFrom = (node) => [node, ...node.children.flatMap(branchFrom)];

export function lineAfter(node) {
  const line = [];
  while ((node = next(node))) line.push(node);
  return line;
}

/** The variations that are listed after a move: those in its place, and any that go on past the game's end. */
export function variationsAt(node) {
  const instead = next(node.parent) === node ? node.parent.children.slice(1) : [];
  return [...instead, ...(node.isEnd ? node.children : [])];
}

/** The first move of the variation that holds a node, unless it is on the main line. */
export function forkOf(node) {
  while (node.parent && next(node.parent) === node) node = node.parent;
  return node.parent ? node : null;
}
