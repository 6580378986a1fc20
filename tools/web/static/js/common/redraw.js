// An element that is replaced between a press and its release gets no click. So a redraw waits for the release.

const waiting = new Map();
let pressed = null;

/** Calls `draw`, which replaces what `root` holds, as soon as nothing there is pressed. */
export function redraw(root, draw) {
  waiting.delete(root);
  if (root !== pressed && root.contains(pressed)) waiting.set(root, draw);
  else draw();
}

function release() {
  pressed = null;
  // The click comes first.
  setTimeout(() => [...waiting].forEach(([root, draw]) => redraw(root, draw)));
}

addEventListener("pointerdown", ({ target }) => (pressed = target), { capture: true });
for (const end of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(end, release, { capture: true });
