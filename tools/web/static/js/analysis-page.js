// The study room: a study, the move on show, and the panels that follow them.

import { Board } from "./board/board.js";
import { addControls } from "./board/controls.js";
import { MoveEntry } from "./board/entry.js";
import { watchGestures } from "./board/gestures.js";
import { showPlayers } from "./board/players.js";
import { fenOf } from "./board/position.js";
import { byId } from "./common/dom.js";
import { download } from "./common/download.js";
import { randomHex } from "./common/memory.js";
import { reporting, tell } from "./common/notice.js";
import { latestOnly, persist, post } from "./common/server.js";
import { known, positionQuery, resultWords } from "./common/words.js";
import { GameFinder } from "./files/game-finder.js";
import { wireLoader } from "./files/loader.js";
import { showBookMoves } from "./panels/book-moves.js";
import { EnginePanel } from "./panels/engine-panel.js";
import { showPlayedMoves } from "./panels/played-moves.js";
import { RepertoirePanel } from "./panels/repertoire-panel.js";
import { ReviewPanel, marksOf } from "./panels/review-panel.js";
import { showTableMoves } from "./panels/table-moves.js";
import { showPanel, wireTabs } from "./panels/tabs.js";
import { seatIn } from "./play/seats.js";
import { Practice } from "./practice/practice.js";
import { showSaving } from "./saving/status.js";
import { addressOf, studyAt } from "./study/address.js";
import { Editor } from "./study/editor.js";
import { childBy, lineAfter } from "./study/game-tree.js";
import { Notation } from "./study/notation.js";
import { studyList } from "./study/study-list.js";
import { Study } from "./study/study.js";
import { showVersions } from "./study/versions.js";

const STEP_ID_BYTES = 6;

const board = new Board(byId("board"));
const entry = new MoveEntry(board, (move) => (practice.isOpen ? practice.play(move) : play(move)));
const latestStudy = latestOnly();
const answers = new Map(); // what the server has said of this study's positions
let study, node;
let asked = null;
let answer = null; // the node's legal moves, ending, tables and book, once they have come
let isMoving = false; // from one study to the next, while the address may no longer be the first one's
let arrows = { pointed: null, best: null };

function pointAt(moves) {
  arrows = { ...arrows, ...moves };
  if (!practice.isOpen) board.pointAlong((arrows.pointed ?? arrows.best)?.path);
}

const listener = {
  onPlay: (move) => play(move),
  onPoint: (pointed) => pointAt({ pointed }),
  onBest: (best) => pointAt({ best }),
};
const subject = () => answer && { position: answer, place: study.tree.place(node) };
const marks = () => new Map([...marksOf(study), ...repertoire.marks]);
const fenOnShow = () => fenOf(study.tree.position(node));
const variantOnShow = () => study.tree.record.variant;

function visit(id) {
  // Where the move on show has been deleted, the nearest that is left takes its place.
  for (let gone = node; !study.tree.node(id); gone = gone?.parent) id = gone?.id ?? 0;
  node = study.tree.node(id);
  enableSteps({ back: node.parent !== null, forward: node.children.length > 0 });
  repertoire.show(study, node);
  notation.show(study, node, marks());
  review.show(study, node);
  showVersions(study, versions);
  byId("gone").hidden = !study.isGone;
  showSaving({ isKept: study.isBegun && !study.isGone, answersFor: (edit) => study.answersFor(edit) });
  showAddress();
  const place = JSON.stringify(study.tree.place(node));
  if (place !== asked) askAbout((asked = place));
}

const askAbout = reporting(async (place) => {
  answer = answers.get(place) ?? null;
  byId("fen").value = fenOnShow(); // not when the answer comes, as another FEN may have been typed by then
  showPosition();
  if (answer) return;
  const onTrouble = () => place === asked && (showAdvice(), (byId("unreachable").hidden = false));
  const found = await persist(() => place === asked && post("/position", JSON.parse(place)), onTrouble);
  if (found) answers.set(place, found);
  if (place !== asked || answer || !found) return;
  answer = found;
  showPosition();
});

/** The board does not wait for the server. Only the entry of a move does. */
function showPosition() {
  if (editor.isOpen || practice.isOpen) return;
  entry.offer(study.tree.position(node), answer?.legal ?? []);
  pointAt({ pointed: null });
  engine.analyse(subject());
  showSides();
  byId("play").href = `/?${positionQuery(fenOnShow(), variantOnShow())}`;
  if (answer) showAdvice();
}

function showAdvice() {
  const ending = answer?.ending;
  Object.assign(byId("ending"), { hidden: !ending, textContent: ending && `${resultWords(ending)}. ${ending.reason}.` });
  byId("unreachable").hidden = true;
  showTableMoves(subject(), listener);
  showBookMoves(answer, listener);
  showCollection();
}

const showCollection = reporting(() => showPlayedMoves(answer && finder.file, subject(), listener));

function showSides() {
  const { Black, White } = study.tree.record.tags;
  showPlayers(board, study.tree.position(node), { black: { name: known(Black) }, white: { name: known(White) } });
  byId("bar").classList.toggle("white-below", board.below === "white");
}

function showAddress() {
  const address = addressOf(study, node);
  const isShown = address === location.pathname + location.search && history.state?.below === board.below;
  if (!isMoving && !isShown) history.replaceState({ below: board.below }, "", address);
}

// A row may be clicked again before its position has given way to the next.
const play = reporting(({ text }) => answer && playAfter(node, text));

function playAfter(parent, text) {
  let id = childBy(parent, text)?.id;
  if (!id) {
    id = parseInt(randomHex(STEP_ID_BYTES), 16) + 1;
    study.change("move", { at: parent.id, move: text, step: id }, { words: `The move ${text}` });
  }
  visit(id);
}

/** `choose` picks the id of the move to show from the tree. The last study's address stays until this one has come. */
async function enter(opening, choose = () => 0, { keepsLast = false } = {}) {
  let opened;
  isMoving = true;
  try {
    opened = await latestStudy(opening);
  } catch (error) {
    tell(error.message);
    // A game that cannot be shown gives way to a new board, as the last one's would be taken for it.
    [opened, choose] = [error.isUnreachable && study ? study : await latestStudy(studyAt({})), () => 0];
  }
  if (keepsLast && opened !== study) history.pushState(null, "");
  study?.close();
  practice.close();
  answers.clear();
  [study, node, asked, isMoving] = [opened, null, null, false];
  const first = choose(study.tree);
  study.open(() => visit(node?.id ?? first));
  finder.follow(study.origin);
}

/** Back returns to the study that this leaves. */
function goTo(opening, choose) {
  showPanel("moves");
  return enter(opening, choose, { keepsLast: true });
}

/** Another version of the game, at the same move or as near to it as that one goes. */
function goToVersion(opening) {
  const { moves } = study.tree.place(node);
  return goTo(opening, ({ root }) => moves.reduce((near, move, ply) => (near.ply === root.ply + ply && childBy(near, move)) || near, root).id);
}

/** A study keeps its original, so that is there even when its file is not. */
function originalOf(origin) {
  const begin = (from) => Study.begin(from, { original: true });
  return begin(origin).catch(() => begin({ source: study.view.id }));
}

const versions = {
  onOriginal: reporting((origin) => goToVersion(originalOf(origin))),
  onNotes: reporting((id) => goToVersion(Study.load(id, study.origin))),
};

/** Studies a position, unless it is the one on show. It throws if the server finds fault with it. */
async function setUp(text, { draw_rules, variant }) {
  // The user may play on, or open another study, before the server has answered.
  const [from, shown] = [study, fenOnShow()];
  const { fen, turn } = await post("/position", { fen: text });
  if (study !== from) return;
  if (fen !== shown || variant !== variantOnShow()) {
    board.turnTo(turn);
    await goTo(Study.begin({}, { fen, draw_rules, variant }));
  } else if (draw_rules !== study.tree.record.draw_rules) {
    study.change("rules", { draw_rules }, { words: "The draw rules" });
  }
}

async function followAddress() {
  const query = Object.fromEntries(new URLSearchParams(location.search));
  const turn = !query.at && /^\s*w/i.test(query.fen ?? "") ? "white" : "black";
  board.turnTo(history.state?.below ?? (query.game && seatIn(query.game)?.colors[0]) ?? turn);
  await enter(studyAt(query), () => Number(query.at ?? 0));
  if (!("review" in query)) return;
  showPanel("review");
  if (!study.findings.review) await review.start();
}

const steps = {
  first: () => visit(0),
  back: () => visit(node.parent.id),
  forward: () => visit(node.children[0].id),
  last: () => visit((lineAfter(node).at(-1) ?? node).id),
};
const enableSteps = addControls(byId("controls"), board, steps, () => study && (showSides(), showAddress()));
const engine = new EnginePanel(listener);
const notation = new Notation(visit);
const review = new ReviewPanel(visit);
const practice = new Practice(board, entry, (id) => {
  asked = null; // so that the board is drawn again
  visit(id);
});
const repertoire = new RepertoirePanel({
  onChoose: visit,
  onReply: reporting(playAfter),
  onChecked: () => visit(node.id),
  onPractise(side) {
    practice.open(study.tree, node, side, marks());
    engine.analyse(null);
  },
});
const editor = new Editor(board, { onDone: setUp, onClose: showPosition });
const finder = new GameFinder({
  onGame: (origin, ply) => goTo(Study.begin(origin), (tree) => tree.mainLine()[ply - 1]?.id ?? 0),
  onFile: showCollection,
});
const listStudies = studyList(byId("shelf"), (id) => id === study.view.id && enter(studyAt({})));

watchGestures(board, () => (editor.isOpen ? editor : entry));
wireTabs(() => study && visit(node.id));
wireLoader({
  // A problem opens at its position, and a game where it has got to.
  onStudy: ({ study, source }) => goTo(new Study(study, { source }), (tree) => (tree.record.tags.FEN ? 0 : (tree.mainLine().at(-1)?.id ?? 0))),
  onFile: (file) => finder.showLoaded(file, fenOnShow(), variantOnShow()),
});
for (const button of document.querySelectorAll("dialog .close")) button.onclick = () => button.closest("dialog").close();
byId("games").onclick = byId("game-number").onclick = reporting(() => finder.open(fenOnShow(), variantOnShow()));
byId("save").onclick = reporting(async () => download(`${study.tree.record.title || "crownhead-analysis"}.pdn`, await study.pdn()));
byId("keep").onclick = reporting(() => {
  const { id } = node;
  return enter(study.keep(), () => id);
});
byId("studies").onclick = reporting(async () => {
  await listStudies();
  byId("shelf").showModal();
});
byId("set-up").onclick = () => {
  if (!study) return;
  entry.offer(null, []);
  engine.analyse(null);
  editor.open(study.tree.position(node), study.tree.record);
};
byId("fen").onfocus = ({ target }) => target.select();
byId("position").onsubmit = reporting(async (event) => {
  event.preventDefault();
  await setUp(byId("fen").value, study.tree.record);
  byId("fen").blur();
});
addEventListener("popstate", reporting(followAddress));
// A phone that has slept can be slow to notice that its connection is dead.
addEventListener("focus", () => study?.refresh());

enableSteps({ back: false, forward: false });
reporting(followAddress)();
reporting(() => persist(() => finder.listFiles()))();
