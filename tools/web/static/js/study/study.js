// One study: the server's latest view of it, with the edits that are still on their way.

import { browserToken, tabMemory } from "../common/memory.js";
import { connect, get, job, persist, post } from "../common/server.js";
import { amend, canAmend, delivered, discard, edits, newId, release, send, watchOutbox } from "../saving/outbox.js";
import { TAB } from "../saving/tab.js";
import { preview } from "./preview.js";

const isMissing = (error) => [404, 410].includes(error?.status);
const unstoredView = (id, tree) => ({ id, tree, version: 0, changes: [], other_notes: [], review: null });

export class Study {
  /** By slot. A confirmed edit stays until a view that was asked for after that has come. */
  #edits = new Map();
  #cannotUndo = new Set();
  #typing = null;
  #fetching = Promise.resolve();
  #isStale = false;
  #onChange = null;
  #stops = [];
  /** The server no longer has it. */
  isGone = false;

  /** `origin` names the game that it is of: one played here, one in a file, or a loaded text. */
  constructor(view, origin = {}) {
    Object.assign(this, { view, origin });
    this.#readOutbox();
  }

  /** The browser's notes on the origin's game, unless there are none or `choices` asks for the `original`. */
  static async begin(origin, choices = {}) {
    return new Study(await post("/studies", { ...origin, ...choices }, browserToken()), origin);
  }

  static async load(id, origin, onTrouble) {
    const path = `/studies/${encodeURIComponent(id)}`;
    const begun = edits(path).find(({ action }) => action === "begin");
    const left = tabMemory.get("study");
    const known = left?.id === id ? left : begun && unstoredView(id, begun.body.tree);
    const ask = () => get(path, browserToken());
    return new Study(await (known ? ask().catch(() => known) : persist(ask, onTrouble)), origin);
  }

  /** Follows it, in this tab and in others, until `close`. */
  open(onChange) {
    this.#onChange = onChange;
    const socket = connect(`${this.#path}/watch`, { onMessage: () => this.refresh() });
    // With this, a reload can still offer to keep a study that has been deleted.
    const leave = () => tabMemory.set("study", this.view);
    addEventListener("pagehide", leave);
    this.#stops = [socket.close, watchOutbox(() => this.#readOutbox()), () => removeEventListener("pagehide", leave)];
    this.#readOutbox();
  }

  close() {
    this.#onChange = null;
    this.#stops.forEach((stop) => stop());
  }

  /** Whether it is stored, or on its way there. */
  get isBegun() {
    return this.view.version > 0 || this.#unseen.some(({ action }) => action === "begin");
  }

  get isEdited() {
    return Boolean(this.view.edited) || this.#unseen.some(({ body }) => body.tab);
  }

  /** The server's result and review are of the main line and the rules as it knows them. */
  get findings() {
    const isKnown = this.#unseen.every(({ action }) => ["begin", "comment", "title"].includes(action));
    const line = this.tree.mainLine();
    const { result, review } = this.view;
    const fits = review?.moves.length === line.length && review.moves.every(({ id }, ply) => id === line[ply].id);
    return { result: isKnown ? result : null, review: fits ? review : null };
  }

  /** Whether an edit was refused because the study is gone. It stays on show, so that it can be kept with it. */
  answersFor({ target, refusal }) {
    return target === this.#path && isMissing(refusal);
  }

  /** `shown` has the `words` for the edit, and any `text` that the user wrote. */
  change(action, body, shown, options) {
    this.#begin();
    return this.#send(action, { ...body, tab: TAB }, shown, options);
  }

  /** Keys that follow each other closely in one `field` of `shown` make one edit. */
  type(action, body, shown) {
    const last = this.#typing;
    if (last?.field === shown.field && last.body.text === body.was && canAmend(last)) {
      this.#typing = amend({ ...last, ...shown, body: { ...last.body, ...body, was: last.body.was } });
    } else {
      this.#typing = this.change(action, body, shown, { isTyping: true });
    }
  }

  stopTyping() {
    if (this.#typing) release(this.#typing);
    this.#typing = null;
  }

  /** The ids of the changes that this tab would take back by `undo` and by `redo`. */
  get ownChanges() {
    const unseen = this.#unseen.map(({ id, action, body }) => ({ id, kind: action, ...body }));
    const all = [...this.view.changes, ...unseen];
    const spent = new Set([...all.map(({ undoes }) => undoes), ...this.#cannotUndo]);
    const own = all.filter(({ tab }) => tab === TAB);
    const sinceWork = own.slice(own.findLastIndex(({ undoes }) => !undoes) + 1);
    return {
      undo: own.findLast(({ id, kind }) => kind !== "undo" && !spent.has(id))?.id,
      redo: sinceWork.findLast(({ id, kind }) => kind === "undo" && !spent.has(id))?.id,
    };
  }

  /** Stores what this tab has of a study that is gone as a new one, which it returns. */
  keep() {
    const copy = new Study({ ...unstoredView(newId(), this.tree.record), edited: true }, this.origin);
    copy.#begin();
    this.close();
    edits(this.#path).forEach((edit) => discard(edit));
    return copy;
  }

  async review(options) {
    await this.#deliver();
    if (await job(`${this.#path}/review`, {}, { ...options, token: browserToken() })) await this.refresh();
  }

  /** As the repertoire of a `side`. It gives null if it is cancelled. */
  async check(side, options) {
    await this.#deliver();
    return job(`${this.#path}/check`, { side }, { ...options, token: browserToken() });
  }

  async pdn() {
    await this.#deliver();
    return get(`${this.#path}/pdn`, browserToken());
  }

  /** One request is made at a time, so a view never gives way to an older one. */
  refresh() {
    if (!this.#isStale) this.#fetching = this.#fetching.then(() => this.#fetch());
    this.#isStale = true;
    return this.#fetching;
  }

  async #fetch() {
    this.#isStale = false;
    const confirmed = [...this.#edits.values()].filter((edit) => edit.isConfirmed);
    try {
      const view = await persist(() => this.#onChange && get(this.#path, browserToken()));
      if (!view) return;
      this.view = view;
      for (const { slot } of confirmed) this.#edits.delete(slot);
    } catch (error) {
      this.isGone ||= isMissing(error) && (this.view.version > 0 || confirmed.length > 0);
    }
    this.#show();
  }

  get #path() {
    return `/studies/${this.view.id}`;
  }

  /** The edits that stand, and that the view does not show yet. */
  get #unseen() {
    const seen = new Set(this.view.changes.map(({ id }) => id));
    const all = [...this.#edits.values()].filter((edit) => !seen.has(edit.id) && (!edit.refusal || this.answersFor(edit)));
    return all.sort((one, other) => one.made - other.made);
  }

  #readOutbox() {
    const present = new Map(edits(this.#path).map((edit) => [edit.slot, edit]));
    for (const [slot, edit] of this.#edits) {
      if (present.has(slot) || edit.isConfirmed) continue;
      if (edit.refusal) this.#edits.delete(slot);
      edit.isConfirmed = true;
      this.refresh();
    }
    for (const [slot, edit] of present) {
      this.#edits.set(slot, edit);
      if (edit.refusal?.status === 409) this.#cannotUndo.add(edit.body.undoes);
      this.isGone ||= this.answersFor(edit);
    }
    this.#show();
  }

  #show() {
    this.tree = preview(this.view.tree, this.#unseen);
    this.#onChange?.();
  }

  #begin() {
    if (!this.isBegun) this.#send("begin", { tree: this.view.tree, edited: Boolean(this.view.edited) }, { words: "A new study", field: "begin" });
  }

  #send(action, body, shown, options) {
    this.stopTyping();
    const address = `/analysis?study=${this.view.id}`;
    return send({ target: this.#path, action, body, token: browserToken(), address, ...shown }, options);
  }

  #deliver() {
    this.#begin();
    this.stopTyping();
    return delivered(this.#path);
  }
}
