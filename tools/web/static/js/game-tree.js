// A game with its variations, as a tree. A node's first child goes on with its line.

export class GameTree {
  /** `record` is a game as the server reads and writes it. */
  constructor({ fen, tags = {}, comment = "", moves = [] }) {
    this.heading = { fen, tags, comment };
    this.root = { parent: null, children: [], ply: 0, step: {} };
    grow(this.root, moves);
  }

  record() {
    return { ...this.heading, moves: lineFrom(this.root.children[0]) };
  }

  /** The node for a move, which becomes a variation if the game went another way. */
  play(node, move) {
    return node.children.find(({ step }) => step.move === move && !step.setup) ?? attach(node, { move });
  }

  /** A node as the server takes it: a position and the moves from there. */
  place(node) {
    const moves = [];
    for (; node.parent; node = node.parent) {
      moves.unshift(node.step.move);
      if (node.step.setup) return { fen: node.step.setup, moves };
    }
    return { fen: this.heading.fen, moves };
  }

  /** Which child to take at each ply, to reach a node from the root. */
  route(node) {
    const turns = [];
    for (; node.parent; node = node.parent) turns.unshift(node.parent.children.indexOf(node));
    return turns;
  }

  follow(route) {
    return route.reduce((node, turn) => node.children[turn] ?? node, this.root);
  }
}

export function endOfLine(node) {
  while (node.children.length) [node] = node.children;
  return node;
}

/** The other moves that could be played in place of the one that goes on with the line. */
export const alternativesTo = (node) => (node.parent.children[0] === node ? node.parent.children.slice(1) : []);

function attach(parent, step) {
  const node = { parent, children: [], ply: parent.ply + 1, step };
  parent.children.push(node);
  return node;
}

function grow(parent, line) {
  for (const { variations = [], ...step } of line) {
    const node = attach(parent, step);
    for (const variation of variations) grow(parent, variation);
    parent = node;
  }
}

function lineFrom(node) {
  const line = [];
  for (; node; [node] = node.children) {
    const variations = alternativesTo(node).map(lineFrom);
    line.push(variations.length ? { ...node.step, variations } : node.step);
  }
  return line;
}
