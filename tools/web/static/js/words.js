// Wording that several pages share.

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const opponent = (color) => (color === "black" ? "white" : "black");
export const plies = (count) => `${count} ${count === 1 ? "ply" : "plies"}`;
export const resultWords = ({ winner }) => (winner ? `${capital(winner)} wins` : "Draw");
