// A game: it shows whichever version the server sent last, and sends the player's moves.

import { Board } from "./board/board.js";
import { addControls } from "./board/controls.js";
import { MoveEntry } from "./board/entry.js";
import { watchGestures } from "./board/gestures.js";
import { fillList, moveButton } from "./board/move-list.js";
import { showPlayers } from "./board/players.js";
import { byId, element, span, wantsMotion } from "./common/dom.js";
import { browserToken, memory } from "./common/memory.js";
import { reporting, tell } from "./common/notice.js";
import { connect, get, persist, post } from "./common/server.js";
import { capital, plies } from "./common/words.js";
import { GameActions } from "./play/game-actions.js";
import { status, terms } from "./play/game-status.js";
import { keepSeat, ownName, seatIn } from "./play/seats.js";
import { send, waiting, watchOutbox } from "./saving/outbox.js";
import { showSaving } from "./saving/status.js";

// A weak level answers faster than the eye can follow.
const REPLY_PAUSE_MS = 550;
// An edit that the server confirms sooner than this is never shown as being on its way.
const SENDING_MS = 200;
const NAME_LENGTH = 40;

const id = location.pathname.split("/").at(-1);
const target = `/games/${id}`;
const board = new Board(byId("board"));
const entry = new MoveEntry(board, play);
let seat = { token: null, colors: [] };
let game = null;
let actions = null;
let earlier = null; // the ply on show, when it is not the latest
let offered = null;
let sent = { ply: -1, until: 0 };
let hinted = null;
let trouble = null;

const shownPly = () => earlier ?? game.ply;

function lookAt(ply) {
  earlier = ply < game.ply ? ply : null;
  render();
}

const steps = {
  first: () => lookAt(0),
  back: () => lookAt(shownPly() - 1),
  forward: () => lookAt(shownPly() + 1),
  last: () => lookAt(game.ply),
};
const enableSteps = addControls(byId("controls"), board, steps, () => game && render());

function receive(version) {
  if (game && version.version <= game.version) return;
  const wait = sent.until - performance.now();
  if (wait > 0 && version.ply > sent.ply + 1) return void setTimeout(() => receive(version), wait);
  if (version.ply !== game?.ply) earlier = hinted = null;
  game = version;
  render();
}

function act(action, body, words) {
  send({ target, action, body, words, token: seat.token, address: location.pathname });
}

function play({ text }) {
  sent = { ply: game.ply, until: performance.now() + (wantsMotion() ? REPLY_PAUSE_MS : 0) };
  offered = null; // the entry has moved the piece, which a refusal must put back
  act("move", { move: text, ply: game.ply, fen: game.position.fen }, `The move ${text}`);
}

const isSlow = ({ made }) => Date.now() - made >= SENDING_MS;
const waitingMove = () => waiting(target).find(({ action, body }) => action === "move" && body.ply === game.ply);

function followOutbox({ edit, reply }) {
  if (edit?.target === target) receive(reply);
  if (!waiting(target).every(isSlow)) setTimeout(render, SENDING_MS + 1);
  // While the computer's answer is held back, the piece stays where the player put it.
  if (performance.now() >= sent.until) render();
  else setTimeout(render, sent.until - performance.now() + 1);
}

async function hint() {
  const { version, move } = await post(`/games/${id}/hint`, {}, seat.token);
  if (version === game.version) hinted = move;
  render();
}

function rename(color) {
  const isOwn = game.mode !== "local";
  const name = prompt(isOwn ? "Your name" : `${capital(color)}'s name`, game.seats[color].name)?.slice(0, NAME_LENGTH).toWellFormed();
  if (name === undefined) return;
  if (isOwn) memory.set("choices", { ...memory.get("choices"), name });
  act("name", { color, name }, `The name ${name}`);
}

function player(color) {
  const { name, skill, free } = game.seats[color];
  if (free) return { note: "Free seat" };
  if (skill !== null) return { name, note: game.drill ? "Perfect play" : `Level ${skill}` };
  const label = name ? "Rename" : game.mode === "local" ? "Add a name" : "Add your name";
  return { name, note: seat.colors.includes(color) && element("button", { onclick: () => rename(color) }, label) };
}

function presentStatus() {
  const slow = waiting(target).find(isSlow);
  if (slow) return ["Sending…", `${slow.words} has not reached the server yet. It is kept in this browser.`];
  if (trouble) return trouble;
  if (earlier !== null) return ["An earlier position", `This was ${plies(game.ply - earlier)} before the latest.`];
  const [headline, detail] = status(game, seat.colors);
  return [headline, hinted && !game.ending ? `Hint: try ${hinted.text}.` : detail];
}

function showStatus([headline, detail]) {
  byId("headline").textContent = headline;
  byId("detail").textContent = detail;
  document.title = `${headline} · Crownhead`;
}

function render() {
  const position = game.history[shownPly()];
  const moving = waitingMove();
  const unconfirmed = moving && isSlow(moving) && game.legal.find(({ text }) => text === moving.body.move);
  const legal = earlier === null && !moving && seat.colors.includes(position.turn) ? game.legal : [];
  // News that leaves the position alone, such as a new name, must not undo a half-entered chain.
  const offer = `${shownPly()} ${position.fen} ${legal.length}`;
  if (offer !== offered && (!moving || isSlow(moving))) entry.offer(position, legal);
  offered = moving ? null : offer;
  board.root.classList.toggle("earlier", earlier !== null);
  board.mark("unconfirmed", unconfirmed && earlier === null ? unconfirmed.path : []);
  board.pointAlong(legal.length ? hinted?.path : null);
  byId("latest").hidden = earlier === null;

  const turn = game.ending && earlier === null ? null : position.turn;
  showPlayers(board, { ...position, turn }, { black: player("black"), white: player("white") });
  showStatus(presentStatus());
  actions.show(game, seat.colors, { canMove: legal.length > 0, isSending: waiting(target).length > 0 });
  enableSteps({ back: shownPly() > 0, forward: earlier !== null });
  byId("terms").textContent = terms(game);
  fillList(byId("moves"), game.history.slice(1).map(listedMove));
}

function listedMove({ move }, index) {
  const [shown, ply] = [index + 1, game.first_ply + index + 1];
  const step = moveButton({ text: move.text, ply, opens: !index, isCurrent: shown === shownPly(), onclick: () => lookAt(shown) });
  if (!index && ply % 2 === 0) step.firstChild.after(span("")); // a reply stands in the second column
  return step;
}

const patiently = (ask) => persist(ask, () => showStatus(["Reconnecting…", "The server cannot be reached. Trying again."]));

/**
 * A link preview runs no scripts, so only a real visitor takes the free seat. The token exists before the
 * request does, so asking again after a lost reply gets the same seat.
 */
async function takeSeat({ mode }) {
  if (seatIn(id) || mode !== "link") return;
  try {
    const seated = await patiently(() => post(`/games/${id}/join`, { name: ownName() }, browserToken()));
    keepSeat(seated);
    return seated.game;
  } catch (error) {
    if (error.status !== 409) tell(error.message); // otherwise there is no seat left, and this visitor watches
  }
}

async function open() {
  let first;
  try {
    first = await patiently(() => get(`/games/${id}`));
  } catch (error) {
    byId("again").hidden = false;
    const isMissing = error.status === 404;
    return showStatus(isMissing ? ["No game here", "Check the link, or start a new game."] : ["The game cannot be shown", `${capital(error.message)}.`]);
  }
  const joined = await takeSeat(first);
  seat = seatIn(id) ?? seat;
  board.turnTo(seat.colors[0] ?? "black");
  actions = new GameActions(first, seat, act, hint);
  byId("latest").onclick = steps.last;
  watchGestures(board, () => entry);
  receive(joined ?? first);
  showSaving({ isKept: seat.colors.length > 0 });
  watchOutbox(followOutbox);
  followOutbox({});
  // A phone that has slept can be slow to notice that its connection is dead.
  document.addEventListener("visibilitychange", () => document.hidden || get(`/games/${id}`).then(receive, () => {}));
  connect(`/games/${id}/watch`, {
    onMessage(message) {
      trouble = message.error ? ["Not connected", `The server says: ${message.error}.`] : null;
      if (!trouble) receive(message);
      showStatus(presentStatus());
    },
    onClose() {
      game.version = -1; // whatever the server has when it returns is the truth
      trouble = ["Reconnecting…", "The connection was lost. The game is kept on the server."];
      showStatus(presentStatus());
    },
  });
}

enableSteps({ back: false, forward: false });
reporting(open)();
