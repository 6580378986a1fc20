// Loading PDN. The server does the reading.

import { byId } from "../common/dom.js";
import { browserToken } from "../common/memory.js";
import { ProgressBar } from "../common/progress.js";
import { job } from "../common/server.js";
import { capital } from "../common/words.js";

/** `onStudy` gets a lone game, and `onFile` a file of several. */
export function wireLoader({ onStudy, onFile }) {
  const dialog = byId("loader");
  const form = dialog.querySelector("form");
  const fields = form.elements;
  const fault = dialog.querySelector(".fault");
  const progress = new ProgressBar(byId("loading"));
  let refused = null; // a file that another encoding may cure

  function send(contents) {
    // What is pasted is text already, and is sent as UTF-8.
    const path = `/files?${new URLSearchParams({ name: contents.name ?? "", encoding: contents.name ? fields.encoding.value : "utf-8" })}`;
    const onSending = (share) => progress.show("Sending", share);
    return progress.during("Reading", (options) => job(path, contents, { ...options, onSending, token: browserToken() }));
  }

  async function load(contents) {
    [fault.textContent, form.hidden, refused] = ["", true, null];
    try {
      const loaded = await send(contents);
      if (!loaded) return;
      dialog.close();
      form.reset();
      await (loaded.file ? onFile(loaded.file) : onStudy(loaded));
    } catch (error) {
      fault.textContent = `${capital(error.message)}.`;
      refused = contents.name ? contents : null;
    } finally {
      form.hidden = false;
      fields.file.value = "";
    }
  }

  byId("load").onclick = () => {
    [fault.textContent, refused] = ["", null];
    dialog.showModal();
  };
  dialog.onclose = () => progress.cancel();
  fields.file.onchange = ({ target }) => target.files.length && load(target.files[0]);
  form.onsubmit = (event) => {
    event.preventDefault();
    load((!fields.text.value && refused) || new Blob([fields.text.value]));
  };
}
