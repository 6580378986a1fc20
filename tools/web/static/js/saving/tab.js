// The name of this tab, by which it knows its own changes after a reload.

import { tabMemory } from "../common/memory.js";
import { newId } from "./outbox.js";

export const TAB = tabMemory.get("name") ?? newId();

// A duplicated tab gets a copy of this storage, so the name lies there only while the page is away.
tabMemory.forget("name");
addEventListener("pageshow", () => tabMemory.forget("name"));
addEventListener("pagehide", () => tabMemory.set("name", TAB));
