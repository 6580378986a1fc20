// The engine's best lines and the evaluation bar. Scores are Black's, in men.

import { byId, span } from "./dom.js";
import { memory } from "./memory.js";
import { moveRow } from "./move-row.js";
import { connect } from "./server.js";
import { capital, resultWords } from "./words.js";

// A lead of this many hundredths of a man fills about three quarters of the bar.
const BAR_SCALE = 90;
const SHOWN_PLIES = 12;

const inMen = (cp) => `${cp > 0 ? "+" : cp < 0 ? "−" : ""}${(Math.abs(cp) / 100).toFixed(2)}`;

function shortScore({ cp, winner, plies }) {
  return winner ? `${capital(winner)} ${plies ? `in ${plies}` : "wins"}` : inMen(cp);
}

export class EnginePanel {
  #listener;
  #send;
  #subject = null;
  #isAsking = false;

  /** `listener` has `onPoint` and `onPlay` for the rows, and `onBest`, which hears of the best move. */
  constructor(listener) {
    this.#listener = listener;
    this.#send = connect("/analysis", {
      onOpen: () => this.#ask(),
      onMessage: (report) => this.#show(report),
      onClose: () => this.#rest("Reconnecting…"),
    });
    byId("engine-on").checked = memory.get("engine", true);
    byId("engine-on").onchange = ({ target }) => {
      memory.set("engine", target.checked);
      this.#ask();
    };
  }

  /** Analyses a `position`, reached as `place` says. With null, it stops. */
  analyse(subject) {
    this.#subject = subject;
    this.#ask();
  }

  #ask() {
    const ending = this.#subject?.position.ending;
    this.#isAsking = Boolean(this.#subject) && !ending && byId("engine-on").checked;
    this.#send(this.#isAsking ? this.#subject.place : null);
    this.#rest(this.#isAsking ? "Thinking…" : "");
    if (ending) this.#showScore({ cp: 0, ...ending }, resultWords(ending));
  }

  #rest(note) {
    byId("score").textContent = "–";
    byId("effort").textContent = note;
    byId("lines").replaceChildren();
    byId("lines").classList.toggle("thinking", this.#isAsking && !this.#subject.position.tables);
    byId("bar").classList.toggle("idle", !this.#isAsking);
    this.#listener.onBest(null);
  }

  #show({ error, fen, lines, depth, nps, from_tables, done }) {
    if (error) return this.#rest(capital(error));
    if (!this.#isAsking || fen !== this.#subject.position.fen) return;
    const [best] = lines;
    this.#showScore(best, best.winner ? resultWords(best) : inMen(best.cp));
    const effort = `Depth ${depth}${done ? "" : ` · ${(nps / 1e6).toFixed(1)} M nodes/s`}`;
    byId("effort").textContent = from_tables ? "From the tables" : effort;
    // The explorer lists every move of such a position already.
    if (!from_tables) byId("lines").replaceChildren(...lines.map((line) => this.#row(line)));
    this.#listener.onBest(best.moves[0]);
  }

  #showScore({ cp, winner }, text) {
    const share = winner ? Number(winner === "black") : 0.02 + 0.96 / (1 + Math.exp(-cp / BAR_SCALE));
    byId("score").textContent = text;
    byId("bar").classList.remove("idle");
    byId("bar").style.setProperty("--share", `${100 * share}%`);
    byId("bar").ariaValueNow = Math.round(100 * share);
  }

  #row(line) {
    const moves = line.moves.slice(0, SHOWN_PLIES).map((move) => move.text);
    const badge = span(`badge ${line.cp < 0 ? "white" : "black"}`, shortScore(line));
    return moveRow(line.moves[0], this.#listener, badge, span("text", moves.join("\u2002")));
  }
}
