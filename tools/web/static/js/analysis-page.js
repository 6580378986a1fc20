// The analysis board: a game tree, the node on show, and the panels that follow it.

import { Board } from "./board.js";
import { addControls } from "./controls.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { EnginePanel } from "./engine-panel.js";
import { MoveEntry } from "./entry.js";
import { showExplorer } from "./explorer.js";
import { GameTree, endOfLine } from "./game-tree.js";
import { watchGestures } from "./gestures.js";
import { seatIn, tabMemory } from "./memory.js";
import { reporting, tell } from "./notice.js";
import { loadPdn, savePdn, wireLoader } from "./pdn-files.js";
import { showPlayers } from "./players.js";
import { get, post } from "./server.js";
import { showTree } from "./tree-view.js";
import { resultWords } from "./words.js";

const board = new Board(byId("board"));
const entry = new MoveEntry(board, play);
let tree, node, position;
let drawRules = "acf";
let visits = 0;
let arrows = { pointed: null, best: null };

function pointAt(moves) {
  arrows = { ...arrows, ...moves };
  board.pointAlong((arrows.pointed ?? arrows.best)?.path);
}

const listener = {
  // A row may be clicked again before its position has given way to the next.
  onPlay: (move) => position.node === node && play(move),
  onPoint: (pointed) => pointAt({ pointed }),
  onBest: (best) => pointAt({ best }),
};
const engine = new EnginePanel(listener);

const visit = reporting(async (target) => {
  node = target;
  enableSteps({ back: node.parent !== null, forward: node.children.length > 0 });
  showTree(byId("moves"), tree, node, visit);
  entry.offer(null, []);
  const thisVisit = ++visits;
  const place = { ...tree.place(node), draw_rules: drawRules };
  try {
    const reached = await post("/position", place);
    if (thisVisit === visits && !editor.isOpen) show(reached, place);
  } catch (error) {
    if (thisVisit === visits && position?.tree === tree) entry.offer(position, position.legal);
    throw error;
  }
});

function show(reached, place) {
  position = { ...reached, tree, node };
  entry.offer(position, position.legal);
  pointAt({ pointed: null });
  engine.analyse({ position, place });
  showExplorer(position, listener);
  showSides();
  const { ending, fen } = position;
  Object.assign(byId("ending"), { hidden: !ending, textContent: ending && `${resultWords(ending)}. ${ending.reason}.` });
  byId("fen").value = fen;
  byId("play").href = `/?fen=${fen}`;
  history.replaceState(null, "", `/analysis?fen=${fen}`);
  tabMemory.set("analysis", { fen, record: tree.record(), route: tree.route(node), drawRules, below: board.below });
}

function showSides() {
  const { Black, White } = tree.heading.tags;
  const named = (name) => ({ name: name === "?" ? "" : name });
  showPlayers(board, position, { black: named(Black), white: named(White) });
  byId("bar").classList.toggle("white-below", board.below === "white");
}

function play(move) {
  visit(tree.play(position.node, move.text));
}

/** Replaces the game, unless the server finds fault with its first position. */
async function study(record, route = []) {
  const { fen, turn } = await post("/position", { fen: record.fen });
  if (!record.moves?.length) board.turnTo(turn);
  tree = new GameTree({ ...record, fen });
  byId("games").hidden = true;
  await visit(tree.follow(route));
}

async function studyPlayedGame(id) {
  const path = `/games/${encodeURIComponent(id)}`;
  drawRules = (await get(path)).draw_rules;
  board.turnTo(seatIn(id)?.colors[0] ?? "black");
  await loadPdn(new Blob([await get(`${path}/pdn`)]), study);
}

async function open() {
  const query = new URLSearchParams(location.search);
  const kept = tabMemory.get("analysis");
  if (query.has("game")) return studyPlayedGame(query.get("game"));
  if (kept?.fen !== query.get("fen")) return study({ fen: query.get("fen") ?? undefined });
  drawRules = kept.drawRules;
  board.turnTo(kept.below);
  return study(kept.record, kept.route);
}

const steps = {
  first: () => visit(tree.root),
  back: () => visit(node.parent),
  forward: () => visit(node.children[0]),
  last: () => visit(endOfLine(node)),
};
const enableSteps = addControls(byId("controls"), board, steps, showSides);

const editor = new Editor(board, {
  async onDone(fen, rules) {
    drawRules = rules;
    await study({ fen });
  },
  onClose: () => visit(node),
});

watchGestures(board, () => (editor.isOpen ? editor : entry));
wireLoader(study);
byId("save").onclick = reporting(() => savePdn(tree.record()));
byId("set-up").onclick = () => {
  entry.offer(null, []);
  engine.analyse(null);
  editor.open(position, drawRules);
};
byId("fen").onfocus = ({ target }) => target.select();
byId("position").onsubmit = reporting(async (event) => {
  event.preventDefault();
  await study({ fen: byId("fen").value });
  byId("fen").blur();
});

enableSteps({ back: false, forward: false });
open().catch((error) => {
  tell(error.message);
  return reporting(study)({});
});
