import pytest

from support.browser import CHROMIUM, CHROMIUM_FLAGS
from support.web import Server

# Enough for a busy machine. It only ever ends a test that has failed.
PAGE_PATIENCE_MS = 120_000


@pytest.fixture(scope="session")
def server(tmp_path_factory, default_tables_folder):
    with Server(tmp_path_factory.mktemp("web") / "games.sqlite", "--allow-host", "Board.Example") as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    """For one module only, as Playwright holds the main thread's event loop while it runs."""
    if not CHROMIUM:
        pytest.skip("the browser tests need chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PAGE_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)


@pytest.fixture
def visitor(browser, server):
    """Opens a page as a new person would. No page may throw, or ask anything of another host."""
    contexts, faults = [], []

    def open_page(url=server.url, **options):
        options = {"reduced_motion": "reduce", "viewport": {"width": 920, "height": 600}, **options}
        contexts.append(context := browser.new_context(base_url=url, **options))
        context.set_default_timeout(PAGE_PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: url in request.url or faults.append(request.url))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(visitor):
    return visitor()
