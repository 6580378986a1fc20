// The card of a study's moves: its title, its tree, its comments, and the buttons that change them.

import { byId } from "../common/dom.js";
import { reporting } from "../common/notice.js";
import { RULES, capital, joined, known, pairing, variantWords } from "../common/words.js";
import { ChangeList } from "./change-list.js";
import { CommentBoxes } from "./comment-boxes.js";
import { branchFrom, forkOf } from "./game-tree.js";
import { showTree } from "./tree-view.js";

function deleteFrom(study, node) {
  const branch = branchFrom(node);
  const seen = { steps: branch.map(({ id }) => id), comments: branch.flatMap((each) => [...each.comments, ...each.comments_before]) };
  study.change("delete-move", { at: node.id, ...seen }, { words: `Deleting ${node.move}` });
}

export class Notation {
  #onChoose;
  #study = null;
  #changes = new ChangeList();
  #boxes = [new CommentBoxes(byId("comments-before"), { before: true }), new CommentBoxes(byId("comments"), { before: false })];

  constructor(onChoose) {
    this.#onChoose = onChoose;
  }

  show(study, node, marks) {
    const { tags, draw_rules, variant, fault } = study.tree.record;
    const { result } = study.findings;
    this.#showTitle(study);
    byId("terms").textContent = joined(variantWords(variant), known(tags.Event), known(tags.Date), result !== "*" && result, RULES[draw_rules]);
    byId("game-fault").textContent = fault && `Read as far as a fault. ${capital(fault)}.`;
    showTree(byId("moves"), study.tree, node, marks, this.#onChoose);
    for (const box of this.#boxes) box.show(study, node);
    this.#changes.show(study);

    const offer = (id, isOffered, action) => Object.assign(byId(id), { disabled: !isOffered, onclick: reporting(action) });
    offer("promote", forkOf(node), () => study.change("promote", { at: node.id }, { words: `Promoting ${node.move}` }));
    offer("delete", node.parent, () => deleteFrom(study, node));
    for (const [kind, undoes] of Object.entries(study.ownChanges)) {
      offer(kind, undoes, () => study.change(kind, { undoes }, { words: capital(kind) }));
    }
  }

  #showTitle(study) {
    const [field, { title, tags }] = [byId("title"), study.tree.record];
    if (study !== this.#study || document.activeElement !== field || !document.hasFocus()) field.value = title;
    this.#study = study;
    field.placeholder = pairing(tags) || "Untitled study";
    field.oninput = reporting(() => {
      const text = field.value.toWellFormed();
      study.type("title", { title: text }, { words: "The title", text, field: "title" });
    });
    field.onblur = () => setTimeout(() => study.stopTyping());
  }
}
