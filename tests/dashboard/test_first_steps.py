"""The steps' commands, and the widget's snippet, work as they are shown."""

import html
import re
import shlex

import pytest
from playwright.sync_api import expect

from searchroc.dashboard.pages.widget import SearchPage, read_address
from tests.dashboard.browsing import ADMIN_KEY, new_key, page_words
from tests.dashboard.form_samples import JUDGEMENTS, with_catalogue
from tests.support.app import App
from tests.support.server import run_command


@pytest.mark.slow
def test_the_commands_work_in_the_order_shown_and_leave_an_admin_key(sqlite_url, tmp_path):
    (tmp_path / "records.mrc").write_text("id,title\n001,Rice\n002,Coral\n003,Coffee\n")
    (tmp_path / "judgements.csv").write_text(JUDGEMENTS)
    with App(sqlite_url) as server:
        server.new_collection(name="books")
        page = server.http.get(f"{server.url}/collections/books/setup")  # its commands name the address that was asked
        blocks = re.findall(r"<pre>(.*?)</pre>", page.text, re.DOTALL)
        keys = []
        for line in html.unescape("\n".join(blocks)).splitlines():
            done = run_command(*shlex.split(line)[1:], cwd=tmp_path, database_url=sqlite_url)
            assert done.returncode == 0, (line, done.stderr)
            keys += re.findall(r"sroc_\w+", done.stdout)
        held = server.http.get("/v1/collections/books", headers={"Authorization": f"Bearer {keys[0]}"}).json()
        assert (held["documents"], held["reports"]) == (3, 3)


def test_ids_that_lost_their_zeros_stand_beside_the_catalogues(service):
    collection = with_catalogue(service)
    collection.import_file(JUDGEMENTS.replace("00", ""))
    overview, steps = page_words(collection), page_words(collection, "/setup")
    assert "In the reports 1 2 3 In the catalogue 001 002 003 004" in steps
    assert "See which ids do not match" in overview and "Import the catalogue to score" not in overview + steps


@pytest.mark.parametrize(
    ("query_string", "expected"),
    [
        ("lookfor=History&type=AllFields&page=3", ("lookfor", "page", None)),
        ("q=history&offset=40&count=20", ("q", None, "offset")),
        ("q=history&sort=3&start=40", ("q", None, "start")),
        ("q=history&start=41", ("q", None, None)),
        ("q=history&page=2", ("q", None, None)),
        ("q=history&was=history&pageNo=3", (None, "pageNo", None)),
        ("q=history&pubtype=3&group=3&startyear=40", ("q", None, None)),
        ("books[query]=history&books[page]=3", ("books[query]", None, None)),
    ],
)
def test_an_address_tells_only_what_is_certain(query_string, expected):
    found = read_address(f"https://OPAC.example.org:443/search?{query_string}", 20)
    assert found == SearchPage("https://opac.example.org", *expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("third_page", "second_page"),
    [("page=3", "page=2"), ("start=20&rows=10", "start=10&rows=10"), ("first=21", "first=11"), (None, "page=2")],
)
def test_the_snippet_stores_the_right_rank_on_page_two(visit, service, site, third_page, second_page):
    collection = with_catalogue(service)
    page = visit(service, ADMIN_KEY).open(f"/collections/{collection.name}/widget")
    if third_page:
        page.get_by_label("Address").fill(f"{site.url}/search?words=history&{third_page}")
        page.get_by_label("Results on each page").fill("10")
        page.keyboard.press("Enter")
        expect(page.get_by_text("accepts answers from")).to_be_visible()
    result, script = page.locator("#result").inner_text(), page.locator("#script").inner_text()
    results = [
        result.replace("RECORD_ID", record).replace("RANK", rank).replace("QUERY", "coral")
        for record, rank in (("001", "11"), ("002", "12"))
    ]
    markup = f"<ul>{''.join(results)}</ul>{script.replace('SUBMIT_KEY', new_key(service, 'submit'))}"
    page.goto(f"{site.publish(markup)}?words=coral&{second_page}")
    page.get_by_role("button", name="Yes").nth(1).click()
    expect(page.get_by_text("Thank you.")).to_be_visible()
    (report,) = collection.get("reports")["items"]
    assert (report["query"], report["document_id"], report["rank"]) == ("coral", "002", 12)
