// Lists a game tree: its moves, comments and variations.

import { fillList, moveButton } from "../board/move-list.js";
import { element, span } from "../common/dom.js";
import { lineAfter, variationsAt } from "./game-tree.js";

const GLYPHS = ["", "!", "?", "!!", "??", "!?", "?!"];

const said = (comments) => comments.flatMap((text) => [span("comment", text), " "]);

/** `marks` has a review's mark for some of the nodes' ids. */
export function showTree(list, tree, current, marks, onChoose) {
  function items(line) {
    let opens = true;
    return line.flatMap((node) => {
      const text = node.move + (node.nags.map((nag) => GLYPHS[nag] ?? "").join("") || (marks.get(node.id) ?? ""));
      const button = moveButton({ text, ply: node.ply, opens, isCurrent: node === current, onclick: () => onChoose(node.id) });
      const variations = variationsAt(node).map((first) =>
        element("div", { className: "variation" }, ...items([first, ...lineAfter(first)])),
      );
      opens = variations.length > 0;
      const before = said([...(node.setup ? ["New position:"] : []), ...node.comments_before]);
      return [...before, button, " ", ...said(node.comments), ...variations];
    });
  }
  const all = [...said(tree.root.comments), ...items(tree.mainLine())];
  fillList(list, all.length ? all : [span("quiet", "Play a move on the board, or load a game.")]);
}
