// The seats that this browser holds.

import { keep, memory } from "../common/memory.js";

export const seatIn = (id) => memory.get(`seat.${id}`);
export const seatedGames = () => memory.namesAfter("seat.");
export const ownName = () => memory.get("choices")?.name ?? "";

/** Returns the address of the game. It may have the address of the `review` from which it is a second try. */
export function keepSeat({ game, token, colors }, { review } = {}) {
  keep(`seat.${game.id}`, { token, colors, review });
  return `/game/${game.id}`;
}
