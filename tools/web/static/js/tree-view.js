// Lists a game tree: its moves, comments and variations.

import { element, span } from "./dom.js";
import { alternativesTo } from "./game-tree.js";
import { fillList, moveButton } from "./move-list.js";

const GLYPHS = ["", "!", "?", "!!", "??", "!?", "?!"];

const comment = (text) => (text ? [span("comment", text), " "] : []);

export function showTree(list, tree, current, onChoose) {
  function line(first) {
    const items = [];
    for (let node = first, opens = true; node; [node] = node.children) {
      const { move, nags = [], setup, comment: after, comment_before: before } = node.step;
      const text = move + nags.map((nag) => GLYPHS[nag] ?? "").join("");
      const variations = alternativesTo(node).map((other) => element("div", { className: "variation" }, ...line(other)));
      items.push(
        ...comment(setup && "New position:"),
        ...comment(before),
        moveButton({ text, ply: node.ply, opens, isCurrent: node === current, onclick: () => onChoose(node) }),
        " ",
        ...comment(after),
        ...variations,
      );
      opens = variations.length > 0;
    }
    return items;
  }
  const items = [...comment(tree.heading.comment), ...line(tree.root.children[0])];
  fillList(list, items.length ? items : [span("quiet", "Play a move on the board, or load a game.")]);
}
