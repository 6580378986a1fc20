// Practising a repertoire: the page plays the other side's lines, and says when the player leaves theirs.

import { moveNumber } from "../board/move-list.js";
import { showPlayers } from "../board/players.js";
import { byId, wantsMotion } from "../common/dom.js";
import { reporting } from "../common/notice.js";
import { persist, post } from "../common/server.js";
import { capital, counted, opponent } from "../common/words.js";
import { Repertoire } from "./repertoire.js";

const REPLY_PAUSE_MS = 450;

const eitherOf = (nodes) => [...new Set(nodes.map(({ move }) => move))].join(" or ");

export class Practice {
  #board;
  #entry;
  #tree = null;
  #side = null;
  #repertoire = null;
  /** The nodes of this line so far. Each line has a list of its own, so an answer that comes too late can tell. */
  #line = [];
  #legal = [];
  #hasSlipped = false;

  /** It changes nothing in the study. `onStop` gets the id of the move that it had reached. */
  constructor(board, entry, onStop) {
    [this.#board, this.#entry] = [board, entry];
    byId("next-line").onclick = () => this.#beginLine();
    byId("show-move").onclick = () => this.#showMove();
    byId("stop-practice").onclick = () => {
      const { id } = this.#node;
      this.close();
      onStop(id);
      byId("practise").focus();
    };
  }

  get isOpen() {
    return !byId("practice").hidden;
  }

  /** It begins at the `node` if the side has a move to make from there on, and otherwise at the start. */
  open(tree, node, side, marks) {
    const repertoire = [node, tree.root].map((start) => new Repertoire(tree, start, side, marks)).find(({ total }) => total);
    if (!repertoire) throw new Error(`This study has no move of ${capital(side)}'s to practise`);
    [this.#tree, this.#side, this.#repertoire] = [tree, side, repertoire];
    [byId("practice").hidden, byId("study").hidden] = [false, true];
    this.#board.turnTo(side);
    this.#beginLine();
    byId("next-line").focus();
  }

  close() {
    if (!this.isOpen) return;
    [byId("practice").hidden, byId("study").hidden, this.#line] = [true, false, []];
  }

  play({ text }) {
    const [repertoire, from] = [this.#repertoire, this.#node];
    const node = repertoire.movesAt(from).find(({ move }) => move === text);
    if (!node) {
      this.#hasSlipped = true;
      this.#entry.offer(this.#tree.position(from), this.#legal);
      return this.#say(`${text} leaves your lines`, "Try another move.", { isAstray: true });
    }
    if (!this.#hasSlipped) repertoire.learn(from);
    // The page cannot steer towards a line that only another move of the player's leads to.
    const open = repertoire.openMovesAt(from);
    const aside = open.length && !open.some(({ move }) => move === text) ? ` Next time, try your other move: ${eitherOf(open)}.` : "";
    this.#arriveAt(node, `${text} is right.${aside}`);
  }

  get #node() {
    return this.#line.at(-1);
  }

  #beginLine() {
    if (this.#repertoire.learnt === this.#repertoire.total) this.#repertoire.forget();
    this.#line = [];
    this.#arriveAt(this.#repertoire.start, "");
  }

  #arriveAt = reporting(async (node, news) => {
    const [repertoire, line, position] = [this.#repertoire, this.#line, this.#tree.position(node)];
    const isOver = !repertoire.movesAt(node).length || line.some((earlier) => repertoire.fenAt(earlier) === repertoire.fenAt(node));
    const isAsked = !isOver && repertoire.isOwnTurn(node);
    line.push(node);
    [this.#legal, this.#hasSlipped] = [[], false];
    this.#show(position, isAsked, isOver);
    if (isOver) {
      const isAllLearnt = repertoire.learnt === repertoire.total;
      return this.#say(isAllLearnt ? "You know every line" : "End of the line", news);
    }
    this.#say(isAsked ? "Your move" : `${capital(position.turn)} to move`, news);
    if (isAsked) {
      const onTrouble = () => line === this.#line && this.#say("Reconnecting…", "The server cannot be reached. Trying again.");
      const answer = await persist(() => line === this.#line && post("/position", { fen: repertoire.fenAt(node) }), onTrouble);
      if (line !== this.#line) return;
      this.#say("Your move", news);
      this.#entry.offer(position, (this.#legal = answer.legal));
      byId("show-move").disabled = false;
    } else {
      await new Promise((resolve) => setTimeout(resolve, wantsMotion() ? REPLY_PAUSE_MS : 0));
      if (line !== this.#line) return;
      const open = repertoire.openMovesAt(node);
      const replies = open.length ? open : repertoire.movesAt(node);
      const reply = replies[Math.floor(Math.random() * replies.length)];
      this.#arriveAt(reply, `${news} ${capital(position.turn)} played ${reply.move}.`.trim());
    }
  });

  #show(position, isAsked, isOver) {
    const [{ learnt, total }, played] = [this.#repertoire, this.#line.slice(1)];
    this.#entry.offer(position, []);
    this.#board.pointAlong(null);
    showPlayers(this.#board, position, { [this.#side]: { note: "You" }, [opponent(this.#side)]: {} });
    // The notes on the reply may give the answer away, so those on the player's own last move stay.
    const noted = isAsked ? played.slice(-2, -1) : played.slice(isOver && position.turn === this.#side ? -2 : -1);
    byId("practice-comment").textContent = noted.flatMap(({ comments }) => comments).join("\n");
    byId("tally").textContent = `Right at the first try: ${learnt} of ${counted(total, "position")}`;
    Object.assign(byId("learnt"), { max: total, value: learnt });
    const first = this.#repertoire.start.ply + 1;
    const numbered = ({ move }, index) => ((first + index) % 2 || !index ? `${moveNumber(first + index)}\u00a0${move}` : move);
    byId("practised-line").textContent = played.map(numbered).join(" ").replaceAll("-", "\u2011");
    byId("show-move").disabled = true;
    byId("next-line").classList.toggle("primary", isOver);
  }

  #showMove() {
    const moves = this.#repertoire.movesAt(this.#node);
    this.#hasSlipped = true;
    this.#board.pointAlong(this.#legal.find(({ text }) => text === moves[0].move).path);
    this.#say("Your move", `Your study has ${eitherOf(moves)}.`);
  }

  #say(headline, detail, { isAstray = false } = {}) {
    for (const [id, words] of [["practice-headline", headline], ["practice-detail", detail]]) {
      if (byId(id).textContent !== words) byId(id).textContent = words; // or a screen reader says it twice
    }
    byId("practice").classList.toggle("astray", isAstray);
  }
}
