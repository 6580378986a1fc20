// A study as it will be once its waiting edits are applied. The server has the last word on each.

import { GameTree, branchFrom, childBy, forkOf } from "./game-tree.js";

/** Each changes the tree's record. */
const PREVIEWS = {
  move({ record }, node, { move, step }) {
    const same = childBy(node, move);
    if (same) return (record.aliases[step] = same.id);
    const rank = (node.children.at(-1)?.rank ?? -1) + 1;
    record.steps.push({ id: step, parent: node.id, move, rank, comments: [], comments_before: [], nags: [] });
  },
  "delete-move"({ record }, node) {
    const doomed = new Set(branchFrom(node).map(({ id }) => id));
    record.steps = record.steps.filter(({ id }) => !doomed.has(id));
    if (doomed.has(record.end)) record.end = node.parent.id || null;
  },
  promote({ record }, node) {
    const fork = forkOf(node);
    if (!fork) return;
    fork.step.rank = fork.parent.children[0].rank - 1;
    if (record.end !== null && !forkOf(fork.parent)) record.end = new GameTree({ ...record, end: null }).mainLine().at(-1).id;
  },
  comment(tree, node, { text, was, before }) {
    const comments = before ? node.comments_before : node.comments;
    const written = new Set([...comments.map((comment) => (comment === was ? text : comment)), text]);
    comments.splice(0, Infinity, ...[...written].filter(Boolean));
  },
  title: ({ record }, node, { title }) => (record.title = title),
  rules: ({ record }, node, { draw_rules }) => (record.draw_rules = draw_rules),
};

/** An undo shows here only if what it undoes is waiting too. */
export function preview(record, edits) {
  const undone = new Set();
  for (const { id, body } of edits.toReversed()) if (!undone.has(id)) undone.add(body.undoes);
  let tree = new GameTree(structuredClone(record));
  for (const { id, action, body } of edits) {
    const node = tree.node(body.at ?? 0);
    if (!node || undone.has(id) || !PREVIEWS[action]) continue;
    PREVIEWS[action](tree, node, body);
    tree = new GameTree(tree.record);
  }
  return tree;
}
