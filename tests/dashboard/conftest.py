from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import DATABASES
from tests.dashboard.browsing import ADMIN_KEY, Visitor, new_key
from tests.dashboard.catalogue_site import CatalogueSite
from tests.dashboard.firefox import Firefox
from tests.support.programs import need_program
from tests.support.server import Server

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def site():
    with CatalogueSite() as running:
        yield running


@pytest.fixture(scope="session")
def service(site, new_demo):
    """Needs keys, has the demo, and lets the catalogue's pages in."""
    settings = {"admin_key": ADMIN_KEY, "cors_origins": site.url, "trusted_proxies": "127.0.0.1"}
    with new_demo(**settings) as running:
        site.upstream = running.url
        yield running


# Not for the whole session: Playwright keeps an event loop running, which other tests would trip over.
@pytest.fixture(scope="module")
def browser():
    program = need_program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visitor(browser, service):
    with browser.new_context() as context:
        yield Visitor(context.new_page(), service.url)


@pytest.fixture
def reader(visitor):
    """A visitor who has signed in."""
    return visitor.sign_in(ADMIN_KEY)


@pytest.fixture(scope="session")
def postgresql_service(postgres):
    with Server(postgres.new_database(), admin_key=ADMIN_KEY) as running:
        yield running


@pytest.fixture(scope="session", params=DATABASES)
def keyed(request):
    """A service that needs keys, on each database."""
    return request.getfixturevalue("service" if request.param == "sqlite" else "postgresql_service")


@pytest.fixture(scope="session")
def keys(keyed):
    """By role."""
    return {"admin": ADMIN_KEY} | {role: new_key(keyed, role) for role in ("staff", "read")}


@pytest.fixture
def visit(browser):
    """Gives a browser of its own for each call: `visit(server, key)`, or without a key."""
    with ExitStack() as stack:

        def open_browser(server, key=None):
            visitor = Visitor(stack.enter_context(browser.new_context()).new_page(), server.url)
            return visitor.sign_in(key) if key else visitor

        yield open_browser


@pytest.fixture(scope="session")
def _firefox(tmp_path_factory):
    with Firefox(need_program("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture
def firefox(_firefox):
    yield _firefox
    _firefox.driver.delete_all_cookies()
