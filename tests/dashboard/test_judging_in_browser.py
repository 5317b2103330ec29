import csv
import io

import pytest
from playwright.sync_api import expect

from tests.dashboard.browsing import Visitor
from tests.dashboard.run_samples import BOTH, HOSTILE, Judge, address, grades, post_run, with_set, with_two_runs
from tests.support.server import ok

GRADE = "**/judge-grade"


def test_judging_by_keyboard_with_undo_and_skip(visit, keyed, keys):
    collection, visitor = with_two_runs(keyed), visit(keyed, keys["staff"])
    judge = Judge(visitor, collection)
    first, second = judge.press(3), judge.press(1)
    assert (first[0], second[0], judge.shown[0]) == (collection.order[0], *collection.order[:2])
    judge.expect_saved("2 answers")
    assert grades(collection) == sorted([(*first, 3), (*second, 1)])

    judge.press("u")
    assert judge.shown == second
    judge.expect_saved("1 answer")
    assert grades(collection) == [(*first, 3)]
    judge.press("ArrowLeft")
    assert judge.press(2) == first
    judge.press(0)
    judge.expect_saved("2 answers")
    assert grades(collection) == sorted([(*first, 2), (*second, 0)])

    def skipped():
        return [each["query"] for each in collection.get("query-sets/set")["queries"] if each["skipped"]]

    judge.press("s")
    judge.expect_saved("Query skipped. 2 answers")
    assert (skipped(), judge.shown[0]) == ([collection.order[1]], collection.order[2])
    judge.press("u")
    judge.expect_saved("2 answers")
    assert (skipped(), judge.shown[0]) == ([], collection.order[1])
    judge.press("s")
    judge.page.get_by_role("link", name="1 skipped query").click()
    judge.page.get_by_role("button", name="Bring it back").click()
    expect(judge.page.get_by_text("No query of this set is skipped")).to_be_visible()
    assert skipped() == []
    visitor.assert_all_is_well()


@pytest.mark.parametrize("has_keys", [True, False])
def test_two_judges_with_one_key_or_none_share_the_queue(visit, keyed, keys, sqlite_server, has_keys):
    server, key = (keyed, keys["staff"]) if has_keys else (sqlite_server, None)
    collection = with_two_runs(server, 7)
    # One run, since a verdict would end the judging before the second opinion.
    run = {
        "query_set": "set",
        "candidate": post_run(collection, "both", dict.fromkeys(collection.order, ("poor", "good"))),
    }
    judges = [Judge(visit(server, key), collection, name, run) for name in ("first", "второй")]
    assert [judge.shown[0] for judge in judges] == [collection.order[0], collection.order[3]]
    done = {judge: [] for judge in judges}
    for judge in judges * 6:
        judge.wait()
        done[judge].append(judge.grade_rightly())
    for judge in judges * 2:
        judge.expect_saved(f"{len(done[judge])} answers")
        judge.page.evaluate("document.getElementById('retry').click()")  # instead of waiting for the next poll
        while judge.wait():
            done[judge].append(judge.grade_rightly())
    expect(judges[1].page.locator("#progress")).to_contain_text("relevant in 2 of 2 cases. That is too few")
    assert {query for query, _ in set(done[judges[0]]) & set(done[judges[1]])} == {collection.order[2]}
    assert len(grades(collection)) == 14 + 2 and len(set(grades(collection))) == 14


def test_a_judge_who_leaves_hands_back_the_queries(visit, keyed, keys):
    collection = with_two_runs(keyed, 2)
    first, second = (Judge(visit(keyed, keys["staff"]), collection, name) for name in ("first", "second"))
    expect(second.page.get_by_role("heading", name="Other judges have the rest")).to_be_visible()
    first.page.get_by_role("link", name="Fill in a sheet instead").click()
    expect(second.page.locator("#query")).to_have_text(collection.order[0])


def test_moving_on_does_not_wait_for_the_network(visit, keyed, keys):
    collection, held = with_two_runs(keyed), []
    judge = Judge(visit(keyed, keys["staff"]), collection)
    judge.page.route("**/judge-*", lambda route: held.append(route))
    assert [judge.press(2)[0] for _ in range(6)] == [query for query in collection.order[:3] for _ in range(2)]
    expect(judge.status).to_have_text("Saving…")
    assert grades(collection) == []
    judge.page.unroute("**/judge-*")
    judge.expect_saved("6 answers")
    expect(judge.page.locator("#query")).to_have_text(collection.order[3])
    assert len(grades(collection)) == 6


def lose_the_reply(route):
    route.fetch()
    route.abort()


FAILURES = {
    "unreachable": lambda route: route.abort(),
    "proxy": lambda route: route.fulfill(status=200, content_type="text/html", body="<p>Accept the terms of use"),
    "lost_reply": lose_the_reply,
}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failed_save_stays_in_view_and_is_sent_again(visit, keyed, keys, failure):
    collection = with_two_runs(keyed)
    judge = Judge(visit(keyed, keys["staff"]), collection)
    # Swapped, not unrouted: unrouting lets go of a request whose reply is still being lost.
    handlers = [FAILURES[failure]]
    judge.page.route(GRADE, lambda route: handlers[-1](route))
    first = judge.press(3)
    expect(judge.page.get_by_role("alert")).to_contain_text("1 answer not saved yet")
    expect(judge.page.locator("#results small").first).to_have_text("not saved")
    second = judge.press(0)
    expect(judge.status).to_have_text("2 not saved")
    handlers.append(lambda route: route.fallback())
    judge.expect_saved("2 answers")
    expect(judge.page.get_by_role("alert")).to_be_hidden()
    assert grades(collection) == sorted([(*first, 3), (*second, 0)])


def test_unsaved_answers_warn_on_leaving_and_outlast_a_reload_and_a_sign_in(visit, keyed, keys):
    collection, visitor, warnings = with_two_runs(keyed), visit(keyed, keys["staff"]), []
    judge = Judge(visitor, collection)
    judge.page.context.clear_cookies(name="searchroc_session")
    first = judge.press(2)
    expect(judge.page.get_by_role("alert")).to_contain_text("You are signed out")
    judge.page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    judge.page.reload()
    assert warnings == ["beforeunload"] and grades(collection) == []
    judge.page.get_by_label("Your key").fill(keys["staff"])
    with judge.page.expect_response(GRADE):
        judge.page.keyboard.press("Enter")
    assert grades(collection) == [(*first, 2)]


def test_one_run_is_judged_by_touch_and_its_text_stays_text(browser, sqlite_server):
    collection = with_set(sqlite_server, [HOSTILE + "\r\nsecond line"])
    record = {
        "title": HOSTILE,
        "author": "<b>Author",
        "year": 1999,
        "keywords": ["<i>Subject"],
        "summary": "<s>Summary",
    }
    ok(collection.request("PUT", "documents/1", json=record | {"link": "http://127.0.0.1/record?a=1&b=2"}), 201)
    post_run(collection, "incumbent", {collection.order[0]: ["1"]})
    with browser.new_context(has_touch=True, viewport={"width": 360, "height": 640}) as context:
        visitor = Visitor(context.new_page(), sqlite_server.url)
        judge = Judge(visitor, collection, HOSTILE[:60], {"query_set": "set", "candidate": "incumbent"})
        assert judge.shown == (collection.order[0], HOSTILE)
        article = judge.page.locator("#record article")
        expect(article).to_contain_text("<b>Author · 1999 <i>Subject <s>Summary")
        expect(article.get_by_role("link")).to_have_attribute("href", "http://127.0.0.1/record?a=1&b=2")
        visitor.assert_all_is_well()
        judge.page.get_by_role("button", name="Just right").tap()
        judge.page.get_by_role("link", name="See the figures").tap()
        expect(judge.page.get_by_text("nDCG of the top 10")).to_be_visible()
        visitor.assert_all_is_well()
    assert grades(collection) == [(collection.order[0], "1", 3)]


def test_a_sheet_is_downloaded_filled_in_and_uploaded(visit, keyed, keys):
    collection = with_two_runs(keyed, 40)
    page = visit(keyed, keys["staff"]).open(address(collection, "judge-sheet", **BOTH))
    page.get_by_label("The judge's name").fill("first")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the sheet").click()
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert len(rows) == 80
    filled = io.StringIO()
    writer = csv.DictWriter(filled, list(rows[0]), delimiter=";")
    writer.writeheader()
    writer.writerows([*(row | {"grade": 3 * (row["record_title"] == "good")} for row in rows[:76]), *rows[76:]])
    file = {"name": "sheet.csv", "mimeType": "text/csv", "buffer": filled.getvalue().encode()}
    page.get_by_label("The filled sheet").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#outcome")).to_contain_text("New grades76Left for later4")
    assert grades(collection) == []
    page.get_by_role("button", name="Store").click()
    expect(page.locator("#outcome")).to_contain_text("“challenger” is better than “incumbent”")
    assert len(grades(collection)) == 76
