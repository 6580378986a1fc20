import re

import pytest
from playwright.sync_api import expect

from crownhead.engine.pdn import format_game
from support.browser import (
    await_saved,
    button,
    enter_room,
    expect_position,
    listed_moves,
    paste,
    play,
    play_all,
)
from support.cases import case
from support.web import FIRST_POSITION

pytestmark = pytest.mark.slow

# White's second line transposes to the first, and goes on as that does.
LINES = """[Repertoire "White"]
1. 11-15 (1. 9-14 23-19 2. 11-15) 23-19 {Old Fourteenth, if he likes.} (1... 24-20?) 2. 9-14 27-23 *"""


def says(page, headline, detail=None):
    expect(page.locator("#practice-headline")).to_have_text(headline)
    if detail:
        expect(page.locator("#practice-detail")).to_have_text(detail)


def practising(page, text):
    enter_room(page)
    paste(page, text)
    button(page, "Practise").click()


def test_a_check_leads_to_each_fault_and_adds_a_reply_that_is_lacking(page):
    enter_room(page)
    paste(page, format_game(case("repertoire.pdn")))
    button(page, "Check").click()
    faults = page.locator("#findings .title")
    expect(faults).to_have_text(["3. 8-12??", "5. 6-10??"])
    faults.first.click()
    expect(page.locator("[aria-current=step]")).to_have_text("8-12??")
    button(page, "Delete").click()
    expect(faults).to_have_text(["5. 6-10??"])

    lacking = button(page, "After 1. 10-14, answer 22-17")
    lacking.click()
    expect(page.locator("[aria-current=step]")).to_have_text("22-17")
    play_all(page, "7-10")
    expect(lacking).to_have_count(0)
    await_saved(page)
    page.reload()
    expect(faults).to_have_text(["5. 6-10??"])
    page.get_by_label("Whose repertoire this is").select_option("white")
    expect(page.locator("#findings li")).to_have_count(0)


def test_a_review_marks_a_variation_and_is_offered_again_for_a_new_one(page):
    enter_room(page)
    paste(page, f'[FEN "{FIRST_POSITION}"] 1. 23-27 (1. 19-16) *')
    button(page, "Review").click()
    expect(listed_moves(page)).to_have_text(["23-27", "19-16??"])
    expect(button(page, "Review again")).to_be_hidden()
    button(page, "Show the move").click()
    expect(page.locator("#judgement")).to_have_text("Blunder: 19-16 loses; 23-27 wins (proved).")
    play_all(page, "12x19x26")
    button(page, "Review again").click()
    expect(button(page, "Review again")).to_be_hidden()


def test_practice_goes_through_every_line_and_its_transpositions(page):
    practising(page, LINES)
    expect(page.locator("#tally")).to_have_text("Right at the first try: 0 of 3 positions")
    for headline in ("End of the line", "You know every line"):
        says(page, "Your move", re.compile("^Black played"))
        play(page, "23-19")
        says(page, "Your move", re.compile("^23-19 is right. Black played"))
        play(page, "27-23")
        says(page, headline, "27-23 is right.")
        if headline == "End of the line":
            button(page, "Next line").click()
    button(page, "Stop").click()
    expect(page.locator("[aria-current=step]")).to_have_text("27-23")
    expect(listed_moves(page)).to_have_count(8)


def test_a_move_that_leaves_the_lines_is_taken_back_and_asked_for_again(page):
    practising(page, '[Repertoire "White"] 1. 11-15 23-19 {Solid.} (1... 24-20?) *')
    play(page, "24-20")
    says(page, "24-20 leaves your lines")
    expect_position(page, "W:W21-32:B1-10,12,15")
    button(page, "Show the move").click()
    says(page, "Your move", "Your study has 23-19.")
    expect(page.locator(".arrow polygon")).to_be_attached()
    play(page, "23-19")
    says(page, "End of the line")
    expect(page.locator("#practice-comment")).to_have_text("Solid.")
    expect(page.locator("#tally")).to_contain_text("0 of 1")
    button(page, "Next line").click()
    play(page, "23-19")
    says(page, "You know every line")


def test_a_study_with_no_move_of_the_side_cannot_be_practised(page):
    practising(page, '[Repertoire "White"] 1. 11-15 *')
    expect(page.get_by_role("alert")).to_have_text("This study has no move of White's to practise")
