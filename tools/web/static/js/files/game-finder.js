// The files that this browser has loaded, and a search of the chosen one's games. Each file has its own search.

import { ConfirmingButton } from "../common/buttons.js";
import { byId, element, span, twoLines } from "../common/dom.js";
import { browserToken, memory, tabMemory } from "../common/memory.js";
import { reporting } from "../common/notice.js";
import { get, latestOnly, post } from "../common/server.js";
import { capital, counted, joined, known, pairing, variantWords } from "../common/words.js";

const EVERY_GAME = { text: "", result: "", fen: null };

const searchOf = (file) => tabMemory.get(`search.${file}`, EVERY_GAME);
const find = (file, page) => post(`/files/${file}/games`, { ...searchOf(file), ...page }, browserToken());

export class GameFinder {
  #dialog = byId("finder");
  #scroller = this.#dialog.querySelector(".scrolls");
  #fields = this.#dialog.querySelector("form").elements;
  #listener;
  #files = [];
  #position = null;
  #origin = {};
  /** The part of the search's games that is in the list. */
  #listed = { file: null, first: 0, scrolled: 0 };
  #latest = latestOnly();
  #latestNeighbours = latestOnly();

  /** `listener` has `onGame`, which gets an origin and a ply, and `onFile`, for when another file is chosen. */
  constructor(listener) {
    this.#listener = listener;
    const form = this.#dialog.querySelector("form");
    form.onsubmit = (event) => event.preventDefault();
    form.oninput = ({ target }) => {
      const { file, text, result, here } = this.#fields;
      if (target === file) return this.#choose(file.value), this.#resume();
      const earlier = searchOf(file.value);
      const { fen, variant } = !here.checked ? EVERY_GAME : target !== here && earlier.fen ? earlier : this.#position;
      tabMemory.set(`search.${file.value}`, { text: text.value, result: result.value, fen, variant });
      this.#showSearch();
      this.#search({});
      this.follow(this.#origin);
    };
    this.#scroller.onscroll = () => this.#dialog.open && (this.#listed.scrolled = this.#scroller.scrollTop);
    byId("more-games").onclick = () => this.#search({ skip: this.#listed.first + byId("found").children.length }, "append");
    byId("earlier-games").onclick = () => this.#search({ skip: Math.max(0, this.#listed.first - this.#listed.page) }, "prepend");
    new ConfirmingButton(byId("remove-file"), async () => {
      await post(`/files/${this.file.id}/remove`, {}, browserToken());
      await this.listFiles();
      this.follow(this.#origin);
      return this.file ? this.#resume() : this.#dialog.close();
    });
  }

  get file() {
    return this.#files.find(({ id }) => id === this.#fields.file.value);
  }

  async listFiles(chosen = memory.get("file")) {
    this.#files = (await get("/files", browserToken())).files;
    const option = ({ id, name }) => element("option", { value: id, selected: id === chosen }, name);
    this.#fields.file.replaceChildren(...this.#files.map(option));
    byId("games").disabled = !this.#files.length;
    this.#choose(this.#fields.file.value);
  }

  /** A file that has just been loaded shows all its games. */
  async showLoaded({ id }, fen, variant) {
    tabMemory.forget(`search.${id}`);
    this.#listed.file = null;
    await this.listFiles(id);
    await this.open(fen, variant);
  }

  /** It is given the position on the board. */
  open(fen, variant) {
    this.#position = { fen, variant };
    this.#dialog.showModal();
    return this.#resume();
  }

  /** Offers the games before and after that of an origin, among those that its file's search finds. */
  async follow(origin) {
    const { file, number } = (this.#origin = origin);
    if (file) tabMemory.set(`opened.${file}`, number);
    const found = await this.#latestNeighbours(file ? find(file, { around: number }).catch(() => null) : null);
    byId("neighbours").hidden = !found;
    byId("game-number").textContent = `Game ${number}`;
    for (const side of ["previous", "next"]) {
      Object.assign(byId(`${side}-game`), { disabled: !found?.[side], onclick: () => this.#play(file, found[side]) });
    }
  }

  #choose(id) {
    memory.set("file", id);
    this.#listener.onFile();
  }

  #play(file, { number, ply }) {
    return reporting(this.#listener.onGame)({ file, number }, ply ?? 0);
  }

  #showSearch() {
    const { fen, variant } = searchOf(this.file.id);
    const isEarlier = fen && (fen !== this.#position.fen || variant !== this.#position.variant);
    this.#fields.here.checked = Boolean(fen);
    byId("which-position").textContent = isEarlier ? "With the position chosen earlier" : "With the board's position";
  }

  /** Shows the chosen file's list as it was left, with the last game that was opened in view. */
  async #resume() {
    const { id } = this.file;
    const [{ text, result }, around] = [searchOf(id), tabMemory.get(`opened.${id}`)];
    [this.#fields.text.value, this.#fields.result.value] = [text, result];
    this.#showSearch();
    const current = () => byId("found").querySelector(`[data-number="${around}"]`);
    if (this.#listed.file === id && current()) this.#scroller.scrollTop = this.#listed.scrolled;
    else await this.#search({ around });
    for (const row of byId("found").querySelectorAll("button")) row.ariaCurrent = null;
    if (current()) Object.assign(current(), { ariaCurrent: "true" }).scrollIntoView({ block: "nearest" });
  }

  /** `joining` is how the page's games join those that are listed. */
  async #search(page, joining = "replaceChildren") {
    const [{ id }, list] = [this.file, byId("found")];
    let found = { count: 0, skip: 0, games: [], fault_count: 0, faults: [] };
    try {
      found = await this.#latest(find(id, page));
      byId("found-count").textContent = counted(found.count, "game");
    } catch (error) {
      byId("found-count").textContent = capital(error.message);
      joining = "replaceChildren";
    }
    list[joining](...found.games.map((game) => this.#row(id, game)));
    if (joining !== "append") this.#listed = { file: id, first: found.skip, page: found.page, scrolled: 0 };
    if (joining === "replaceChildren") this.#scroller.scrollTop = 0;
    byId("earlier-games").hidden = !this.#listed.first;
    byId("more-games").hidden = this.#listed.first + list.children.length >= found.count;
    byId("faults").hidden = !found.fault_count;
    byId("faults").replaceChildren(
      element("summary", {}, `${counted(found.fault_count, "game")} could not be read`),
      ...found.faults.map((fault) => element("p", {}, capital(fault))),
    );
  }

  #row(file, game) {
    const { number, tags, result, opening, variant, fault } = game;
    const onclick = () => {
      this.#dialog.close();
      this.#play(file, game);
    };
    const text = twoLines(`${number}. ${pairing(tags) || "Unnamed players"}`, joined(known(tags.Event), known(tags.Date), opening, variantWords(variant)));
    if (fault) text.append(span("quiet fault", capital(fault)));
    const button = element("button", { onclick }, text, span("quiet", result));
    button.dataset.number = number;
    return element("li", {}, button);
  }
}
