from contextlib import ExitStack, contextmanager

import pytest

from support.browser import CHROMIUM, CHROMIUM_FLAGS, FIREFOX
from support.proxy import NGINX, proxy_for
from support.web import Server

# Enough for a busy machine. It only ever ends a test that has failed.
PAGE_PATIENCE_MS = 60_000


@pytest.fixture(scope="session")
def server(tmp_path_factory, default_tables_folder):
    with Server(tmp_path_factory.mktemp("web") / "games.sqlite", "--allow-host", "Board.Example") as running:
        yield running


@pytest.fixture(scope="module")
def playwright():
    """For one module only, as Playwright holds the main thread's event loop while it runs."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PAGE_PATIENCE_MS)
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="module")
def browser(playwright):
    if not CHROMIUM:
        pytest.skip("the browser tests need chromium on PATH")
    return playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="module")
def firefox(playwright):
    """The system's own Firefox, which Playwright drives through WebDriver BiDi."""
    if not FIREFOX:
        pytest.skip("these tests need firefox on PATH")
    return playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)


@contextmanager
def new_visitor(browser, url, **options):
    """A page with storage of its own. It may not throw, or ask anything of another host."""
    options = {"reduced_motion": "reduce", "viewport": {"width": 920, "height": 620}, **options}
    with browser.new_context(base_url=url, **options) as context:
        context.set_default_timeout(PAGE_PATIENCE_MS)
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: url in request.url or faults.append(request.url))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults


@pytest.fixture
def visitor(browser, server):
    with ExitStack() as stack:
        yield lambda url=server.url, **options: stack.enter_context(new_visitor(browser, url, **options))


@pytest.fixture
def firefox_page(firefox, server):
    with new_visitor(firefox, server.url) as page:
        yield page


@pytest.fixture
def proxied_page(browser, server, tmp_path):
    if not NGINX:
        pytest.skip("these tests need nginx")
    with proxy_for(server, tmp_path) as url, new_visitor(browser, url) as page:
        yield page


@pytest.fixture(scope="module")
def window(browser, server):
    with new_visitor(browser, server.url) as page:
        yield page


@pytest.fixture
def page(window):
    """One window serves many tests, as opening one costs more than most of them do."""
    yield window
    window.evaluate("localStorage.clear(), sessionStorage.clear()")
    window.goto("about:blank")
