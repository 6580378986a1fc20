// What this browser remembers: preferences, seats, unsent edits, and the token that its studies belong to.

const PREFIX = "crownhead.1.";
const TOKEN_BYTES = 32;

/** Storage that is switched off or full throws. */
function attempt(action, fallback) {
  try {
    return action() ?? fallback;
  } catch {
    return fallback;
  }
}

const memoryIn = (storage) => ({
  get: (name, fallback = null) => attempt(() => JSON.parse(storage().getItem(PREFIX + name)), fallback),
  /** Returns whether the value was stored. */
  set: (name, value) => attempt(() => storage().setItem(PREFIX + name, JSON.stringify(value)) ?? true, false),
  forget: (name) => attempt(() => storage().removeItem(PREFIX + name)),
  /** The rest of every name that begins so. */
  namesAfter(start) {
    const names = attempt(() => Object.keys(storage()), []);
    return names.filter((name) => name.startsWith(PREFIX + start)).map((name) => name.slice((PREFIX + start).length));
  },
});

export const memory = memoryIn(() => localStorage);
export const tabMemory = memoryIn(() => sessionStorage);

/** Stores what must not be lost. */
export function keep(name, value) {
  if (!memory.set(name, value)) throw new Error("This browser will not store anything: allow site data for this page");
}

export function randomHex(bytes) {
  return [...crypto.getRandomValues(new Uint8Array(bytes))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function browserToken() {
  if (!memory.get("token")) keep("token", randomHex(TOKEN_BYTES));
  return memory.get("token");
}
