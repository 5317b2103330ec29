"""Judging to a verdict, on a desktop and a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.dashboard.browsing import Visitor
from tests.dashboard.run_samples import BOTH, Judge, address, grades, post_run, with_set, with_two_runs
from tests.support.server import Collection

PHONE = {"has_touch": True, "is_mobile": True, "viewport": {"width": 360, "height": 640}}
# A judge takes a second over each record, which the test need not wait for.
READING = """const real = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp").get;
  window.read = 0;
  Object.defineProperty(Event.prototype, "timeStamp", { get() { return real.call(this) + window.read; } });"""


@pytest.fixture
def phone(browser):
    with browser.new_context(**PHONE) as context:
        yield context


@pytest.fixture
def own_demo(new_demo):
    with new_demo() as started:
        yield started


def shared_words(query, record):
    """A judge who goes by the query's words alone."""
    words = set(re.findall(r"\w{4,}", query.lower()))
    return round(3 * sum(word[:5] in record.lower() for word in words) / len(words))


@pytest.mark.slow
@pytest.mark.parametrize("screen", [{"viewport": {"width": 1280, "height": 800}}, PHONE], ids=["desktop", "phone"])
def test_the_demos_comparison_is_judged_to_a_verdict(browser, own_demo, screen):
    demo, asked = Collection(own_demo, "demo"), {"baseline": "live", "candidate": "candidate"}
    runs = asked | {"query_set": "popular"}
    with browser.new_context(**screen) as context:
        context.add_init_script(READING)
        visitor = Visitor(context.new_page(), own_demo.url)
        page = visitor.open(address(demo, "comparison", **runs))
        expect(page.get_by_text(re.compile(r"[1-9]\d* of at most \d+ results judged"))).to_be_visible()
        judge, answers = Judge(visitor, demo, runs=runs), 0
        while (queue := demo.get("query-sets/popular/to-judge", **asked))["comparison"]["judgements_needed"]:
            assert answers < 100 and judge.wait()
            expect(page.locator("#so-far" if screen is PHONE else "#progress")).to_contain_text(
                f"{queue['progress']['results_judged']} of at most {queue['progress']['results']} results judged",
                use_inner_text=True,
            )
            for _ in range(page.locator("#results li").count()):
                value = shared_words(judge.shown[0], page.locator("#record").text_content())
                page.evaluate("window.read += 1000")
                if screen is PHONE:
                    page.locator(f"[data-grade='{value}']").tap()
                else:
                    judge.press(value)
                answers += 1
            judge.expect_saved(f"{answers} answer{'s' * (answers > 1)}")
        verdict = page.locator("#verdict .verdict")
        expect(verdict).to_have_text("“candidate” is better than “live”")
        expect(verdict).to_be_in_viewport()
        expect(page.locator(".grades")).to_be_hidden()
        visitor.assert_all_is_well()

        page.evaluate("window.read += 1000")
        page.get_by_role("button", name="Judge more anyway").click()
        for part in ("#record h2", ".grades"):
            expect(page.locator(part)).to_be_in_viewport()
        page.get_by_role("link", name="See the comparison").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("“candidate” is better than “live”")
        visitor.assert_all_is_well()


@pytest.mark.parametrize(("button", "graded", "skipped"), [("Just right", 1, 0), ("Skip this query", 0, 1)])
def test_a_double_tap_answers_once(phone, sqlite_server, button, graded, skipped):
    collection = with_two_runs(sqlite_server)
    # However slowly the test taps, the page sees 200 ms between the taps.
    phone.add_init_script("window.now = 0; Object.defineProperty(Event.prototype, 'timeStamp', { get: () => now });")
    judge = Judge(Visitor(phone.new_page(), sqlite_server.url), collection)
    place = judge.page.get_by_role("button", name=button)
    place.tap(trial=True)  # waits until it is ready and in view
    box = place.bounding_box()
    for _ in range(2):
        judge.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        judge.page.evaluate("now += 200")
    expect(judge.status).to_contain_text("saved")
    queries = collection.get("query-sets/set")["queries"]
    assert (len(grades(collection)), sum(each["skipped"] for each in queries)) == (graded, skipped)


def test_tonights_run_does_not_change_the_work_under_a_judge(visit, sqlite_server):
    collection, visitor = with_two_runs(sqlite_server), visit(sqlite_server)
    judge = Judge(visitor, collection)
    shown = judge.shown
    visitor.open(address(collection, "judge", **BOTH))
    judge.wait()
    for engine in ("incumbent", "challenger"):
        post_run(collection, engine, dict.fromkeys(collection.order, (f"new in {engine}",)))
    judge.page.reload()
    assert judge.wait() and judge.shown == shown


def test_after_a_spent_sample_the_whole_lists_are_offered(visit, sqlite_server):
    collection = with_set(sqlite_server, ["rice"])
    for engine in ("incumbent", "challenger"):
        post_run(collection, engine, {"rice": [f"{engine} {n}" for n in range(10)]})
    judge = Judge(visit(sqlite_server), collection)
    sample = [judge.press(2) for _ in range(judge.page.locator("#results li").count())]
    expect(judge.page.locator("#verdict")).to_contain_text("Try one of about 1,000")
    judge.page.get_by_role("link", name="Judge the whole lists").click()
    expect(judge.page.locator("#results li")).to_have_count(20 - len(sample))
    expect(judge.page.locator("#record article")).to_be_visible()


def test_a_judges_name_ends_with_signing_out_or_taking_another_key(visit, keyed, keys):
    collection, visitor = with_two_runs(keyed), visit(keyed, keys["staff"])
    page = Judge(visitor, collection, "Maria").page
    for leave, key in (
        (page.get_by_role("button", name="Sign out").click, keys["staff"]),
        (lambda: page.context.clear_cookies(name="searchroc_session"), keys["admin"]),
    ):
        leave()
        page.goto(keyed.url)
        page.get_by_label("Your key").fill(key)
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        Judge(visitor, collection, "Maria")  # is asked for a name
