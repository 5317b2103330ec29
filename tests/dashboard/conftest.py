import pytest
from playwright.sync_api import expect, sync_playwright

from tests.dashboard.browsing import ADMIN_KEY, Visitor
from tests.dashboard.catalogue_site import CatalogueSite
from tests.support.programs import need_program
from tests.support.server import Server

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def site():
    with CatalogueSite() as running:
        yield running


@pytest.fixture(scope="session")
def service(site, tmp_path_factory):
    """Needs keys, has the demo, and lets the catalogue's pages in."""
    database = f"sqlite:///{tmp_path_factory.mktemp('dashboard') / 'searchroc.db'}"
    settings = {"admin_key": ADMIN_KEY, "cors_origins": site.url, "trusted_proxies": "127.0.0.1"}
    with Server(database, demo=True, **settings) as running:
        site.upstream = running.url
        yield running


# Not for the whole session: Playwright keeps an event loop running, which other tests would trip over.
@pytest.fixture(scope="module")
def browser():
    program = need_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visitor(browser, service):
    with browser.new_context() as context:
        yield Visitor(context.new_page(), service.url)


@pytest.fixture
def reader(visitor):
    """A visitor who has signed in."""
    visitor.page.request.post(f"{visitor.origin}/sign-in", form={"key": ADMIN_KEY}, max_redirects=0)
    return visitor
