// The edits that the server has not confirmed. They wait in the browser's storage, and any open page sends them.
//
// An edit has an `id`, by which the server applies it only once, a `target`, which is a game's or a study's path,
// an `action` and its `body`. `words` and `text` show it to the user if it is refused. Each target's edits are sent
// in order. One that is refused gets a `refusal`, and stands aside until the user tries it again or discards it.

import { memory, randomHex } from "../common/memory.js";
import { pause, post } from "../common/server.js";

const KEY = "edit.";
const ID_BYTES = 12;
const TYPING_PAUSE_MS = 800;
// Another tab may send an edit as soon as it is due, so it is left alone for this long before that.
const MARGIN_MS = 200;

const listeners = new Set();
const unstored = new Map(); // what the browser had no room for
const sending = new Set();
const failures = new Map();
let timer;

export const newId = () => randomHex(ID_BYTES);

/** All of them, or those of one target, in the order in which they were made. */
export function edits(target) {
  const slots = new Set([...memory.namesAfter(KEY), ...unstored.keys()]);
  const all = [...slots].map(stored).filter((edit) => edit && (!target || edit.target === target));
  return all.sort((one, other) => one.made - other.made);
}

export const waiting = (target) => edits(target).filter((edit) => !edit.refusal);
export const isStalled = () => waiting().some((edit) => failures.has(edit.target));

/** The listener hears of every change, and gets the `edit` and `reply` if this tab has just had one confirmed. */
export function watchOutbox(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Returns the edit as it waits. One that `isTyping` is held back a moment, so that it can be amended. */
export function send(edit, { isTyping = false } = {}) {
  const made = Math.max(Date.now(), (edits().at(-1)?.made ?? 0) + 1);
  return put({ ...edit, id: newId(), slot: newId(), made, due: isTyping ? Date.now() + TYPING_PAUSE_MS : 0 });
}

export const canAmend = (edit) => stored(edit.slot)?.due > Date.now() + MARGIN_MS;
export const amend = (edit) => put({ ...edit, id: newId(), due: Date.now() + TYPING_PAUSE_MS });
export const release = (edit) => canAmend(edit) && put({ ...stored(edit.slot), due: 0 });

/** The server remembers a refusal, so a second try needs a new id. After a fault, the first may have been applied. */
export const retry = ({ refusal, ...edit }) => put({ ...edit, id: refusal.status < 500 ? newId() : edit.id });

export function discard({ slot }, news) {
  memory.forget(KEY + slot);
  unstored.delete(slot);
  changed(news);
}

/** Waits until a target's edits have all been answered. It throws if the server cannot be reached. */
export function delivered(target) {
  failures.delete(target);
  return new Promise((resolve, reject) => {
    function check() {
      if (!waiting(target).length) resolve();
      else if (failures.has(target)) reject(new Error("The server cannot be reached: your changes wait in this browser"));
      else return;
      stop();
    }
    const stop = watchOutbox(check);
    check();
  });
}

const stored = (slot) => unstored.get(slot) ?? memory.get(KEY + slot);

function put(edit) {
  if (memory.set(KEY + edit.slot, edit)) unstored.delete(edit.slot);
  else unstored.set(edit.slot, edit);
  changed();
  return edit;
}

function changed(news) {
  for (const listener of [...listeners]) listener(news ?? {});
  sendDue();
}

function sendDue() {
  const firsts = new Map(waiting().toReversed().map((edit) => [edit.target, edit]));
  let next = Infinity;
  for (const edit of firsts.values()) {
    const wait = edit.due - Date.now();
    // A longer wait than was asked for means that the clock has been put back.
    if (wait > 0 && wait <= TYPING_PAUSE_MS) next = Math.min(next, wait);
    else if (!sending.has(edit.target)) deliver(edit);
  }
  clearTimeout(timer);
  if (next < Infinity) timer = setTimeout(sendDue, next);
}

async function deliver(edit) {
  const { id, target, action, body, token } = edit;
  sending.add(target);
  const [reply, error] = await post(`${target}/${action}`, { ...body, id }, token).then(
    (reply) => [reply],
    (error) => [null, error],
  );
  if (error?.isUnreachable) {
    const count = failures.get(target) ?? 0;
    failures.set(target, count + 1);
    changed();
    await new Promise((resolve) => setTimeout(resolve, pause(count)));
  } else {
    failures.delete(target);
  }
  sending.delete(target);
  // Another tab may have had the answer first.
  if (error?.isUnreachable || stored(edit.slot)?.id !== id) changed();
  else if (error) put({ ...edit, refusal: { cause: error.message, status: error.status } });
  else discard(edit, { edit, reply });
}

addEventListener("storage", ({ key }) => (key ?? KEY).includes(KEY) && changed());
addEventListener("pageshow", () => changed());
addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());
