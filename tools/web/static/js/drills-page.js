// The drills: the classic endings, and a form for one mined from the tables.

import { Board } from "./board/board.js";
import { leaving } from "./common/buttons.js";
import { byId, element, twoLines } from "./common/dom.js";
import { memory } from "./common/memory.js";
import { reporting } from "./common/notice.js";
import { ProgressBar } from "./common/progress.js";
import { get, job, latestOnly, persist, post } from "./common/server.js";
import { capital } from "./common/words.js";
import { keepSeat, ownName } from "./play/seats.js";
import "./saving/status.js";

const board = new Board(byId("board"));
const progress = new ProgressBar(byId("mining"));
const fields = byId("mined").elements;
const variant = byId("variant");
const latest = latestOnly();

function preview(drill) {
  board.turnTo(drill.color);
  board.show(drill);
}

function row(drill) {
  const { number, title, color, goal, squares } = drill;
  const task = goal ? `${capital(color)} to ${goal}` : `Needs the tables of ${squares.replaceAll(".", "").length} pieces`;
  const handlers = {
    disabled: !goal,
    onclick: leaving(async () => keepSeat(await post("/drills/classic", { number, name: ownName() }))),
    onpointerenter: () => preview(drill),
    onfocus: () => preview(drill),
  };
  return element("li", {}, element("button", handlers, element("i", { className: `chip ${color}` }), twoLines(title, task)));
}

async function mine() {
  const choices = { pieces: Number(fields.pieces.value), length: fields.span.value };
  memory.set("drill", choices);
  const seated = await progress.during("Searching", (options) => job("/drills/mined", { ...choices, variant: variant.value, name: ownName() }, options));
  return seated && keepSeat(seated);
}

async function open() {
  byId("classics").replaceChildren(element("li", { className: "quiet waiting" }, "Preparing the tables…"));
  byId("mined").hidden = byId("more-tables").hidden = true;
  const { classics, sizes } = await latest(persist(() => get(`/drills?variant=${variant.value}`)));
  byId("classics").replaceChildren(...classics.map(row));
  preview(classics[0]);
  const { pieces, length } = memory.get("drill", { length: "short" });
  fields.pieces.replaceChildren(...sizes.map((size) => element("option", { value: size, selected: size === pieces }, `${size} pieces`)));
  fields.span.value = length;
  byId("mined").hidden = !sizes.length;
  byId("build").textContent = `crownhead tb build --pieces 6${variant.value === "english" ? "" : ` --variant ${variant.value}`}`;
  byId("more-tables").hidden = classics.every((drill) => drill.goal);
}

byId("mined").onsubmit = leaving(mine);
variant.value = memory.get("drill variant") ?? memory.get("choices")?.variant ?? "english";
variant.onchange = reporting(() => (memory.set("drill variant", variant.value), open()));
reporting(open)();
