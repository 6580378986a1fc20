// The studies that this browser may use, the latest first.

import { ConfirmingButton } from "../common/buttons.js";
import { element, twoLines } from "../common/dom.js";
import { download } from "../common/download.js";
import { browserToken } from "../common/memory.js";
import { reporting } from "../common/notice.js";
import { get, latestOnly } from "../common/server.js";
import { counted, joined, known, pairing, when } from "../common/words.js";
import { delivered, send, waiting, watchOutbox } from "../saving/outbox.js";

const latest = latestOnly();

export const nameOf = ({ title, tags, begins }) => title || pairing(tags) || begins.join(" ") || "A position";

async function saveAll() {
  await Promise.all(waiting().map(({ target }) => delivered(target)));
  download("crownhead-studies.pdn", await get("/studies/pdn", browserToken()));
}

/** `root` holds the list. `onDelete` is told the id of a study that is being deleted. Returns what fills it. */
export function studyList(root, onDelete = () => {}) {
  const [list, none, save] = ["ul", ".none", ".save-all"].map((part) => root.querySelector(part));

  function row(study) {
    const { id, tags, moves, changed } = study;
    const [name, address] = [nameOf(study), `/analysis?study=${id}`];
    const text = twoLines(name, joined(when(changed), known(tags.Event), counted(moves, "move")));
    const remove = element("button", { className: "small" }, "Delete");
    const item = element("li", { className: "with-action" }, element("a", { href: address }, text), remove);
    new ConfirmingButton(remove, () => {
      send({ target: `/studies/${id}`, action: "delete", body: {}, token: browserToken(), words: `Deleting ${name}`, address });
      item.remove();
      return onDelete(id);
    });
    return item;
  }

  async function fill() {
    const { studies } = await latest(get("/studies", browserToken()));
    const doomed = waiting().filter(({ action }) => action === "delete");
    const left = studies.filter(({ id }) => !doomed.some(({ target }) => target.endsWith(id)));
    list.replaceChildren(...left.map(row));
    none.hidden = left.length > 0;
    save.hidden = !left.length;
  }

  save.onclick = reporting(saveAll);
  // What was typed just before this list was opened arrives after it.
  watchOutbox(({ edit }) => edit && edit.action !== "delete" && root.matches(":not(dialog), [open]") && fill().catch(() => {}));
  return fill;
}
