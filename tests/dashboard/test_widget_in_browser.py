import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from searchroc.access.keys import revoke_key
from searchroc.storage.database import Database
from tests.dashboard.browsing import new_key
from tests.dashboard.widget_pages import answer, catalogue, search, stored, submit_key  # noqa: F401
from tests.safety.helpers import wait_until

# ruff: noqa: F811 - the fixtures are imported


def puts(visitor):
    return [each for each in visitor.requests if each.method == "PUT"]


def test_no_then_yes_from_another_origin_stores_one_relevant_report(search, catalogue, visitor):
    control = search().locator(".searchroc").nth(1)
    answer(control, "No")
    assert stored(catalogue) == [("saline rice", "b2", 2, "solr", False)]
    answer(control, "Yes")
    assert stored(catalogue) == [("saline rice", "b2", 2, "solr", True)]
    expect(control.get_by_role("button", pressed=True)).to_have_text("Yes")
    assert visitor.complaints == []
    assert visitor.page.context.cookies() == []
    assert visitor.page.evaluate("localStorage.length") == 0
    assert not re.search("saline|rice", visitor.page.evaluate("JSON.stringify(sessionStorage)"))


def test_a_double_click_counts_once(search, catalogue, visitor):
    control = search().locator(".searchroc").first
    control.get_by_role("button", name="Yes").dblclick()
    expect(control).to_have_attribute("data-state", "saved")
    assert (len(puts(visitor)), len(stored(catalogue))) == (1, 1)


def test_the_last_of_quick_clicks_wins(search, catalogue):
    control = search().locator(".searchroc").first
    control.evaluate("box => [0, 1, 0, 1].forEach(at => box.querySelectorAll('button')[at].click())")
    expect(control).to_have_attribute("data-state", "saved")
    assert stored(catalogue) == [("saline rice", "b/1", 1, "solr", False)]


def test_a_retry_after_a_lost_acknowledgement_counts_once(search, catalogue, visitor, site):
    answer(search(f'data-url="{site.url}"').locator(".searchroc").first, "Yes")
    assert [each.response().status for each in puts(visitor)] == [502, 200]
    assert len(stored(catalogue)) == 1


def test_a_failure_is_shown_and_leaves_the_page_working(search, catalogue, visitor):
    page = search(key="not-a-key")
    control = page.locator(".searchroc").first
    answer(control, "Yes", "failed")
    expect(control.get_by_role("status")).to_have_text("Not saved. Please try again.")
    expect(control.get_by_role("button", pressed=True)).to_have_count(0)
    assert stored(catalogue) == []
    assert [each for each in visitor.complaints if "401" not in each] == []


def test_a_wrong_selector_throws_nothing_at_the_page(search, visitor):
    expect(search('data-results="li["').locator(".searchroc")).to_have_count(0)
    assert visitor.complaints == []


def test_a_result_added_after_load_gets_buttons(search, catalogue):
    page = search()
    page.locator("ol").evaluate("""list => list.insertAdjacentHTML("beforeend", '<li data-searchroc-id="late">')""")
    answer(page.locator("[data-searchroc-id=late] .searchroc"), "Yes")
    assert stored(catalogue) == [("saline rice", "late", 3, "solr", True)]


def test_a_spanish_page_is_asked_in_spanish_and_answered_by_keyboard(search, catalogue):
    page = search(lang="es-MX")
    control = page.get_by_role("group", name=re.compile("¿Fue relevante.*Resultado 1"))
    expect(control).to_be_visible()
    page.keyboard.press("Tab")
    expect(control.get_by_role("button", name="Sí")).to_be_focused()
    page.keyboard.press("Enter")
    expect(control.get_by_role("status")).to_have_text("Gracias.")
    assert stored(catalogue)[0][-1] is True


def test_selectors_find_the_id_in_a_link_and_the_rank_on_a_later_page(search, catalogue):
    page = search(
        'data-results=".hit" data-id-from="a@href" data-id-pattern="/catalog/([^?#]+)" data-page-size="20" '
        'data-query-param="lookfor"',
        body='<div class="hit" data-document-id="oai-x-1"><a href="/catalog/oai%3AX%2F1?from=2">Rice</a></div>',
        address="?lookfor=rice&page=3",
    )
    answer(page.locator(".searchroc"), "No")
    assert stored(catalogue) == [("rice", "oai:X/1", 41, "solr", False)]


@pytest.mark.parametrize("attributes", ["", 'data-style="none"'])
@pytest.mark.parametrize(
    "body",
    [
        '<table width="100%"><tr data-searchroc-id="b1"><td>Rice<td></table>',
        '<style>.searchroc{display:flex;justify-content:space-between}</style><p data-searchroc-id="b1">',
        '<style>.searchroc{display:flex;justify-content:end}</style><p data-searchroc-id="b1">',
    ],
)
def test_a_double_click_on_yes_is_a_yes_in_any_layout(search, catalogue, body, attributes):
    page = search(attributes, body=body)
    box = page.get_by_role("button", name="Yes").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(page.locator(".searchroc")).to_have_attribute("data-state", "saved")
    assert stored(catalogue)[0][-1] is True
    if not attributes:
        assert page.get_by_role("button", name="Yes").bounding_box()["x"] == box["x"]


def test_a_proxys_own_page_is_no_acknowledgement(search, site):
    control = search(f'data-url="{site.url}/maintenance"').locator(".searchroc").first
    answer(control, "Yes", "failed")
    expect(control.get_by_role("button", pressed=True)).to_have_count(0)


def test_an_answer_after_going_back_replaces_the_first(search, catalogue, site):
    page = search()
    answer(page.locator(".searchroc").first, "Yes")
    page.goto(site.publish("A record"))
    page.go_back()
    page.reload()  # whether or not the browser kept the page
    expect(page.get_by_role("button", pressed=True)).to_have_text("Yes")
    answer(page.locator(".searchroc").first, "No")
    assert stored(catalogue) == [("saline rice", "b/1", 1, "solr", False)]


def test_after_a_lost_reply_neither_answer_is_ticked(search, catalogue, site):
    control = search(f'data-url="{site.url}/later-replies-lost"').locator(".searchroc").first
    answer(control, "Yes")
    answer(control, "No", "failed")
    assert stored(catalogue)[0][-1] is False
    expect(control.get_by_role("button", pressed=True)).to_have_count(0)
    expect(control.get_by_role("status")).to_contain_text("Perhaps not saved")


def test_a_delayed_answer_does_not_overwrite_its_correction(search, catalogue, site):
    page = search(f'data-url="{site.url}/yes-delayed"')
    answer(page.locator(".searchroc").first, "Yes", "sending")
    answer(page.locator(".searchroc").first, "No")
    page.goto(site.publish("A record"))
    site.released.set()
    assert site.delivered.wait(60)
    assert stored(catalogue) == [("saline rice", "b/1", 1, "solr", False)]


def test_an_answer_that_waits_for_a_retry_is_sent_on_leaving(search, catalogue, site):
    page = search(f'data-url="{site.url}/busy-at-first"')
    with page.expect_event("console", lambda message: "searchroc: 429" in message.text):
        answer(page.locator(".searchroc").first, "No", "sending")
    page.goto(site.publish("A record"))
    assert wait_until(lambda: stored(catalogue)) == [("saline rice", "b/1", 1, "solr", False)]


def test_answers_to_one_result_are_one_report_wherever_the_reader_went_between(search, catalogue):
    page = search()
    first_page = page.url
    answer(page.locator(".searchroc").first, "Yes")
    for addresses, said, says in [
        ([f"{first_page}#top"], "Yes", "No"),
        ([f"{first_page}&format=book"], "No", "Yes"),
        ([f"{first_page}&page=2", first_page], "Yes", "No"),
    ]:
        for address in addresses:
            page.goto(address)
        expect(page.get_by_role("button", pressed=True)).to_have_text(said)
        answer(page.locator(".searchroc").first, says)
        assert [each[-1] for each in stored(catalogue)] == [says == "Yes"]


def test_the_next_reader_at_a_shared_terminal_answers_afresh(search, catalogue, visitor):
    visitor.page.clock.install()
    page = search()
    answer(page.locator(".searchroc").first, "Yes")
    page.clock.fast_forward("31:00")
    answer(page.locator(".searchroc").first, "No")
    assert [each[-1] for each in stored(catalogue)] == [True, False]


def test_it_works_where_the_reader_has_blocked_storage(search, catalogue, visitor):
    visitor.page.add_init_script("Object.defineProperty(window, 'sessionStorage', { get() { throw Error() } })")
    control = search().locator(".searchroc").first
    answer(control, "Yes")
    answer(control, "No")
    assert [each[-1] for each in stored(catalogue)] == [False] and visitor.complaints == []


@pytest.mark.parametrize(("is_revoked", "kept"), [(True, [False]), (False, [True, False])])
def test_an_answer_can_be_changed_after_the_key_is_replaced(search, catalogue, service, is_revoked, kept):
    old_key = new_key(service, "submit")
    answer(search(key=old_key).locator(".searchroc").first, "Yes")
    if is_revoked:
        with closing(Database(service.database_url, timeout=30)) as database:
            revoke_key(database, old_key)
    answer(search().locator(".searchroc").first, "No")
    assert [each[-1] for each in stored(catalogue)] == kept


@pytest.mark.parametrize("spelled", ["caf%E9", "caf%C3%A9"])
def test_a_query_is_read_in_the_pages_encoding(search, catalogue, spelled):
    answer(search(address=f"?q={spelled}+100%25", encoding="iso-8859-1").locator(".searchroc").first, "Yes")
    assert stored(catalogue)[0][0] == "café 100%"


def test_an_answer_on_the_demo_page_shows_on_the_dashboard(reader):
    page = reader.open("/demo")
    page.get_by_role("link", name="malaria diagnosis").click()
    answer(page.locator(".searchroc").first, "Yes")
    reader.assert_all_is_well()
    page.get_by_role("link", name="see your own answers").click()
    expect(page.locator("#readers")).to_contain_text("1 of 1 report on 1 query said yes")
    expect(page.locator("#readers")).to_be_in_viewport()
