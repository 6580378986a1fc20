// On a phone one panel is on show at a time, below the board. A wider screen shows them all, and no tabs.

import { byId } from "../common/dom.js";
import { tabMemory } from "../common/memory.js";

const tabs = [...byId("tabs").children];

export function showPanel(name) {
  for (const tab of tabs) tab.ariaSelected = tab.name === name;
  for (const panel of document.querySelectorAll("[data-tab]")) panel.classList.toggle("behind", panel.dataset.tab !== name);
  tabMemory.set("panel", name);
}

/** `onShow` hears when the user has chosen another. */
export function wireTabs(onShow) {
  for (const tab of tabs) {
    tab.onclick = () => {
      showPanel(tab.name);
      onShow();
    };
  }
  showPanel(tabMemory.get("panel", "moves"));
}
