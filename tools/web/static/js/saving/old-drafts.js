// An earlier release kept each unsent comment as `unsent.STUDY.STEP.BEFORE`. These become edits like any other.

import { browserToken, memory } from "../common/memory.js";
import { newId, send } from "./outbox.js";

export function adoptOldDrafts() {
  for (const name of memory.namesAfter("unsent.")) {
    const [study] = name.split(".");
    const { text, was, ...place } = memory.get(`unsent.${name}`);
    const body = { ...place, text: text.trim(), was: was.trim(), tab: newId() };
    const shown = { words: "A comment", text, address: `/analysis?study=${study}` };
    send({ target: `/studies/${study}`, action: "comment", body, token: browserToken(), ...shown });
    memory.forget(`unsent.${name}`);
  }
}
