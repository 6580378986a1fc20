// The page of the computer's owner, who can bring any browser's studies into this one, and save them all.

import { byId, element } from "./common/dom.js";
import { download } from "./common/download.js";
import { browserToken, tabMemory } from "./common/memory.js";
import { reporting } from "./common/notice.js";
import { post } from "./common/server.js";
import { capital, counted, joined, when } from "./common/words.js";
import "./saving/status.js";
import { nameOf } from "./study/study-list.js";

const NAMED_STUDIES = 5;

const ask = (action, body) => post(`/owner/${action}`, { ...body, key: tabMemory.get("owner") }, browserToken());

function card({ browser, is_here, studies, files }) {
  const onclick = reporting(async () => {
    await ask("adopt", { browser });
    await show();
  });
  const names = [...studies.slice(0, NAMED_STUDIES).map(nameOf), studies.length > NAMED_STUDIES && "…", ...files];
  const counts = joined(counted(studies.length, "study", "studies"), counted(files.length, "file"), studies.length && when(studies[0].changed));
  const action = is_here ? element("a", { href: "/#own-studies" }, "These are in this browser") : element("button", { onclick }, "Bring into this browser");
  return element("li", { className: "card" }, element("strong", {}, counts), element("p", { className: "quiet" }, joined(...names)), action);
}

async function show() {
  if (location.hash) tabMemory.set("owner", location.hash.slice(1));
  history.replaceState(null, "", location.pathname); // the key is not to be passed on with the address
  if (!tabMemory.get("owner")) return;
  try {
    const { shelves } = await ask("shelves");
    const changed = ({ studies }) => studies[0]?.changed ?? 0;
    byId("shelves").replaceChildren(...shelves.sort((one, other) => changed(other) - changed(one)).map(card));
    [byId("no-key").hidden, byId("with-key").hidden, byId("no-shelves").hidden] = [true, false, shelves.length > 0];
  } catch (error) {
    byId("bad-key").textContent = `${capital(error.message)}.`;
  }
}

byId("save-all").onclick = reporting(async () => download("crownhead-studies.pdn", await ask("pdn")));
addEventListener("hashchange", show);
show();
