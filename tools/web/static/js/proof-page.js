// Walking a proof: the user plays any move for the opponent, and the proof answers it.

import { Board } from "./board/board.js";
import { addControls } from "./board/controls.js";
import { MoveEntry } from "./board/entry.js";
import { watchGestures } from "./board/gestures.js";
import { fillList, moveButton } from "./board/move-list.js";
import { showPlayers } from "./board/players.js";
import { positionOf } from "./board/position.js";
import { byId, span, wantsMotion } from "./common/dom.js";
import { reporting } from "./common/notice.js";
import { ProgressBar } from "./common/progress.js";
import { get, job, latestOnly, persist, post } from "./common/server.js";
import { capital, counted, joined, opponent, positionQuery, resultWords, valueWords, variantWords } from "./common/words.js";
import { legalRow } from "./panels/move-row.js";
import "./saving/status.js";

const ANSWER_PAUSE_MS = 450;

const id = new URLSearchParams(location.search).get("id");
const path = `/proofs/${encodeURIComponent(id)}`;
const board = new Board(byId("board"));
const entry = new MoveEntry(board, play);
const latest = latestOnly();
let proof, claim;
let moves = [];
let ply = 0;
let position = null; // after `ply` moves, once it has come and the user may move

/** The plies before the user's first turn. */
const lead = () => Number(positionOf(proof.fen).turn === claim.side);

function play({ text }) {
  if (!position) return;
  if (moves[ply] !== text) moves = [...moves.slice(0, ply), text];
  visit(ply + 1);
}

const visit = reporting(async (wanted) => {
  [ply, position] = [wanted, null];
  entry.offer(null, []);
  const reached = await latest(persist(() => post(`${path}/walk`, { side: claim.side, moves: moves.slice(0, wanted) })));
  show(reached);
  if (!reached.answer) return;
  await latest(new Promise((resolve) => setTimeout(resolve, wantsMotion() ? ANSWER_PAUSE_MS : 0)));
  if (moves[ply] !== reached.answer.text) moves = [...moves.slice(0, ply), reached.answer.text];
  visit(ply + 1);
});

function detail({ ending, value, turn, move, answer, is_repeated }) {
  if (ending) return `${resultWords(ending)}. ${ending.reason}.`;
  const played = answer ? `${capital(turn)} answers ${answer.text}.` : move ? `${capital(claim.side)} played ${move.text}.` : "";
  if (value) return `${played} The tables take over: ${valueWords(value, turn)}.`;
  if (answer) return played;
  return `${played} ${is_repeated ? "This position has come before." : `Try any move for ${capital(turn)}.`}`;
}

function show(reached) {
  position = reached.answer ? null : reached;
  entry.offer(reached, position?.legal ?? []);
  board.pointAlong(null);
  showSides(reached);
  byId("detail").textContent = detail(reached);
  byId("analyse").href = `/analysis?${positionQuery(reached.fen, proof.variant)}`;
  const listener = { onPlay: play, onPoint: (move) => board.pointAlong(move?.path) };
  const row = ({ move, answer, result }) =>
    legalRow(reached, move, listener, span("text", move), answer ? span("move", answer) : span(`badge ${result}`, `${capital(result)} in the tables`));
  byId("tries").replaceChildren(...reached.tries.map(row));
  const first = positionOf(proof.fen).turn === "black" ? 1 : 2;
  const listed = (text, index) => [moveButton({ text, ply: first + index, opens: !index, isCurrent: index === ply - 1, onclick: () => visit(index + 1) }), " "];
  const about = span("quiet", joined(variantWords(proof.variant), `A proof of ${counted(proof.size, "move")}`, "No draw rule"));
  fillList(byId("moves"), moves.length ? moves.flatMap(listed) : [about]);
  enableSteps({ back: ply > lead() && !reached.answer, forward: reached.tries.length > 0 });
}

function showSides(shown = position) {
  if (shown) showPlayers(board, shown, { [claim.side]: { note: "The proof" }, [opponent(claim.side)]: { note: "You" } });
}

function take(chosen) {
  [claim, moves] = [chosen, []];
  const other = proof.claims.find((each) => each !== claim);
  byId("headline").textContent = claim.words;
  Object.assign(byId("other-side"), { hidden: !other, textContent: `Play ${capital(claim.side)}`, onclick: () => take(other) });
  board.turnTo(opponent(claim.side));
  visit(0);
}

async function offerFile(headline, words) {
  [byId("headline").textContent, byId("detail").textContent, byId("opener").hidden] = [headline, words, false];
  const progress = new ProgressBar(byId("checking"));
  byId("file").onchange = async ({ target }) => {
    const [file] = target.files;
    [byId("fault").textContent, target.value] = ["", ""];
    try {
      const loaded = file && (await progress.during("Checking", (options) => job("/proofs", file, options)));
      if (loaded) location.assign(`/proof?id=${loaded.id}`);
    } catch (error) {
      byId("fault").textContent = `${capital(error.message)}.`;
    }
  };
  board.show(await post("/position"));
}

async function open() {
  if (!id) return offerFile("Walk a proof", "Open a file that crownhead solve has saved. It is checked, and then it answers any move that you try.");
  try {
    proof = await persist(() => get(path));
  } catch (error) {
    return offerFile("No proof here", `${capital(error.message)}.`);
  }
  for (const part of ["actions", "walked", "controls"]) byId(part).hidden = false;
  [byId("save-pdn").href, byId("save-proof").href] = [`/internal${path}/pdn`, `/internal${path}/file`];
  watchGestures(board, () => entry);
  take(proof.claims.find(({ side }) => side !== positionOf(proof.fen).turn) ?? proof.claims[0]);
}

/** Past the end of the line, a step forward plays the hardest try. */
const forward = () => position && play({ text: moves[ply] ?? position.tries[0].move });
const steps = {
  first: () => visit(lead()),
  back: () => visit(ply - 2 + ((ply - lead()) % 2)),
  forward,
  last: () => (ply < moves.length ? visit(moves.length) : forward()),
};
const enableSteps = addControls(byId("controls"), board, steps, () => showSides());

enableSteps({ back: false, forward: false });
reporting(open)();
