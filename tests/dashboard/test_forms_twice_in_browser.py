"""A double click, a reload, Back, and what scripts load, in a real browser."""

from playwright.sync_api import expect

from searchroc.dashboard.pages import overview
from tests.dashboard.browsing import ADMIN_KEY
from tests.dashboard.form_samples import CATALOGUE, COLUMNS, as_file, with_catalogue
from tests.dashboard.report_samples import week_of_reports
from tests.support.app import App
from tests.support.server import ok


def click_twice(page, name):
    """The second click comes while the first is on its way, so that the browser drops the first answer."""
    button = page.get_by_role("button", name=name)
    button.evaluate("button => { button.click(); setTimeout(() => button.click(), 80); }")


def test_a_double_click_makes_one_key_and_shows_it_again_after_a_reload_or_back(visit, sqlite_url):
    with App(sqlite_url) as app:
        page = visit(app).open("/keys")
        click_twice(page, "Make the admin key")
        expect(page.get_by_role("heading", name="Your new admin key")).to_be_visible()
        admin = page.locator("#new-key").inner_text()
        ok(app.http.get("/v1/collections", headers={"Authorization": f"Bearer {admin}"}))

        click_twice(page, "Make the key")
        expect(page.get_by_role("heading", name="Your new read key")).to_be_visible()
        key = page.locator("#new-key").inner_text()
        page.reload()
        page.get_by_role("link", name="Collections").click()
        page.go_back()
        expect(page.locator("#new-key")).to_have_text(key)
        page.get_by_role("link", name="Keys").click()
        expect(page.locator("#new-key")).to_have_count(0)
        expect(page.locator(".entries li")).to_have_count(2)


def test_back_after_an_undo_sends_nothing_again(visit, service):
    collection = with_catalogue(service)
    visitor = visit(service, ADMIN_KEY)
    page = visitor.open(f"/collections/{collection.name}/imports")
    page.get_by_role("button", name="Undo…").click()
    page.get_by_role("button", name="Undo import").click()
    expect(page.get_by_text("is undone")).to_be_visible()
    page.go_back()
    page.get_by_role("button", name="Undo import").click()
    expect(page.get_by_text("is undone")).to_be_visible()
    assert [each.method for each in visitor.requests].count("POST") == 3


def test_a_store_whose_answer_was_lost_is_pressed_again_and_the_page_catches_up(visit, service):
    collection = service.new_collection()
    page = visit(service, ADMIN_KEY).open(f"/collections/{collection.name}/upload-catalogue")
    page.locator("[name=file]").set_input_files(as_file(CATALOGUE))
    page.get_by_text("More options").click()
    page.locator("[name=columns]").fill(COLUMNS)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("button", name="Store")).to_be_visible()
    page.evaluate("""() => {
        const real = fetch;
        window.fetch = async (...sent) => { window.fetch = real; await real(...sent); throw new TypeError("lost"); };
    }""")
    page.get_by_role("button", name="Store").click()
    expect(page.get_by_text("Press Store again")).to_be_visible()
    page.get_by_role("button", name="Store").click()
    for _ in range(2):
        expect(page.get_by_role("heading", name="Stored")).to_be_visible()
        expect(page.get_by_text("The collection holds 4 records")).to_be_visible()
        page.reload()
    assert len(collection.get("imports")["items"]) == 1


def test_the_slider_s_threshold_follows_the_links(reader):
    page = reader.open("/collections/demo/threshold?last=30d")
    page.locator("[type=range]").press("ArrowLeft")
    threshold = page.locator("[name=threshold][type=number]").input_value()
    expect(page.get_by_role("link", name="Data")).to_have_attribute(
        "href", f"/collections/demo/setup?last=30d&measure=jaccard&threshold={threshold}"
    )


def test_a_large_overview_loads_the_readers_alarm_afterwards(visit, sqlite_server, monkeypatch):
    monkeypatch.setattr(overview, "MOST_REPORTS_AT_ONCE", 100)
    collection = sqlite_server.new_collection().add(week_of_reports(30, 7) + week_of_reports(1, 3))
    assert "got worse" not in sqlite_server.http.get(f"/collections/{collection.name}").text
    page = visit(sqlite_server).open(f"/collections/{collection.name}")
    expect(page.locator("h1")).to_have_text("Readers' answers show that search has got worse.")
    for part in ("#readers", "#trend", "#to-fix", "#advice"):
        expect(page.locator(part)).to_have_count(1)
