"""From a log to the director's printed page, as staff would go."""

import re
from datetime import date
from pathlib import Path

from playwright.sync_api import expect

from tests.dashboard.form_samples import as_file
from tests.support.search_logs import simulate, solr_line


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_log_is_imported_listed_and_undone(reader, service):
    collection = service.new_collection()
    page = reader.open(f"/collections/{collection.name}/searches")
    page.get_by_role("link", name="Import a log").last.click()
    page.locator("[name=file]").set_input_files(as_file("".join(map(solr_line, simulate(date(2026, 1, 1), 30, 10)))))
    press(page, "Preview")
    expect(page.locator("#outcome")).to_contain_text("from 1 Jan 2026 to 30 Jan 2026")
    assert collection.get("searches/trend")["total"] is None
    press(page, "Store")
    page.get_by_role("link", name="See the searches").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("300 searches")
    page.get_by_role("link", name="Found nothing").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download this list as CSV").click()
    listed = collection.request("GET", "searches/queries?show=empty&format=csv").content
    assert Path(download.value.path()).read_bytes() == listed
    reader.assert_all_is_well()

    page.get_by_role("link", name="Make a query set").click()
    press(page, "Preview")
    press(page, "Store")
    expect(page.get_by_role("heading", name="Stored", exact=True)).to_be_visible()
    assert sum(each["count"] for each in collection.get("query-sets/searches")["queries"]) == 300

    reader.open(f"/collections/{collection.name}/imports")
    page.get_by_role("listitem").filter(has_text="300 new searches").get_by_role("button").click()
    page.get_by_role("button", name=re.compile(r"Undo import \d+")).click()
    expect(page.get_by_text("is undone")).to_be_visible()
    assert collection.get("searches/trend")["total"] is None


def test_the_demos_report_stands_alone_and_prints_on_two_sheets_at_most(reader, tmp_path):
    page = reader.open("/collections/demo/director?last=14d")
    shown = page.locator("article").inner_text()
    reader.assert_all_is_well()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download it as one file").click()
    download.value.save_as(file := tmp_path / "report.html")
    reader.requests.clear()
    page.goto(file.as_uri())
    assert page.locator("article").inner_text() == shown and len(reader.requests) == 1 and not reader.complaints
    assert page.locator("svg").count() == 5 and page.locator("ol li").count() == 3
    # The longest that it can get: five entries more for the proven changes, and each with the longest wording.
    page.evaluate("""() => {
        const list = document.querySelector("ol");
        while (list.children.length < 8) list.append(list.firstElementChild.cloneNode(true));
        for (const item of document.querySelectorAll("li")) item.append("W".repeat(80));
    }""")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) in (1, 2)
