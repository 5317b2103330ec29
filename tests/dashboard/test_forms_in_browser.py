"""Each form as an admin uses it. The API says what was stored."""

import re

import pytest
from playwright.sync_api import expect

from tests.dashboard.browsing import ADMIN_KEY
from tests.dashboard.form_samples import (
    CATALOGUE,
    COLUMNS,
    JUDGEMENTS,
    RUN,
    SEARCH_LOG,
    add_run,
    as_file,
    with_catalogue,
    with_query_set,
)
from tests.dashboard.report_samples import week_of_reports
from tests.support.server import Collection, Server, refused

pytestmark = pytest.mark.slow


@pytest.fixture
def admin(visit, keyed):
    return visit(keyed, ADMIN_KEY)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def preview(page, text=None):
    if text:
        page.locator("[name=file]").set_input_files(as_file(text))
    press(page, "Preview")
    return page.locator("#outcome")


def store(page):
    press(page, "Store")
    expect(page.get_by_role("heading", name="Stored", exact=True)).to_be_visible()


def test_an_empty_service_leads_to_a_filled_collection_with_keys(visit, database_url):
    with Server(database_url) as server:
        visitor = visit(server)
        page = visitor.open("/")
        page.get_by_label("Language").select_option("spanish")
        press(page, "Create the collection")
        page.get_by_role("link", name="Upload a catalogue").click()
        preview(page, "id,title\nb1,Suelos salinos y arroz\nb2,Arrecifes de coral\n")
        store(page)
        page.get_by_role("link", name="Next: make known-item queries").click()
        preview(page)
        store(page)
        page.get_by_role("link", name="Back to the steps").click()
        expect(page.locator(".done")).to_have_count(2)
        held = Collection(server, "catalogue").get()
        assert (held["analyzer"], held["documents"]) == ("spanish", 2)

        page.get_by_role("link", name="Make the first key").click()
        assert server.http.post("/keys", data={"role": "submit"}).status_code == 409
        press(page, "Make the admin key")
        admin_key = page.locator("#new-key").inner_text()
        refused(server.http.get("/v1/collections"), 401)
        page.get_by_label("submit only sends").check()
        page.get_by_label("Collection").select_option("catalogue")
        press(page, "Make the key")
        expect(page.get_by_role("heading", name="Your new submit key")).to_be_visible()
        submit_key = page.locator("#new-key").inner_text()
        visitor.assert_all_is_well()

        def send_report(key):
            report = {"query": "arroz", "document_id": "b1", "relevant": True}
            headers = {"Authorization": f"Bearer {key}"}
            return server.http.post("/v1/collections/catalogue/reports", json=report, headers=headers).status_code

        assert send_report(submit_key) == 201
        assert submit_key not in visitor.open("/keys").content()
        page.get_by_text("Revoke…").click()
        page.get_by_role("button", name="Revoke key").click()
        expect(page.get_by_text("Revoked", exact=True)).to_be_visible()
        assert (send_report(submit_key), send_report(admin_key)) == (401, 201)


def test_a_taken_name_is_explained_and_the_form_keeps_what_was_entered(admin, keyed):
    page, taken = admin.open("/collections"), keyed.new_collection().name
    page.get_by_label("Name").fill(taken)
    page.get_by_label("Language").select_option("french")
    press(page, "Create the collection")
    expect(page.get_by_role("alert")).to_contain_text("choose another name")
    expect(page.get_by_label("Name")).to_have_value(taken)
    expect(page.get_by_label("Language")).to_have_value("french")


def test_a_catalogue_is_mended_and_previewed_before_it_is_stored(admin, keyed):
    collection = keyed.new_collection()
    page = admin.open(f"/collections/{collection.name}/upload-catalogue")
    outcome = preview(page, CATALOGUE.replace("Record no", "Mystery"))
    expect(outcome.get_by_role("alert")).to_contain_text("Mystery")
    page.get_by_text("More options").click()
    page.locator("[name=columns]").fill(COLUMNS)
    preview(page, CATALOGUE)
    for text in ("nothing is stored yet", "Record no → id", "Café culture", "<b>Mosquito</b>", "'Shelf'"):
        expect(outcome).to_contain_text(text)
    assert collection.get()["documents"] == 0

    page.locator("[name=encoding]").fill("utf-8")
    expect(page.get_by_role("button", name="Store")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(outcome).to_be_focused()
    store(page)
    assert collection.get("documents/003")["title"] == "Café culture in Vienna"


def test_a_second_undated_sheet_is_told_about_source_and_then_kept_beside_the_first(admin, keyed):
    collection = with_catalogue(keyed)
    collection.import_file(JUDGEMENTS)
    page = admin.open(f"/collections/{collection.name}/upload-judgements")
    outcome = preview(page, JUDGEMENTS.replace("003,no", "003,yes"))
    expect(outcome).to_contain_text(re.compile(r"Replaced\s*1.*“Source”", re.DOTALL))
    page.get_by_label("Source").fill("second judge")
    expect(preview(page)).to_contain_text(re.compile(r"New reports\s*3"))
    store(page)
    assert sorted(each["relevant"] for each in collection.get("reports")["items"]) == [False] + [True] * 5


def test_a_lost_answer_is_never_shown_as_stored(admin, keyed):
    page = admin.open(f"/collections/{with_catalogue(keyed).name}/upload-judgements")
    expect(preview(page, JUDGEMENTS)).to_contain_text("Preview: nothing")
    page.context.set_offline(True)
    press(page, "Store")
    expect(page.locator("#outcome")).to_contain_text("answer did not arrive")
    expect(page.locator(".success")).to_have_count(0)


def test_an_upload_works_without_scripts(browser, service):
    collection = with_catalogue(service)
    with browser.new_context(java_script_enabled=False) as context:
        context.request.post(f"{service.url}/sign-in", form={"key": ADMIN_KEY}, max_redirects=0)
        page = context.new_page()
        page.goto(f"{service.url}/collections/{collection.name}/upload-judgements")
        expect(preview(page, JUDGEMENTS)).to_contain_text("Preview: nothing")
        page.locator("[name=file]").set_input_files(as_file(JUDGEMENTS))
        store(page)
    assert collection.get()["reports"] == 3


def test_a_search_log_becomes_a_query_set(admin, keyed):
    collection = keyed.new_collection()
    page = admin.open(f"/collections/{collection.name}/upload-queries")
    expect(preview(page, SEARCH_LOG)).to_contain_text(re.compile(r"coral\s*15", re.IGNORECASE))
    assert collection.get("query-sets")["items"] == []
    store(page)
    assert sorted(each["count"] for each in collection.get("query-sets/searches")["queries"]) == [15, 31]


def test_a_run_is_uploaded_and_accepted(admin, keyed):
    collection = with_query_set(with_catalogue(keyed))
    first = add_run(collection, "2020-01-01")
    page = admin.open(f"/collections/{collection.name}/upload-run")
    expect(preview(page, RUN)).to_contain_text("001; 002")
    assert len(collection.get("query-sets/core/runs")["items"]) == 1
    store(page)
    page.get_by_role("link", name="See the latest runs").click()
    press(page, "Accept this run")
    expect(page.locator("#latest li").first).to_contain_text("Accepted")
    runs = collection.get("query-sets/core/runs")["items"]
    assert [(each["id"] == first, each["accepted"]) for each in runs] == [(False, True), (True, False)]
    admin.assert_all_is_well()


def test_a_recommendation_is_adopted_and_can_be_taken_back(admin, keyed):
    collection = keyed.new_collection(threshold=0.1).add(week_of_reports(1, 6))
    patch = collection.get("recommendation")["patch"]
    page = admin.open(f"/collections/{collection.name}")
    press(page, "Adopt this setting")
    expect(page.get_by_role("status")).to_contain_text(f"now scores this collection with {patch['measure']}")
    assert patch.items() <= collection.get().items()
    admin.open(f"/collections/{collection.name}/setup")
    page.get_by_text("Choose another").click()
    page.get_by_label("Threshold").fill("0.1")
    press(page, "Use this setting")
    expect(page.locator("#setting")).to_contain_text("at 0.1")
    assert collection.get()["threshold"] == 0.1


def test_staff_upload_only_staff_judgements(visit, keyed, keys):
    collection = with_catalogue(keyed)
    page = visit(keyed, keys["staff"]).open(f"/collections/{collection.name}/upload-judgements")
    preview(page, JUDGEMENTS)
    store(page)
    assert {each["origin"] for each in collection.get("reports")["items"]} == {"staff"}
    as_readers = page.request.post(page.url, multipart={"file": as_file(JUDGEMENTS), "step": "store"})
    assert as_readers.status == 403


def test_an_import_is_undone_after_a_dry_run(admin, keyed):
    collection = with_catalogue(keyed)
    page = admin.open(f"/collections/{collection.name}/upload-judgements")
    preview(page, JUDGEMENTS)
    store(page)
    page.get_by_role("link", name="Wrong file? Undo it").click()
    page.get_by_role("listitem").filter(has_text="upload.txt").get_by_role("button").click()
    expect(page.get_by_role("status")).to_contain_text(re.compile(r"would do this\s*Reports removed\s*3"))
    assert collection.get()["reports"] == 3
    page.get_by_role("button", name="Undo import").click()
    expect(page.get_by_text("Undone on")).to_be_visible()
    assert (collection.get()["reports"], collection.get()["documents"]) == (0, 4)


def test_reports_are_filtered_downloaded_and_erased_only_as_counted(admin, keyed):
    collection = with_catalogue(keyed)
    collection.import_file(JUDGEMENTS)
    page = admin.open(f"/collections/{collection.name}/reports")
    expect(page.get_by_role("button", name="Erase these…")).to_have_count(0)
    page.get_by_label("Query", exact=True).fill("Coral")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="2 reports in this selection")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as CSV").click()
    exported = collection.request("GET", "export", params={"format": "csv", "query": "coral"})
    assert download.value.path().read_bytes() == exported.content

    press(page, "Erase these…")
    expect(page.get_by_role("status")).to_contain_text("would erase 2 reports")
    collection.post(query="coral", document_id="004", relevant=False)
    press(page, "Erase 2 reports")
    expect(page.get_by_role("status")).to_contain_text("nothing was erased")
    assert collection.get()["reports"] == 4
    press(page, "Erase 3 reports")
    expect(page.get_by_role("status")).to_contain_text("Erased 3 reports")
    assert [each["query"] for each in collection.get("reports")["items"]] == ["saline rice"]
