// The buttons of a game: take back, draw, resign, and the invitation.

import { byId } from "./dom.js";
import { reporting, tell } from "./notice.js";

const CONFIRM_MS = 4000;

/** What cannot be undone takes a second click. */
function confirming(button, action) {
  button.onclick = () => {
    if (button.classList.toggle("danger")) {
      button.dataset.label = button.textContent;
      button.textContent = "Are you sure?";
      button.timer = setTimeout(() => disarm(button), CONFIRM_MS);
    } else {
      disarm(button);
      action();
    }
  };
}

function disarm(button) {
  clearTimeout(button.timer);
  button.classList.remove("danger");
  button.textContent = button.dataset.label;
}

async function copyLink() {
  byId("link").select();
  // The newer clipboard interface is withheld from pages on a plain network address.
  await (navigator.clipboard?.writeText(byId("link").value) ?? document.execCommand("copy"));
  tell("The link is copied");
}

/** `act` sends an action, by its name, to the server. */
export function wireActions({ id, mode }, act) {
  byId("take-back").onclick = () => act("take-back");
  if (mode === "local") confirming(byId("draw"), () => act("draw"));
  else byId("draw").onclick = () => act("draw");
  confirming(byId("resign"), () => act("resign"));
  byId("copy").onclick = reporting(copyLink);
  byId("link").value = `${location.origin}/game/${id}`;
  byId("loopback").hidden = !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  Object.assign(byId("save"), { href: `/internal/games/${id}/pdn`, download: `crownhead-${id.slice(0, 6)}.pdn` });
}

export function showActions(game, colors) {
  const isPlaying = colors.length > 0 && !game.ending;
  const isWaiting = Object.values(game.seats).some((seat) => seat.free);
  const hasOffered = colors.includes(game.draw_offer);
  const answersOffer = game.draw_offer !== null && !hasOffered;
  Object.assign(byId("take-back"), { hidden: !isPlaying || game.mode === "link", disabled: !game.can_take_back });
  Object.assign(byId("draw"), {
    hidden: !isPlaying || game.mode === "computer",
    disabled: hasOffered || isWaiting,
    className: answersOffer ? "primary" : "",
    textContent: game.mode === "local" ? "Agree a draw" : answersOffer ? "Accept the draw" : "Offer a draw",
  });
  byId("resign").hidden = !isPlaying;
  byId("again").hidden = isPlaying;
  Object.assign(byId("analyse"), { hidden: isPlaying, href: `/analysis?game=${game.id}` });
  byId("invitation").hidden = !isPlaying || !isWaiting;
}
