// The fields for the comments of the move on show. There are several where two tabs have written at once.

import { element } from "../common/dom.js";
import { reporting } from "../common/notice.js";

export class CommentBoxes {
  #root;
  #before;
  #study = null;
  #node = null;
  /** The comment that each field stands for. */
  #comments = new WeakMap();

  /** With `before`, they are for the words that introduce a move, and show only where there are some. */
  constructor(root, { before }) {
    this.#root = root;
    this.#before = before;
  }

  /** The field in which the user is writing is left alone. */
  show(study, node) {
    const isSame = study === this.#study && study.tree.node(this.#node.id)?.id === node.id;
    [this.#study, this.#node] = [study, node];
    const fields = [...this.#root.children];
    const held = isSame && document.hasFocus() && fields.find((field) => field === document.activeElement);
    const comments = (this.#before ? node.comments_before : node.comments).filter((text) => !held || text !== this.#comments.get(held));
    if (!comments.length && !held && !this.#before) comments.push("");
    const free = fields.filter((field) => field !== held);
    // Words that were meant for one move must not go on in the next one's field.
    for (const field of free.splice(isSame ? comments.length : 0)) field.remove();
    comments.forEach((comment, index) => {
      const field = free[index] ?? this.#root.appendChild(this.#field());
      if (this.#comments.get(field) !== comment) field.value = comment;
      this.#comments.set(field, comment);
    });
  }

  #field() {
    const [study, { id, move = "the start" }, before] = [this.#study, this.#node, this.#before];
    const words = `Comment ${before ? "before" : "on"} ${move}`;
    const field = element("textarea", { ariaLabel: before ? "Comment before the move" : "Comment", placeholder: words, rows: 2 });
    field.oninput = reporting(() => {
      const [was, text] = [this.#comments.get(field), field.value.toWellFormed().trim()];
      if (text === was) return;
      this.#comments.set(field, text);
      study.type("comment", { at: id, text, was, before }, { words, text, field: `${id} ${before}` });
    });
    // By then the focus has arrived wherever it is going.
    field.onblur = () =>
      setTimeout(() => {
        if (document.activeElement !== field) study.stopTyping();
        this.show(this.#study, this.#node);
      });
    return field;
  }
}
