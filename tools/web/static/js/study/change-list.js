// The latest changes of a study, from whichever tab. Any of them can be undone by name.

import { byId, element, twoLines } from "../common/dom.js";
import { joined } from "../common/words.js";
import { TAB } from "../saving/tab.js";

export class ChangeList {
  #study = null;
  #listed = null;

  constructor() {
    byId("history").onclick = () => {
      byId("changes").showModal();
      this.show(this.#study);
    };
  }

  show(study) {
    this.#study = study;
    const changes = study.view.changes.filter(({ words }) => words);
    byId("history").disabled = !changes.length;
    const listed = `${study.view.id} ${changes.at(-1)?.id}`;
    if (!byId("changes").open || listed === this.#listed) return;
    this.#listed = listed;
    const undone = new Set(study.view.changes.map(({ undoes }) => undoes));
    byId("change-list").replaceChildren(...changes.toReversed().map((change) => row(study, change, undone.has(change.id))));
  }
}

function row(study, { id, tab, kind, words }, isUndone) {
  const text = twoLines(words, joined(tab === TAB ? "This tab" : "Another tab", { undo: "an undo", redo: "a redo" }[kind]));
  function onclick() {
    study.change("undo", { undoes: id }, { words: "Undo", text: words });
    byId("changes").close();
  }
  const undo = element("button", { className: "small", disabled: isUndone, onclick }, isUndone ? "Undone" : "Undo");
  return element("li", { className: "with-action" }, text, undo);
}
