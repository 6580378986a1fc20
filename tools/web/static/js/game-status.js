// What a game's state means to whoever is looking at it, in words.

import { capital, opponent, resultWords } from "./words.js";

const RULES = {
  acf: "ACF draw rules",
  "forty-move": "40-move rule",
  "fifty-move": "50-move rule",
  none: "No draw rule",
};

export function terms({ opening, draw_rules }) {
  return [opening && `Three-move opening no. ${opening}`, RULES[draw_rules]].filter(Boolean).join(" · ");
}

/** A headline and its detail. `colors` are the seats that the viewer holds. */
export function status(game, colors) {
  const { turn, move } = game.history.at(-1);
  const nameOf = (color) => game.seats[color].name || capital(color);
  if (game.ending) {
    const hasWon = colors.length === 1 && game.ending.winner === colors[0];
    return [hasWon ? "You win" : resultWords(game.ending), `${game.ending.reason}.`];
  }

  let headline = `${capital(turn)} to move`;
  if (game.seats[turn].free) headline = "Waiting for your friend";
  else if (game.seats[turn].skill !== null) headline = `${nameOf(turn)} is thinking…`;
  else if (colors.length === 1) headline = colors[0] === turn ? "Your move" : `${nameOf(turn)} to move`;

  let detail = move ? `${nameOf(opponent(turn))} played ${move.text}.` : `${capital(turn)} moves first.`;
  if (!colors.length) detail = `You are watching. ${detail}`;
  if (colors.includes(turn) && game.legal[0].captures.length) detail += " You must capture.";
  if (game.draw_offer) detail += ` ${nameOf(game.draw_offer)} offers a draw.`;
  return [headline, detail];
}
