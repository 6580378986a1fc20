// The first page: the form for a new game, and the games that this browser has a seat in.

import { Board } from "./board.js";
import { byId, element, span } from "./dom.js";
import { keepSeat, memory, recentGames, seatIn } from "./memory.js";
import { reporting } from "./notice.js";
import { get, post } from "./server.js";
import { capital, opponent, resultWords } from "./words.js";

const LEVELS = [
  [20, "Full strength"],
  [13, "Very strong"],
  [8, "Strong"],
  [4, "Steady"],
  [2, "Casual"],
  [0, "Beginner"],
];

const form = byId("new-game");
const fields = form.elements;
const board = new Board(byId("board"));

function showChoices() {
  const [mode, skill] = [fields.mode.value, Number(fields.skill.value)];
  for (const field of form.querySelectorAll("[data-modes]")) field.hidden = !field.dataset.modes.includes(mode);
  byId("level").value = `${skill} · ${LEVELS.find(([least]) => skill >= least)[1]}`;
  byId("name-label").textContent = mode === "local" ? "Black's name" : "Your name";
  fields.fen.required = fields.start.value === "position";
  byId("fen-field").hidden = !fields.fen.required;
  board.turnTo(mode !== "local" && fields.color.value === "white" ? "white" : "black");
}

async function showStart() {
  const place = fields.fen.required ? { fen: fields.fen.value } : {};
  // A half-typed position is no fault yet: the server says what is wrong when the game is started.
  await post("/position", place).then((position) => board.show(position), () => {});
}

async function start(event) {
  event.preventDefault();
  const { fen, ...choices } = Object.fromEntries(new FormData(form));
  memory.set("choices", { ...choices, start: fields.fen.required ? "go-as-you-please" : choices.start });
  const color = choices.mode === "local" ? "black" : choices.color;
  const seated = await post("/games", { ...choices, color, fen, skill: Number(choices.skill) });
  keepSeat(seated);
  location.assign(`/game/${seated.game.id}`);
}

function gameRow({ id, mode, seats, history, ending }) {
  const [color] = seatIn(id).colors;
  const other = seats[opponent(color)];
  const against = other.skill === null ? other.name || "a friend" : `${other.name}, level ${other.skill}`;
  const title = mode === "local" ? "At this device" : `Against ${against}`;
  const state = ending ? resultWords(ending) : `${capital(history.at(-1).turn)} to move`;
  const parts = [element("i", { className: `chip ${color}` }), span("text", title), span("quiet", state)];
  return element("li", {}, element("a", { href: `/game/${id}` }, ...parts));
}

async function showRecentGames() {
  const rows = await Promise.allSettled(recentGames().map((id) => get(`/games/${id}`).then(gameRow)));
  byId("recent-games").replaceChildren(...rows.flatMap((row) => row.value ?? []));
  byId("recent").hidden = !byId("recent-games").hasChildNodes();
}

const fen = new URLSearchParams(location.search).get("fen");
const presets = { ...memory.get("choices"), ...(fen && { start: "position", fen }) };
for (const [name, value] of Object.entries(presets)) if (fields[name]) fields[name].value = value;

form.addEventListener("input", ({ target }) => {
  showChoices();
  if (target === fields.fen || target === fields.start) showStart();
});
form.addEventListener("submit", reporting(start));
showChoices();
showStart();
showRecentGames();
