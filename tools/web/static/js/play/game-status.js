// What a game's state means to whoever is looking at it, in words.

import { RULES, capital, joined, opponent, plies, resultWords, variantWords } from "../common/words.js";

const GIVEAWAY_AIM = "Run out of moves to win.";

/** Enough of a game's address to tell it from the others. */
export const gameCode = (id) => `#${id.slice(0, 6)}`;

export function terms({ id, ballot, opening, draw_rules, variant }) {
  const dealt = { "three-move": `Three-move opening no. ${opening}`, "eleven-man": "Eleven-man ballot" }[ballot];
  return joined(variantWords(variant), dealt, RULES[draw_rules], gameCode(id));
}

export const hasSlipped = ({ drill, ending }) => Boolean(drill) && !ending && drill.result !== drill.goal;

function drillStatus(game) {
  const { title, goal, result, likely, plies: left } = game.drill;
  if (game.ending) {
    const isMet = game.ending.winner ? game.seats[game.ending.winner].skill === null : goal === "draw";
    return [isMet ? `You ${goal === "win" ? "win" : "hold the draw"}` : resultWords(game.ending), `${game.ending.reason}.`];
  }
  if (hasSlipped(game)) {
    const now = result === "draw" ? "a draw" : likely ? "a likely loss" : "lost";
    const headline = `${game.position.move.text} ${likely ? "probably " : ""}throws the ${goal} away`;
    return [headline, `The position is now ${now}. Take the move back and try again.`];
  }
  if (goal === "draw") return [title, "Hold the draw until a position occurs three times, or for 40 moves."];
  return [title, `${game.variant === "giveaway" ? GIVEAWAY_AIM : "Play to win."}${left ? ` Best play takes ${plies(left)} from here.` : ""}`];
}

/** A headline and its detail. `colors` are the seats that the viewer holds. */
export function status(game, colors) {
  if (game.drill && colors.length) return drillStatus(game);
  const { turn, move } = game.position;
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
  if (game.variant === "giveaway" && game.ply < 2) detail += ` ${GIVEAWAY_AIM}`;
  if (colors.includes(turn) && game.legal[0].captures.length) detail += " You must capture.";
  if (game.draw_offer) detail += ` ${nameOf(game.draw_offer)} offers a draw.`;
  return [headline, detail];
}
