// Buttons that a double tap cannot fool.

import { reporting } from "./notice.js";

const DOUBLE_TAP_MS = 600;
const CONFIRM_MS = 4000;
const ECHO_MS = 400;
const ECHO_PIXELS = 24;

// The second click of a double one is dropped, whatever has come under the pointer since the first. Only what is
// meant to be pressed again and again, such as Next move, is marked as one that `repeats`.
let pressed = null;
addEventListener(
  "click",
  (event) => {
    const { target, timeStamp, clientX, clientY, detail } = event;
    const isNear = pressed && Math.hypot(clientX - pressed.clientX, clientY - pressed.clientY) < ECHO_PIXELS;
    const isSoon = pressed && timeStamp - pressed.timeStamp < ECHO_MS;
    // A click by a key or a script has no place.
    if (detail ? isNear && (detail > 1 || isSoon) : isSoon && target === pressed.target) {
      event.preventDefault();
      return event.stopPropagation();
    }
    if (detail || target.closest("button")) pressed = target.closest("button, a") && !target.closest(".board, .repeats") ? { target, timeStamp, clientX, clientY } : null;
  },
  { capture: true },
);

/** What cannot be undone takes a second press, made after there has been time to read the question. */
export class ConfirmingButton {
  #button;
  #label;
  #question = "Are you sure?";
  #timers = [];

  constructor(button, action) {
    this.#button = button;
    this.#label = button.textContent;
    button.onclick = () => {
      if (button.ariaDisabled) return;
      if (!button.classList.contains("danger")) return this.#arm();
      this.#disarm();
      reporting(action)();
    };
  }

  /** A new label withdraws the question, as the button now means something else. */
  relabel(label, question = this.#question) {
    if (label === this.#label) return;
    [this.#label, this.#question] = [label, question];
    this.#disarm();
  }

  #arm() {
    const button = Object.assign(this.#button, { textContent: this.#question, ariaDisabled: "true" });
    button.classList.add("danger");
    this.#timers = [setTimeout(() => (button.ariaDisabled = null), DOUBLE_TAP_MS), setTimeout(() => this.#disarm(), CONFIRM_MS)];
  }

  #disarm() {
    this.#timers.forEach(clearTimeout);
    Object.assign(this.#button, { textContent: this.#label, ariaDisabled: null }).classList.remove("danger");
  }
}

let isLeaving = false;
addEventListener("pageshow", () => (isLeaving = false));

/** Wraps a handler that gives the address to go to. Until it fails or gives none, no such handler runs again. */
export const leaving = (handler) =>
  reporting(async (event) => {
    event.preventDefault();
    if (isLeaving) return;
    isLeaving = true;
    let address;
    try {
      address = await handler(event);
    } finally {
      isLeaving = Boolean(address);
    }
    if (address) location.assign(address);
  });
