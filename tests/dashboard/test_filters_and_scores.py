"""A threshold stays with its measure, wrong filters can be mended, and a stored score keeps its own scale."""

import re

import pytest
from playwright.sync_api import expect

from tests.dashboard.browsing import DATA_PAGES, PAGES, page_words, words_of
from tests.dashboard.report_samples import week_of_reports
from tests.dashboard.test_plot_routes import plot, text_of

LONG_ENGINE = "solr_" + "with_a_long_configuration_" * 3


@pytest.fixture(scope="module")
def scored(service):
    """The score runs from -20 to about 38, and is higher for relevant results."""
    reports = [
        each
        | {"scores": {"semantic": 20 * each["relevant"] + index % 39 - 20}, "engine": f"{LONG_ENGINE}v{index % 2}"}
        | {"rank": 1 + index % 10}
        for index, each in enumerate(week_of_reports(1, 6, queries=40))
    ]
    return service.new_collection().add(reports)


def stops_of(collection, **params):
    text = collection.server.http.get(f"/collections/{collection.name}/threshold", params=params).text
    return [float(each) for each in re.search(r'data-stops="([^"]*)"', text)[1].split()]


@pytest.mark.parametrize(
    ("measure", "threshold", "rule", "stops_descend"),
    [("score:semantic", -3, "at least", True), ("engine_rank", 4, "at most", False)],
)
def test_the_threshold_page_uses_a_scores_units_and_direction(scored, measure, threshold, rule, stops_descend):
    words = page_words(scored, "/threshold", measure=measure, threshold=threshold)
    rates = scored.get("error-rates", measure=measure, threshold=threshold)
    assert f"its {measure} is {rule} the threshold" in words and f"With {measure} at {threshold}," in words
    assert f"{rates['false_matches']} of {rates['sample']['non_relevant']}" in words
    stops = stops_of(scored, measure=measure)
    assert len(stops) >= 10 and stops == sorted(stops, reverse=stops_descend)


def test_the_measures_page_offers_a_score_and_sets_it_against_the_others(scored):
    assert "on the reports that have it: " in page_words(scored, "/measures")
    words = page_words(scored, "/measures", measure="score:semantic")
    assert f"score:semantic {scored.get('auc', measure='score:semantic')['auc']:.3f}" in words
    assert "score:semantic" in words.partition("The study")[2]


@pytest.mark.parametrize("name", ["distributions", "error-rates", "roc", "scatter", "areas", "equivalence", "trend"])
def test_a_plot_takes_a_stored_score(scored, name):
    text = text_of(plot(scored, f"{name}.svg", measure="score:semantic"))
    assert "score:semantic" in text and "Dissimilarity under score" not in text


def test_every_page_opens_with_a_score_in_view_even_one_that_no_report_has(scored):
    for page in PAGES:
        for measure in ("score:semantic", "score:absent"):
            page_words(scored, page, measure=measure)


def test_a_plot_tells_long_engine_names_apart(scored):
    text = text_of(plot(scored, "engines.svg", width=330, captions="false"))
    assert "_v0" in text and "_v1" in text


def test_one_threshold_is_spelled_one_way(service):
    collection = service.new_collection(threshold=0.8576388888888888).add(week_of_reports(1, 6, queries=3))
    words = page_words(collection, "/threshold")
    assert "jaccard at 0.8577, on these reports" in words and "0.85763" not in words


def test_a_rank_filter_on_data_without_ranks_is_named(service):
    words = page_words(service.new_collection().add(week_of_reports(1, 6, queries=3)), max_rank=5)
    assert "leaves out all 30 reports: none has a rank from 1 to 5" in words


@pytest.mark.parametrize("page", ["/threshold", "/reports", "/query", "/record", ""])
def test_dates_in_the_wrong_order_stay_in_the_form(service, page):
    response = service.http.get(f"/collections/demo{page}?from=2026-02-01&to=2026-01-01&engine=live")
    assert "“From” is after “To”; swap them" in words_of(response, 422)
    assert re.search(r'name="from"[^>]*value="2026-02-01"', response.text) and 'value="live"' in response.text


@pytest.mark.slow
def test_a_threshold_stays_with_its_measure(reader, service):
    collection = service.new_collection().add(week_of_reports(1, 6, queries=10))
    page = reader.open(f"/collections/{collection.name}/threshold")

    def apply_filter(name, value):
        page.get_by_text("Change", exact=True).click()
        page.select_option(f"select[name={name}]", value)
        page.locator(".filters").get_by_role("button").click()
        expect(page).to_have_url(re.compile(f"{name}={value}"))

    apply_filter("last", "90d")
    assert "measure=jaccard" in page.url
    page.get_by_role("slider").press("End")
    expect(page.locator("#plot-roc")).to_have_attribute("aria-busy", "true")
    expect(page.locator("#plot-roc")).to_have_attribute("aria-busy", "false")
    apply_filter("last", "30d")
    bookmark = page.url
    expect(page.locator("#cost")).to_contain_text("With jaccard at 1,")
    apply_filter("measure", "dice")
    expect(page.locator("#cost")).to_contain_text("With dice at 0.6,")
    collection.request("PATCH", json={"measure": "ochiai", "threshold": 0.3})
    page.goto(bookmark)
    expect(page.locator("#cost")).to_contain_text("With jaccard at 1,")


@pytest.mark.slow
def test_no_page_is_wider_than_a_phone_even_with_a_long_engine_name(reader, scored):
    reader.page.set_viewport_size({"width": 360, "height": 740})
    paths = [f"/collections/{scored.name}{each}" for each in ("/threshold", "/engines", *DATA_PAGES)]
    for path in ("/keys", "/collections", *paths):
        page = reader.open(f"{path}?engine={LONG_ENGINE}v1")
        page.evaluate("document.querySelectorAll('details').forEach(each => { each.open = true; })")
        reader.assert_all_is_well()
