// Loading and saving PDN. The server does the reading and the writing.

import { byId, element } from "./dom.js";
import { reporting, tell } from "./notice.js";
import { post } from "./server.js";
import { capital } from "./words.js";

const KEEP_DOWNLOAD_MS = 60_000;

const title = ({ tags }, index) => `${index + 1}. ${tags.Black || "?"} – ${tags.White || "?"} ${tags.Result ?? ""}`;

/** Reads the games in a file, lists them, and gives `onGame` the first and then any that is chosen. */
export async function loadPdn(file, onGame) {
  const { games } = await post("/pdn/read", file);
  async function choose(index) {
    await onGame(games[index]);
    if (games[index].error) tell(`Read as far as a fault: ${games[index].error}`);
    byId("games").hidden = games.length < 2;
  }
  byId("games").replaceChildren(...games.map((game, index) => element("option", {}, title(game, index))));
  byId("games").onchange = reporting(({ target }) => choose(target.selectedIndex));
  byId("games").hidden = games.length < 2;
  await reporting(choose)(0);
}

export function wireLoader(onGame) {
  const dialog = byId("loader");
  const form = dialog.querySelector("form");
  const fault = dialog.querySelector(".fault");
  async function load(file) {
    fault.textContent = "";
    form.inert = true;
    try {
      await loadPdn(file, onGame);
      dialog.close();
      form.reset();
    } catch (error) {
      fault.textContent = capital(error.message);
    }
    form.inert = false;
  }
  byId("load").onclick = () => dialog.showModal();
  form.elements.cancel.onclick = () => dialog.close();
  form.elements.file.onchange = ({ target }) => target.files.length && load(target.files[0]);
  form.onsubmit = (event) => {
    event.preventDefault();
    load(new Blob([form.elements.text.value]));
  };
}

export async function savePdn(record) {
  const href = URL.createObjectURL(new Blob([await post("/pdn/write", record)]));
  element("a", { href, download: "crownhead-analysis.pdn" }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}
