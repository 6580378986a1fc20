// The engine's best lines and the evaluation bar. Scores are Black's.

import { byId, span } from "../common/dom.js";
import { memory } from "../common/memory.js";
import { connect } from "../common/server.js";
import { capital, chanceWords, joined, resultWords, scoreWords } from "../common/words.js";
import { moveRow, scoreBadge } from "./move-row.js";

const SHOWN_PLIES = 8;

export class EnginePanel {
  #listener;
  #socket;
  #subject = null;
  #isAsking = false;
  #lines = [];

  /** `listener` has `onPoint` and `onPlay` for the rows, and `onBest`, which hears of the best move. */
  constructor(listener) {
    this.#listener = listener;
    this.#socket = connect("/analysis", {
      onOpen: () => this.#ask(),
      onMessage: (report) => this.#show(report),
      onClose: () => this.#rest("Reconnecting…"),
    });
    byId("engine-on").checked = memory.get("engine", true);
    byId("engine-on").onchange = ({ target }) => {
      memory.set("engine", target.checked);
      this.#ask();
    };
    byId("whole-lines").checked = memory.get("whole lines", false);
    byId("whole-lines").onchange = ({ target }) => {
      memory.set("whole lines", target.checked);
      this.#showLines(this.#lines);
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
    this.#socket.send(this.#isAsking ? this.#subject.place : null);
    this.#rest(this.#isAsking ? "Thinking…" : "");
    if (ending) this.#showScore({ black: 0, draw: 0, white: 0, [ending.winner ?? "draw"]: 1000 }, resultWords(ending));
  }

  #rest(note) {
    byId("score").textContent = "–";
    byId("effort").textContent = note;
    byId("chances").textContent = "";
    byId("walk").hidden = true;
    byId("lines").classList.toggle("thinking", this.#isAsking && !this.#subject.position.in_tables);
    this.#showLines([]);
    byId("bar").classList.toggle("idle", !this.#isAsking);
    this.#listener.onBest(null);
  }

  #show({ error, fen, variant, lines, result, proof, depth, nps, from_tables, done, stopped_after }) {
    if (error) return this.#rest(capital(error));
    if (!this.#isAsking || fen !== this.#subject.position.fen || variant !== this.#subject.place.variant) return;
    const [best] = lines;
    this.#showScore(best.chances, best.winner ? resultWords(best) : scoreWords(best));
    const speed = !done && `${(nps / 1e6).toFixed(1)} M nodes/s`;
    const limit = stopped_after && `stopped at this server's limit of ${stopped_after} s`;
    byId("effort").textContent = from_tables ? "From the tables" : result ? "Proved" : joined(`Depth ${depth}`, speed, limit);
    Object.assign(byId("walk"), { hidden: !proof, href: `/proof?id=${proof}` });
    this.#showLines(lines);
    this.#listener.onBest(best.moves[0]);
  }

  /** The rows stay while their contents change, or a click that spanned two reports would be lost. */
  #showLines(lines) {
    const list = byId("lines");
    this.#lines = lines;
    while (list.children.length > lines.length) list.lastChild.remove();
    lines.forEach((line, rank) => {
      const row = list.children[rank] ?? list.appendChild(moveRow(() => this.#lines[rank].moves[0], this.#listener));
      const moves = line.moves.slice(0, byId("whole-lines").checked ? undefined : SHOWN_PLIES);
      row.firstChild.replaceChildren(scoreBadge(line), span("text", ...moves.flatMap((move) => [span("step", move.text), " "])));
    });
    byId("whole-lines").parentElement.hidden = !list.classList.contains("thinking");
  }

  #showScore(chances, text) {
    const [{ black, draw }, bar] = [chances, byId("bar")];
    byId("score").textContent = text;
    byId("chances").textContent = bar.ariaValueText = chanceWords(chances);
    bar.classList.remove("idle");
    [black, draw].forEach((share, index) => (bar.children[index].style.height = `${share / 10}%`));
    bar.ariaValueNow = Math.round((black + draw / 2) / 10);
  }
}
