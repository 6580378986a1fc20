// The buttons of a game: hint, take back, draw, resign, what follows its end, and the invitation.

import { ConfirmingButton } from "../common/buttons.js";
import { byId } from "../common/dom.js";
import { reporting, tell } from "../common/notice.js";
import { capital } from "../common/words.js";
import { hasSlipped } from "./game-status.js";

async function copyLink() {
  byId("link").select();
  // The newer clipboard interface is withheld from pages on a plain network address.
  await (navigator.clipboard?.writeText(byId("link").value) ?? document.execCommand("copy"));
  tell("The link is copied");
}

export class GameActions {
  #resign;
  #game;
  #color;

  /** `act` gets an edit's action, body and words. A second try has the address of its `review`. */
  constructor({ id, mode, drill }, { review }, act, hint) {
    const at = (ply) => ({ ply, fen: this.#game.history[ply].fen });
    const draw = () => act("draw", at(this.#game.ply), "The draw");
    byId("hint").onclick = reporting(hint);
    byId("take-back").onclick = () => act("take-back", at(this.#game.take_back_to), "Taking back");
    if (mode === "local") new ConfirmingButton(byId("draw"), draw).relabel("Agree a draw");
    else byId("draw").onclick = draw;
    this.#resign = new ConfirmingButton(byId("resign"), () => act("resign", { color: this.#color }, "Resigning"));
    byId("copy").onclick = reporting(copyLink);
    byId("link").value = `${location.origin}/game/${id}`;
    byId("loopback").hidden = !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
    Object.assign(byId("save"), { href: `/internal/games/${id}/pdn`, download: `crownhead-${id.slice(0, 6)}.pdn` });
    byId("analyse").href = `/analysis?game=${id}`;
    byId("review").href = `/analysis?game=${id}&review`;
    if (review) Object.assign(byId("to-review"), { href: review, hidden: false });
    if (drill) Object.assign(byId("again"), { href: "/drills", textContent: "More drills" });
  }

  show(game, colors, { canMove, isSending }) {
    [this.#game, this.#color] = [game, colors.length > 1 ? game.position.turn : colors[0]];
    const isPlaying = colors.length > 0 && !game.ending;
    const isWaiting = Object.values(game.seats).some((seat) => seat.free);
    const hasOffered = colors.includes(game.draw_offer);
    const answersOffer = game.draw_offer !== null && !hasOffered;
    Object.assign(byId("hint"), { hidden: !isPlaying || game.mode !== "computer", disabled: !canMove });
    Object.assign(byId("take-back"), {
      hidden: !isPlaying || game.mode === "link",
      disabled: isSending || game.take_back_to === null,
      className: hasSlipped(game) ? "primary" : "",
    });
    Object.assign(byId("draw"), { hidden: !isPlaying || game.mode === "computer", disabled: isSending || hasOffered || isWaiting });
    if (game.mode === "local") {
      const side = capital(game.position.turn);
      this.#resign.relabel(`${side} resigns`, `Sure, ${side}?`);
    } else {
      byId("draw").className = answersOffer ? "primary" : "";
      byId("draw").textContent = answersOffer ? "Accept the draw" : "Offer a draw";
    }
    Object.assign(byId("resign"), { hidden: !isPlaying, disabled: isSending });
    byId("again").hidden = byId("analyse").hidden = isPlaying;
    byId("review").hidden = !game.ending || game.ply === 0;
    byId("invitation").hidden = !isPlaying || !isWaiting;
  }
}
