"""Two real pages edit one study at random, over a network that drops, repeats and delays what they send."""

import random
import re
from collections import Counter
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from support.browser import address, enter_room, paste, same_user, second_tab
from support.web import Server, Student

pytestmark = pytest.mark.slow

# With more, the study's history would no longer list every change.
ACTIONS = 70
ACTS = {
    "move": """pick => [...document.querySelectorAll(".square.movable")].some((square, index, all) => {
        all[Math.floor(pick * all.length)].click();
        for (let target; (target = document.querySelector(".square.target")); ) target.click();
        return true;
    })""",
    "look": """pick => {
        const moves = document.querySelectorAll("#moves button, #controls button:first-child");
        moves[Math.floor(pick * moves.length)].click();
    }""",
    "type": """([where, pick, word]) => {
        const fields = document.querySelectorAll(where);
        const field = fields[Math.floor(pick * fields.length)];
        field.focus();
        field.value = where === "#title" ? word : `${field.value} ${word}`;
        field.dispatchEvent(new Event("input"));
        if (pick < 0.5) field.blur();
    }""",
    "press": "id => document.getElementById(id).click()",
    "outbox": "async () => (await import('/static/js/saving/outbox.js')).edits()",
    # The last edit to stand in each slot, as typing amends one until it is due.
    "record": """() => {
        const setItem = Storage.prototype.setItem;
        Storage.prototype.setItem = function (key, value) {
            setItem.call(this, key, value);
            if (key.startsWith("crownhead.1.edit.")) setItem.call(this, key.replace("edit.", "made."), value);
        };
    }""",
    "made": """() => Object.keys(localStorage).filter(key => key.startsWith("crownhead.1.made."))
        .map(key => JSON.parse(localStorage[key]))""",
}


class Network:
    """Fate is drawn for each request to a study. A delayed copy arrives after whatever came next."""

    def __init__(self, server, seed):
        self._server, self._dice, self.is_calm = server, random.Random(seed), False
        self.fates, self._delayed = Counter(), []

    def carry(self, route):
        fates = ["pass", "pass", "drop request", "drop reply", "repeat", "delay"]
        fate = "pass" if self.is_calm else self._dice.choice(fates)
        self.fates[fate] += 1
        request = route.request
        if fate in ("repeat", "delay") and request.method == "POST":
            self._delayed.append((request.url, request.post_data, request.headers["authorization"]))
        with suppress(Error):  # the page may have been reloaded meanwhile
            if fate == "drop reply":
                route.fetch()
            route.continue_() if fate in ("pass", "repeat") else route.abort()

    def deliver_delayed(self):
        self._dice.shuffle(self._delayed)
        while self._delayed:
            url, body, token = self._delayed.pop()
            self._server.http.post(url, content=body, headers={"Authorization": token})


def act(page, dice, word):
    match dice.choice(
        ["move", "move", "move", "look", "look", "comment", "comment", "title", "press", "press", "reload"]
    ):
        case "move" | "look" as name:
            page.evaluate(ACTS[name], dice.random())
        case "comment" | "title" as name:
            page.evaluate(
                ACTS["type"], ["#title" if name == "title" else "#comments textarea", dice.random(), word]
            )
        case "press":
            page.evaluate(ACTS["press"], dice.choice(["promote", "delete", "undo", "undo", "redo"]))
        case "reload":
            page.reload()
            page.wait_for_selector("#comments textarea")


@pytest.mark.parametrize(("seed", "browsers"), [(1, 2), (2, 2), (3, 1), (4, 1)])
def test_every_edit_is_applied_once_or_shown_as_refused_and_both_clients_agree(
    visitor, tmp_path, seed, browsers
):
    dice = random.Random(seed)
    with Server(tmp_path / "games.sqlite") as server:
        enter_room(first := visitor(server.url))
        paste(first, "1. 11-15 {good} 23-19 *")
        expect(first).to_have_url(re.compile("at="))
        study = {"id": re.search(r"study=(\w+)", address(first))[1]}
        pages = first, same_user(first, visitor(server.url)) if browsers == 2 else second_tab(first)
        network = Network(server, seed)
        for page in pages:
            page.add_init_script(f"({ACTS['record']})()")
            page.evaluate(ACTS["record"])
            page.route("**/internal/studies/**", network.carry)

        restarts = dice.sample(range(ACTIONS), 2)
        for number in range(ACTIONS):
            if number in restarts:
                server.kill()
                pages[0].evaluate(ACTS["type"], ["#comments textarea", 0, f"down{number}"])
                server.start()
            act(page := dice.choice(pages), dice, f"word{number}")
            page.wait_for_timeout(dice.choice([0, 20, 150]))
            if dice.random() < 0.2:
                network.deliver_delayed()

        network.is_calm = True
        for page in pages:
            page.evaluate("document.activeElement.blur()")
            expect(page.locator("#saving")).to_have_text(re.compile("^(Saved|Not saved)$"))
        network.deliver_delayed()
        assert len(network.fates) == 5

        student = Student(server, first.evaluate("JSON.parse(localStorage['crownhead.1.token'])"))
        view = student.view(study)
        applied = [change["id"] for change in view["changes"]]
        made = {edit["id"] for page in pages for edit in page.evaluate(ACTS["made"])}
        refused = set()
        for page in pages:
            left = page.evaluate(ACTS["outbox"])
            refused |= {edit["id"] for edit in left}
            for edit in {edit.get("field", edit["id"]): edit for edit in left}.values():
                expect(page.locator("#refused")).to_contain_text(edit["refusal"]["cause"][1:])
        assert len(applied) > ACTIONS / 4
        assert sorted([*applied, *refused]) == sorted(made)

        fresh = same_user(first, visitor(server.url))
        for page in pages:
            expect(page.locator("#moves")).to_have_text(fresh.locator("#moves").text_content())
            expect(page.locator("#title")).to_have_value(view["tree"]["title"])
