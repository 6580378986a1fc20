// The studies that this browser may use, the latest first.

import { ConfirmingButton } from "../common/buttons.js";
import { element, span } from "../common/dom.js";
import { download } from "../common/download.js";
import { browserToken } from "../common/memory.js";
import { reporting } from "../common/notice.js";
import { get, latestOnly } from "../common/server.js";
import { counted, joined, known, pairing, variantWords, when } from "../common/words.js";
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

  let rows = new Map();

  function row(id) {
    const address = `/analysis?study=${id}`;
    const remove = element("button", { className: "small" }, "Delete");
    const text = span("text", span("title"), span("quiet"));
    const item = element("li", { className: "with-action" }, element("a", { href: address }, text), remove);
    new ConfirmingButton(remove, () => {
      const words = `Deleting ${text.firstChild.textContent}`;
      send({ target: `/studies/${id}`, action: "delete", body: {}, token: browserToken(), words, address });
      item.remove();
      return onDelete(id);
    });
    return item;
  }

  async function fill() {
    const { studies } = await latest(get("/studies", browserToken()));
    const doomed = waiting().filter(({ action }) => action === "delete");
    const left = studies.filter(({ id }) => !doomed.some(({ target }) => target.endsWith(id)));
    // The rows stay while their words change, or a click that spanned the change would be lost.
    rows = new Map(left.map(({ id }) => [id, rows.get(id) ?? row(id)]));
    for (const study of left) {
      const [title, detail] = rows.get(study.id).querySelector(".text").children;
      title.textContent = nameOf(study);
      detail.textContent = joined(when(study.changed), variantWords(study.variant), known(study.tags.Event), counted(study.moves, "move"));
    }
    const items = [...rows.values()];
    if (items.length !== list.children.length || items.some((item, index) => item !== list.children[index])) list.replaceChildren(...items);
    none.hidden = left.length > 0;
    save.hidden = !left.length;
  }

  save.onclick = reporting(saveAll);
  // What was typed just before this list was opened arrives after it.
  watchOutbox(({ edit }) => edit && edit.action !== "delete" && root.matches(":not(dialog), [open]") && fill().catch(() => {}));
  return fill;
}
