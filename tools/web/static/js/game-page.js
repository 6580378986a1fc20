// A game: it shows whichever version the server sent last, and sends the player's moves.

import { Board } from "./board.js";
import { addControls } from "./controls.js";
import { byId, element, wantsMotion } from "./dom.js";
import { MoveEntry } from "./entry.js";
import { showActions, wireActions } from "./game-actions.js";
import { status, terms } from "./game-status.js";
import { watchGestures } from "./gestures.js";
import { keepSeat, memory, seatIn } from "./memory.js";
import { fillList, moveButton } from "./move-list.js";
import { reporting, tell } from "./notice.js";
import { showPlayers } from "./players.js";
import { connect, get, post } from "./server.js";

// A weak level answers faster than the eye can follow.
const REPLY_PAUSE_MS = 550;

const id = location.pathname.split("/").at(-1);
const board = new Board(byId("board"));
const entry = new MoveEntry(board, play);
let seat = { token: null, colors: [] };
let game = null;
let reviewed = null; // the ply on show, when it is not the latest
let offered = null;
let sent = { ply: -1, until: 0 };
let trouble = null;

const latestPly = () => game.history.length - 1;
const shownPly = () => reviewed ?? latestPly();

function review(ply) {
  reviewed = ply < latestPly() ? ply : null;
  render();
}

const steps = {
  first: () => review(0),
  back: () => review(shownPly() - 1),
  forward: () => review(shownPly() + 1),
  last: () => review(latestPly()),
};
const enableSteps = addControls(byId("controls"), board, steps, () => game && render());

function receive(version) {
  if (game && version.version <= game.version) return;
  const wait = sent.until - performance.now();
  if (wait > 0 && version.history.length > sent.ply + 2) return void setTimeout(() => receive(version), wait);
  if (version.history.length !== game?.history.length) reviewed = null;
  game = version;
  render();
}

async function act(action, body = {}) {
  try {
    receive(await post(`/games/${id}/${action}`, body, seat.token));
  } catch (error) {
    tell(error.message);
    offered = null;
    render();
  }
}

function play(move) {
  sent = { ply: latestPly(), until: performance.now() + (wantsMotion() ? REPLY_PAUSE_MS : 0) };
  act("move", { move: move.text, ply: latestPly() });
}

function rename() {
  const name = prompt("Your name", game.seats[seat.colors[0]].name);
  if (name === null) return;
  memory.set("choices", { ...memory.get("choices"), name: name.slice(0, 40) });
  act("name", { name });
}

function player(color) {
  const { name, skill, free } = game.seats[color];
  if (free) return { note: "Free seat" };
  if (skill !== null) return { name, note: `Level ${skill}` };
  const isMe = game.mode !== "local" && seat.colors.includes(color);
  return { name, note: isMe && element("button", { onclick: rename }, name ? "Rename" : "Add your name") };
}

function showStatus([headline, detail]) {
  byId("headline").textContent = headline;
  byId("detail").textContent = detail;
  document.title = `${headline} · Crownhead`;
}

function render() {
  const position = game.history[shownPly()];
  const legal = reviewed === null && seat.colors.includes(position.turn) ? game.legal : [];
  // News that leaves the position alone, such as a new name, must not undo a half-entered chain.
  const offer = `${shownPly()} ${position.fen} ${legal.length}`;
  if (offer !== offered) entry.offer(position, legal);
  offered = offer;

  const turn = game.ending && reviewed === null ? null : position.turn;
  showPlayers(board, { ...position, turn }, { black: player("black"), white: player("white") });
  showStatus(trouble ?? status(game, seat.colors));
  showActions(game, seat.colors);
  enableSteps({ back: shownPly() > 0, forward: reviewed !== null });
  byId("terms").textContent = terms(game);
  const button = ({ move }, ply) =>
    move ? moveButton({ text: move.text, ply, isCurrent: ply === shownPly(), onclick: () => review(ply) }) : [];
  fillList(byId("moves"), game.history.flatMap(button));
}

/** A link preview runs no scripts, so only a real visitor takes the free seat. */
async function takeSeat({ seats, ending }) {
  if (seatIn(id) || ending || !(seats.black.free || seats.white.free)) return;
  try {
    const seated = await post(`/games/${id}/join`, { name: memory.get("choices")?.name ?? "" });
    keepSeat(seated);
    return seated.game;
  } catch (error) {
    if (error.status !== 409) throw error; // somebody else was quicker, so this visitor watches
  }
}

async function open() {
  const first = await get(`/games/${id}`).catch((error) => {
    showStatus(["No game here", "Check the link, or start a new game."]);
    byId("again").hidden = false;
    throw error;
  });
  const joined = await takeSeat(first).catch((error) => tell(error.message));
  seat = seatIn(id) ?? seat;
  board.turnTo(seat.colors[0] ?? "black");
  wireActions(first, act);
  watchGestures(board, () => entry);
  receive(joined ?? first);
  // A phone that has slept can be slow to notice that its connection is dead.
  document.addEventListener("visibilitychange", () => document.hidden || get(`/games/${id}`).then(receive, () => {}));
  connect(`/games/${id}/watch`, {
    onMessage(message) {
      trouble = message.error ? ["Not connected", `The server says: ${message.error}.`] : null;
      if (!trouble) receive(message);
      showStatus(trouble ?? status(game, seat.colors));
    },
    onClose() {
      game.version = -1; // whatever the server has when it returns is the truth
      trouble = ["Reconnecting…", "The connection was lost. The game is kept on the server."];
      showStatus(trouble);
    },
  });
}

enableSteps({ back: false, forward: false });
reporting(open)();
