// A game against the computer from the position before a mistake, which leads back to the review.

import { leaving } from "../common/buttons.js";
import { byId } from "../common/dom.js";
import { memory } from "../common/memory.js";
import { post } from "../common/server.js";
import { capital } from "../common/words.js";
import { wireLevel } from "../play/level.js";
import { keepSeat, ownName } from "../play/seats.js";
import { addressOf } from "../study/address.js";

const form = byId("second-try").querySelector("form");
const { skill } = form.elements;
skill.value = memory.get("second try", skill.max);
wireLevel(skill, form.querySelector("output"));

/** The game goes on from the moves before the `mistake`, so the draw rules count as they did then. */
export function offerSecondTry(study, mistake) {
  const [place, color] = [study.tree.place(mistake), study.tree.position(mistake).turn === "black" ? "white" : "black"];
  const start = { ...place, moves: place.moves.slice(0, -1), first_ply: mistake.ply - place.moves.length };
  form.querySelector("p").textContent = `You play ${capital(color)} against the computer, in place of ${mistake.move}.`;
  form.onsubmit = leaving(async () => {
    memory.set("second try", skill.value);
    const choices = { mode: "computer", start: "position", color, skill: Number(skill.value), name: ownName() };
    return keepSeat(await post("/games", { ...choices, ...start }), { review: `${addressOf(study, mistake)}&review` });
  });
  byId("second-try").showModal();
}
