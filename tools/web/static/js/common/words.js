// Wording that several pages share.

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const opponent = (color) => (color === "black" ? "white" : "black");
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
export const plies = (count) => counted(count, "ply", "plies");
export const resultWords = ({ winner }) => (winner ? `${capital(winner)} wins` : "Draw");
export const joined = (...parts) => parts.filter(Boolean).join(" · ");

export const RULES = {
  acf: "ACF draw rules",
  "forty-move": "40-move rule",
  "fifty-move": "50-move rule",
  none: "No draw rule",
};

/** English checkers goes without saying. */
export const variantWords = (variant) => (variant === "giveaway" ? "Giveaway" : "");

/** The end of an address that names a position. */
export const positionQuery = (fen, variant) => `${variantWords(variant) && `variant=${variant}&`}fen=${fen}`;

const inMen = (cp) => `${cp > 0 ? "+" : cp < 0 ? "−" : ""}${(Math.abs(cp) / 100).toFixed(2)}`;

/** A score is Black's, unless it names a winner or a likely one, or is a proved draw. */
export function scoreWords({ cp, winner, likely, drawn, plies }) {
  if (likely || drawn) return likely ? `Likely win for ${capital(likely)}` : "Draw";
  return winner ? `${capital(winner)} ${plies ? `in ${plies}` : "wins"}` : inMen(cp);
}

/** Only a proved result has all the chances, so no other is rounded to 100%. */
export function chanceWords({ black, draw, white }) {
  const percent = (share) => `${share === 1000 ? 100 : Math.min(99, Math.round(share / 10))}%`;
  return joined(`Black ${percent(black)}`, `Draw ${percent(draw)}`, `White ${percent(white)}`);
}

/** A Unix time, as briefly as will do. */
export function when(seconds) {
  const [then, now] = [new Date(seconds * 1000), new Date()];
  const time = then.toLocaleTimeString([], { timeStyle: "short" });
  if (then.toDateString() === now.toDateString()) return time;
  const year = then.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return `${then.toLocaleDateString([], { day: "numeric", month: "short", year })}, ${time}`;
}

/** PDN writes what it does not know as question marks. */
export const known = (tag) => (tag ?? "").replace(/^[?.\s]*$|(\.\?\?)+$/, "");

export function pairing({ Black, White }) {
  return known(Black) || known(White) ? `${known(Black) || "?"} – ${known(White) || "?"}` : "";
}

/** A value from the tables, which is for the side whose `turn` it is. */
export function valueWords({ result, plies: count, likely }, turn) {
  if (result === "draw") return "Draw";
  const winner = capital(result === "win" ? turn : opponent(turn));
  return likely ? `Likely win for ${winner}` : `${winner} wins${count ? ` in ${plies(count)}` : ""}`;
}
