// The review of a study: a graph of the main line's score, the losing move and other faults, and a second try.

import { moveNumber } from "../board/move-list.js";
import { byId, drawing } from "../common/dom.js";
import { reporting } from "../common/notice.js";
import { ProgressBar } from "../common/progress.js";
import { redraw } from "../common/redraw.js";
import { chanceWords, scoreWords } from "../common/words.js";
import { offerSecondTry } from "./second-try.js";

const [WIDTH, HEIGHT, MARGIN] = [340, 72, 5];

const reviewOf = (study) => study.findings.review;

const faultsOf = (study) => {
  const { moves = [], variations = [] } = reviewOf(study) ?? {};
  return [...moves, ...variations].filter(({ id, fault }) => fault && study.tree.node(id));
};

export const marksOf = (study) => new Map(faultsOf(study).map(({ id, fault }) => [id, fault.mark]));

function hasOtherVariations({ moves, variations = [] }, tree) {
  return moves.length + variations.length !== tree.record.steps.length || variations.some(({ id }) => !tree.node(id));
}

export class ReviewPanel {
  #onChoose;
  #progress = new ProgressBar(byId("reviewing"));
  #study = null;
  #isRunning = false;

  constructor(onChoose) {
    this.#onChoose = onChoose;
    byId("review").onclick = byId("review-again").onclick = reporting(() => this.start());
  }

  async start() {
    const study = this.#study;
    this.#isRunning = byId("review").disabled = byId("review-again").disabled = true;
    try {
      await this.#progress.during("Reviewing", (options) => study.review(options));
    } finally {
      this.#isRunning = byId("review").disabled = byId("review-again").disabled = false;
    }
    const losing = reviewOf(study)?.losing;
    if (losing && study === this.#study) this.#onChoose(losing);
  }

  show(study, node) {
    if (study !== this.#study) this.#progress.cancel();
    this.#study = study;
    const review = reviewOf(study);
    byId("review").disabled = this.#isRunning || !study.tree.root.children.length;
    [byId("reviewed").hidden, byId("unreviewed").hidden] = [!review, Boolean(review)];
    if (!review) return;
    const graph = this.#graph(review, study.tree, node);
    redraw(byId("graph"), () => byId("graph").replaceChildren(graph));
    // The move on show speaks for itself if it is a fault. Elsewhere the game's losing move does, or a variation's.
    const faults = faultsOf(study);
    const own = faults.find(({ id }) => id === node.id && id !== review.losing);
    const shown = own ?? faults.find(({ id }) => id === review.losing) ?? faults.find((each) => !review.moves.includes(each));
    byId("review-again").hidden = !hasOtherVariations(review, study.tree);
    byId("judgement").textContent = own ? own.fault.judgement : review.summary;
    const chances = review.moves.find(({ id }) => id === node.id)?.chances;
    byId("reviewed-chances").textContent = chances ? `After ${node.move}: ${chanceWords(chances)}` : "";
    byId("to-fault").hidden = !shown || shown.id === node.id;
    byId("to-fault").onclick = () => this.#onChoose(shown.id);
    byId("try-again").hidden = !shown;
    byId("try-again").onclick = () => offerSecondTry(study, study.tree.node(shown.id));
  }

  #graph({ moves, losing }, tree, current) {
    const step = WIDTH / moves.length;
    const points = moves.map(({ height }, ply) => [(ply + 0.5) * step, HEIGHT / 2 - height * (HEIGHT / 2 - MARGIN)]);
    const edges = [`0,${HEIGHT}`, `0,${points[0][1]}`, ...points, `${WIDTH},${points.at(-1)[1]}`, `${WIDTH},${HEIGHT}`];
    const columns = moves.map((move, ply) => {
      const [[cx, cy], node] = [points[ply], tree.node(move.id)];
      const column = drawing(
        "g",
        { class: node === current ? "current" : "" },
        drawing("title", {}, `${moveNumber(node.ply)} ${node.move}${move.fault?.mark ?? ""} ${scoreWords(move)}`),
        drawing("rect", { x: ply * step, width: step, height: HEIGHT }),
        move.fault ? drawing("circle", { cx, cy, r: 4, class: move.id === losing ? "losing" : "" }) : "",
      );
      column.onclick = () => this.#onChoose(move.id);
      return column;
    });
    return drawing(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Black's score after each move" },
      drawing("polygon", { points: edges.join(" ") }),
      drawing("path", { d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
      ...columns,
    );
  }
}
