// Handing the user a file.

import { element } from "./dom.js";

const KEEP_DOWNLOAD_MS = 60_000;

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}
