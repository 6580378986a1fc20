// The games that this browser has a seat in: all that are unfinished, and then the latest of the others.

import { moveNumber } from "../board/move-list.js";
import { byId, element, span, twoLines } from "../common/dom.js";
import { reporting } from "../common/notice.js";
import { get, post } from "../common/server.js";
import { capital, joined, opponent, resultWords, variantWords, when } from "../common/words.js";
import { gameCode } from "./game-status.js";
import { seatIn, seatedGames } from "./seats.js";

const FINISHED_AT_ONCE = 8;
const IDS_AT_ONCE = 1000;

function title({ mode, seats, drill }, color) {
  if (drill) return `Drill: ${drill.title}`;
  const { black, white } = seats;
  if (mode === "local") return black.name || white.name ? `${black.name || "Black"} – ${white.name || "White"}` : "At this device";
  const other = seats[opponent(color)];
  return `Against ${other.skill === null ? other.name || "a friend" : `${other.name}, level ${other.skill}`}`;
}

function state({ seats, position, ending }, colors) {
  if (ending) return resultWords(ending);
  if (seats.black.free || seats.white.free) return "Not joined";
  return colors.length === 1 && colors[0] === position.turn ? "Your move" : `${capital(position.turn)} to move`;
}

async function row({ id, changed }) {
  const game = await get(`/games/${id}/summary`);
  const { colors } = seatIn(id);
  const reached = game.ply ? `${moveNumber(game.first_ply + game.ply)} ${game.position.move.text}` : "No moves";
  const text = twoLines(title(game, colors[0]), joined(when(changed), variantWords(game.variant), reached, gameCode(id)));
  const parts = [element("i", { className: `chip ${colors[0]}` }), text, span("quiet", state(game, colors))];
  return element("li", {}, element("a", { href: `/game/${id}` }, ...parts));
}

async function index() {
  const [ids, games] = [seatedGames(), []];
  while (ids.length) games.push(...(await post("/games/index", { ids: ids.splice(0, IDS_AT_ONCE) })).games);
  return games.sort((one, other) => one.finished - other.finished || other.changed - one.changed);
}

export async function showGames(finishedShown = FINISHED_AT_ONCE) {
  const games = await index();
  const shown = games.filter((game) => !game.finished).length + finishedShown;
  // A game that cannot be read must not hide the others.
  const rows = await Promise.allSettled(games.slice(0, shown).map(row));
  byId("recent-games").replaceChildren(...rows.flatMap((row) => row.value ?? []));
  byId("recent").hidden = !games.length;
  byId("older").hidden = games.length <= shown;
  byId("older").onclick = reporting(() => showGames(2 * finishedShown));
}
