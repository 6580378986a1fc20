// Says in the masthead whether all is saved, and lists the edits that were refused. Every page has this.

import { element, span } from "../common/dom.js";
import { capital } from "../common/words.js";
import { adoptOldDrafts } from "./old-drafts.js";
import { discard, edits, isStalled, retry, watchOutbox } from "./outbox.js";

const status = element("span", { id: "saving", role: "status" });
const list = element("ul");
const hide = element("button", { className: "small", onclick: () => (panel.hidden = true) }, "Hide");
const heading = element("div", { className: "spread" }, element("h2", {}, "Not saved"), hide);
const panel = element("section", { id: "refused", className: "card", ariaLabel: "Not saved", hidden: true }, heading, list);
let page = { isKept: false, answersFor: () => false };
let [said, listed] = ["", ""];

/** `isKept` says that the page shows something stored. It `answersFor` the refusals that it shows by itself. */
export function showSaving(about) {
  page = { ...page, ...about };
  show();
}

/** Typing makes an edit at each pause. Those of one `field` are shown as one, by the last. */
function groups(refused) {
  const found = new Map();
  for (const edit of refused) {
    const key = edit.field ? `${edit.target} ${edit.field}` : edit.slot;
    found.set(key, [...(found.get(key) ?? []), edit]);
  }
  return [...found.values()];
}

function row(group) {
  const { words, text, address, refusal } = group.at(-1);
  const choice = (label, action) => element("button", { onclick: () => group.forEach((edit) => action(edit)) }, label);
  return element(
    "li",
    {},
    element("p", {}, element("a", { href: address }, words), ": ", span("fault", `${capital(refusal.cause)}.`)),
    text && element("textarea", { value: text, readOnly: true, ariaLabel: "What you wrote" }),
    element("div", { className: "buttons small" }, choice("Try again", retry), choice("Discard", discard)),
  );
}

function show() {
  const all = edits();
  const [unsent, refused] = [all.filter((edit) => !edit.refusal), all.filter((edit) => edit.refusal)];
  const shown = groups(refused.filter((edit) => !page.answersFor(edit)));
  let words = page.isKept ? "Saved" : "";
  if (unsent.length) words = isStalled() ? `${unsent.length} waiting` : "Saving…";
  else if (refused.length) words = "Not saved";
  status.className = refused.length || isStalled() ? "fault" : "quiet";

  const ids = shown.map((group) => group.at(-1).id);
  if (`${words} ${ids}` === said) return;
  status.replaceChildren(shown.length ? element("button", { onclick: () => (panel.hidden = false) }, words) : words);
  if (String(ids) !== listed) list.replaceChildren(...shown.map(row));
  panel.hidden = !ids.length || (panel.hidden && ids.every((id) => listed.includes(id)));
  [said, listed] = [`${words} ${ids}`, String(ids)];
}

document.querySelector(".masthead").append(status);
document.body.append(panel);
watchOutbox(show);
adoptOldDrafts();
show();
