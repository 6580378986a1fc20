// The first page: the form for a new game, and the games that this browser has a seat in.

import { Board } from "./board/board.js";
import { leaving } from "./common/buttons.js";
import { byId } from "./common/dom.js";
import { memory } from "./common/memory.js";
import { reporting } from "./common/notice.js";
import { latestOnly, post } from "./common/server.js";
import { showGames } from "./play/game-list.js";
import { wireLevel } from "./play/level.js";
import { keepSeat } from "./play/seats.js";
import "./saving/status.js";
import { studyList } from "./study/study-list.js";

const form = byId("new-game");
const fields = form.elements;
const board = new Board(byId("board"));
const latestStart = latestOnly();
const listStudies = studyList(byId("own-studies"));

function showChoices() {
  const mode = fields.mode.value;
  for (const field of form.querySelectorAll("[data-modes]")) field.hidden = !field.dataset.modes.includes(mode);
  const isGiveaway = fields.variant.value === "giveaway";
  byId("giveaway-note").hidden = !isGiveaway;
  for (const ballot of form.querySelectorAll(".ballot")) ballot.hidden = ballot.disabled = isGiveaway;
  if (fields.start.selectedOptions[0]?.disabled) fields.start.value = "go-as-you-please";
  fields.fen.required = fields.start.value === "position";
  byId("fen-field").hidden = !fields.fen.required;
  board.turnTo(mode !== "local" && fields.color.value === "white" ? "white" : "black");
}

async function showStart() {
  const place = fields.fen.required ? { fen: fields.fen.value } : {};
  // A half-typed position is no fault yet: the server says what is wrong when the game is started.
  await latestStart(post("/position", place)).then((position) => board.show(position), () => {});
}

async function start() {
  const { fen, ...choices } = Object.fromEntries(new FormData(form));
  memory.set("choices", { ...choices, start: fields.fen.required ? "go-as-you-please" : choices.start });
  // Back returns to the form as it was sent, even where the browser makes the page afresh.
  history.replaceState({ ...choices, fen }, "");
  // The players at one device have names of their own, which are not the user's.
  const { first_name, ...sent } = choices;
  const seat = choices.mode === "local" && { color: "black", name: first_name };
  return keepSeat(await post("/games", { ...sent, ...seat, fen, skill: Number(choices.skill) }));
}

async function showLists() {
  await showGames();
  await listStudies();
}

const { fen, variant } = Object.fromEntries(new URLSearchParams(location.search));
const presets = history.state ?? { ...memory.get("choices"), ...(fen && { start: "position", fen, variant: "english" }), ...(variant && { variant }) };
for (const [name, value] of Object.entries(presets)) if (fields[name]) fields[name].value = value;

form.addEventListener("input", ({ target }) => {
  showChoices();
  if (target === fields.fen || target === fields.start) showStart();
});
form.addEventListener("submit", leaving(start));
wireLevel(fields.skill, byId("level"));
showChoices();
showStart();
// Back may bring the page out of the browser's cache, with no script run again.
addEventListener("pageshow", reporting(showLists));
