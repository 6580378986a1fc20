// A study as one side's repertoire: what a check of it has found, and the way to practise it.

import { moveNumber } from "../board/move-list.js";
import { byId, element, twoLines } from "../common/dom.js";
import { tabMemory } from "../common/memory.js";
import { reporting } from "../common/notice.js";
import { ProgressBar } from "../common/progress.js";
import { redraw } from "../common/redraw.js";
import { counted } from "../common/words.js";
import { childBy } from "../study/game-tree.js";

const named = (node) => `${moveNumber(node.ply)} ${node.move}`;

export class RepertoirePanel {
  #listener;
  #progress = new ProgressBar(byId("checking"));
  #study = null;
  #node = null;
  #isRunning = false;

  /** `listener` has `onChoose` for a step's id, `onReply` for a node and a move, `onPractise`, and `onChecked`. */
  constructor(listener) {
    this.#listener = listener;
    byId("check").onclick = reporting(() => this.#check());
    byId("practise").onclick = reporting(() => listener.onPractise(this.#side));
    byId("own-side").onchange = () => {
      this.#progress.cancel();
      tabMemory.set(`side.${this.#study.view.id}`, this.#side);
      listener.onChecked();
    };
  }

  /** The marks of the faulty moves, by id. */
  get marks() {
    return new Map(this.#found?.faults.map(({ id, mark }) => [id, mark]));
  }

  show(study, node) {
    if (study !== this.#study) {
      this.#progress.cancel();
      const side = tabMemory.get(`side.${study.view.id}`) ?? study.tree.record.tags.Repertoire ?? "";
      byId("own-side").value = side.trim().toLowerCase() === "white" ? "white" : "black";
    }
    [this.#study, this.#node] = [study, node];
    byId("practise").disabled = !study.tree.root.children.length;
    byId("check").disabled = byId("practise").disabled || this.#isRunning;

    const found = this.#found;
    const faults = found?.faults.flatMap((fault) => this.#faultRow(fault)) ?? [];
    const gaps = found?.gaps.flatMap((gap) => this.#gapRow(gap)) ?? [];
    const words = found ? summary(found) : "";
    if (byId("checked").textContent !== words) byId("checked").textContent = words;
    const list = byId("findings");
    redraw(list, () => {
      const focused = [...list.querySelectorAll("button")].indexOf(document.activeElement);
      list.replaceChildren(...faults, ...gaps);
      list.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
    });
  }

  get #side() {
    return byId("own-side").value;
  }

  /** The last check, if it was of this study, side and draw rules. */
  get #found() {
    const last = tabMemory.get("check");
    return last?.of === this.#subject ? last : null;
  }

  get #subject() {
    return `${this.#study.view.id} ${this.#side} ${this.#study.tree.record.draw_rules}`;
  }

  async #check() {
    const [study, of] = [this.#study, this.#subject];
    this.#isRunning = byId("check").disabled = true;
    try {
      const found = await this.#progress.during("Checking", (options) => study.check(this.#side, options));
      if (found) tabMemory.set("check", { ...found, of });
    } finally {
      this.#isRunning = false;
      this.#listener.onChecked();
    }
  }

  #choice(node, ...parts) {
    return element("button", { onclick: () => this.#listener.onChoose(node.id), ariaCurrent: node === this.#node ? "true" : null }, ...parts);
  }

  #faultRow({ id, mark, judgement }) {
    const node = this.#study.tree.node(id);
    return node ? element("li", {}, this.#choice(node, twoLines(named(node) + mark, judgement))) : [];
  }

  /** A reply leaves the row once it has an answer. */
  #gapRow({ id, replies }) {
    const node = this.#study.tree.node(id);
    const open = replies.filter((move) => node && !childBy(node, move)?.children.length);
    if (!open.length) return [];
    const where = node.parent ? `After ${named(node)}` : "At the start";
    const reply = (move) =>
      element("button", { className: "reply", ariaLabel: `${where}, answer ${move}`, onclick: () => this.#listener.onReply(node, move) }, move);
    return element("li", { className: "gap" }, this.#choice(node, where), ...open.map(reply));
  }
}

function summary({ moves_checked, faults, gaps, more_gaps }) {
  const judged = `${counted(moves_checked, "move")} checked, ${faults.length || "none"} faulty.`;
  if (!gaps.length) return `${judged} Every sound reply has an answer.`;
  return `${judged} Sound replies were unanswered in ${more_gaps ? "over " : ""}${counted(gaps.length, "position")}: press one to add it.`;
}
