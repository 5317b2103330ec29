import pytest
from playwright.sync_api import expect

from tests.dashboard.browsing import PAGES, new_key
from tests.dashboard.report_samples import HOSTILE_ENGINE, HOSTILE_QUERY, HOSTILE_TITLE, THREE, hostile_reports
from tests.support.server import Collection

WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}


@pytest.mark.parametrize("size", [WIDE, PHONE], ids=["wide", "phone"])
def test_every_demo_page_loads_cleanly_and_says_it_is_simulated(reader, size):
    reader.page.set_viewport_size(size)
    paths = [f"/collections/demo{page}" for page in PAGES] + ["/collections/demo/report?id=simulated-000001"]
    for path in ["/", "/demo?q=rice", *paths]:
        expect(reader.open(path).locator(".badge", has_text="Simulated")).to_be_visible()
        reader.assert_all_is_well()


@pytest.mark.parametrize("reports", [THREE, []], ids=["three", "none"])
def test_every_page_of_a_tiny_collection_loads_cleanly(reader, service, reports):
    collection = service.new_collection().add(reports)
    for page in PAGES:
        reader.open(f"/collections/{collection.name}{page}")
        reader.assert_all_is_well()


def test_markup_dollars_and_quotes_show_as_text(reader, service):
    collection = service.new_collection().add(hostile_reports())
    reader.page.set_viewport_size(PHONE)
    base = f"/collections/{collection.name}"
    for path, texts in {
        f"{base}/report?id=hostile": [HOSTILE_QUERY, HOSTILE_TITLE, HOSTILE_ENGINE],
        f"{base}/queries": [HOSTILE_QUERY],
        f"{base}/engines": [HOSTILE_ENGINE],
        f"/demo?q={HOSTILE_TITLE.replace('&', '%26')}": [HOSTILE_TITLE],
    }.items():
        shown = reader.open(path).inner_text("main")
        assert [text for text in texts if text not in shown] == []
        reader.assert_all_is_well()
    for plot, text in {"queries.svg": HOSTILE_QUERY, "report.svg?id=hostile": HOSTILE_TITLE}.items():
        page = reader.open(f"{collection.path}/plots/{plot}")
        assert text in " ".join(page.locator("text").all_text_contents())
        assert page.locator("script, img").count() == 0


def test_moving_the_slider_shows_what_the_api_gives_for_that_threshold(reader, service):
    page = reader.open("/collections/demo/threshold?engine=live")
    page.get_by_role("slider").focus()
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    threshold = page.get_by_role("spinbutton", name="Threshold").input_value()
    assert float(threshold) > 0.6
    rates = Collection(service, "demo").get("error-rates", threshold=threshold, engine="live")
    expect(page.locator(".missed")).to_contain_text(f"{rates['false_non_matches']:,} of")
    expect(page.locator(".accepted")).to_contain_text(f"{rates['false_matches']:,} of")
    expect(page.locator(f"#plot-roc img[src$='threshold={threshold}']")).to_be_visible()
    assert page.url.endswith(f"?engine=live&measure=jaccard&threshold={threshold}")
    assert reader.complaints == []


def test_filters_go_in_the_address_and_follow_to_other_pages(reader):
    page = reader.open("/collections/demo/mismatches?from=2020-01-01")
    page.get_by_text("Change", exact=True).click()
    for name, value in {"last": "30d", "engine": "candidate", "measure": "ochiai"}.items():
        page.select_option(f"select[name={name}]", value)
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".chips")).to_contain_text("last 30 days")
    page.get_by_role("link", name="Queries", exact=True).click()
    expect(page).to_have_url(f"{reader.origin}/collections/demo/queries?last=30d&engine=candidate&measure=ochiai")


def test_signing_in_leads_back_to_the_page_asked_for_and_signing_out_closes_it(visitor, service):
    page, address = visitor.page, f"{service.url}/collections/demo/mismatches?engine=live"
    assert page.goto(address).status == 401
    page.get_by_label("Your key").fill("mistyped")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("does not open the dashboard")
    page.get_by_label("Your key").fill(new_key(service, "read"))
    page.keyboard.press("Enter")
    expect(page).to_have_url(address)
    assert page.evaluate("document.cookie") == ""
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Your key")).to_be_visible()
    assert page.goto(address).status == 401


def test_the_browser_refuses_an_inline_script(reader):
    page = reader.open("/demo")
    ran = page.evaluate("""() => {
        document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = true"}));
        return window.ran === true;
    }""")
    assert not ran
