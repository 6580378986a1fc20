// What this browser remembers: preferences, and the seats that it holds.

const PREFIX = "crownhead.1.";

function shelf(storage) {
  return {
    get(name, fallback = null) {
      try {
        return JSON.parse(window[storage].getItem(PREFIX + name)) ?? fallback;
      } catch {
        return fallback;
      }
    },
    /** Returns false where the storage is switched off or full. */
    set(name, value) {
      try {
        window[storage].setItem(PREFIX + name, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}

export const memory = shelf("localStorage");
export const tabMemory = shelf("sessionStorage");

const RECENT_GAMES = 8;

export const seatIn = (id) => memory.get(`seat.${id}`);
export const recentGames = () => memory.get("games", []);

export function keepSeat({ game, token, colors }) {
  if (!memory.set(`seat.${game.id}`, { token, colors })) {
    throw new Error("This browser will not store your seat: allow site data for this page");
  }
  memory.set("games", [game.id, ...recentGames()].slice(0, RECENT_GAMES));
}
