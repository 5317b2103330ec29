"""The widget sends the right rank and query, or no rank, however a page pages."""

import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.dashboard.widget_pages import answer, catalogue, search, stored, submit_key  # noqa: F401
from tests.support.programs import missing

# ruff: noqa: F811 - the fixtures are imported

PAGED = 'data-page-param="page" data-page-size="10"'


def items(first, last):
    return "".join(f'<li data-searchroc-id="b{number}">Book {number}</li>' for number in range(first, last + 1))


def answer_on(page, number):
    answer(page.locator(f"[data-searchroc-id=b{number}] .searchroc"), "Yes")


def ranks(catalogue):
    return {each[1]: each[2] for each in stored(catalogue)}


@pytest.mark.parametrize(
    ("attributes", "address", "body", "rank"),
    [
        ("", "?q=rice&offset=11", "<ul>{}</ul>", None),
        ("", "?q=rice&page=1", "<ul>{}</ul>", None),  # Drupal's second page
        ('data-offset-param="start"', "?q=rice&start=10", "<ul>{}</ul>", 12),
        ('data-first-rank="11"', "?q=rice&p=2", "<ul>{}</ul>", 12),
        ("", "?q=rice&p=2", '<ol start="11">{}</ol>', 12),
        ("", "?q=rice&page=2", "<ul>{}</ul>", None),
        ("", "?q=rice&start=10", "<ul>{}</ul>", None),
        ('data-page-size="10"', "?q=rice&p=2", "<ol>{}</ol>", None),
        ("", "/page/2?q=rice", "<ol>{}</ol>", None),
        ("", "?q=rice#page=2", "<ol>{}</ol>", None),
        (PAGED, "?q=rice&page=2", '<ul><li data-searchroc-id="featured"></ul><ul>{}</ul>', None),
        (PAGED, "?q=rice&page=2", "<ul><li>An article with no id{}</ul>", None),
    ],
)
def test_a_later_page_gives_the_right_rank_or_none(search, catalogue, attributes, address, body, rank):
    answer_on(search(attributes, address=address, body=body.format(items(11, 12))), 12)
    assert stored(catalogue) == [("rice", "b12", rank, "solr", True)]


def test_a_load_more_page_counts_on_from_its_first_result(search, catalogue):
    page = search(PAGED, body=f"<ol>{items(1, 10)}</ol>", address="?q=rice")
    answer_on(page, 3)
    load_more = """(list, more) => {
        history.pushState(null, '', '?q=rice&page=2');
        list.insertAdjacentHTML('beforeend', more);
    }"""
    page.locator("ol").evaluate(load_more, items(11, 20))
    answer_on(page, 11)
    answer_on(page, 4)
    # Opened again, such a page shows all that was loaded.
    answer_on(search(PAGED, body=f"<ol>{items(1, 20)}</ol>", address="?q=rice&page=2"), 12)
    assert ranks(catalogue) == {"b3": 3, "b11": 11, "b4": 4, "b12": None}


@pytest.mark.parametrize("attributes", ["", 'data-first-rank="1"', PAGED])
def test_results_that_a_script_put_in_the_place_of_others_have_no_rank(search, catalogue, attributes):
    page = search(attributes, body=f"<ol>{items(1, 10)}</ol>")
    answer_on(page, 2)
    page.locator("ol").evaluate("(list, next) => list.innerHTML = next", items(11, 20))
    answer_on(page, 12)
    assert ranks(catalogue) == {"b2": 2, "b12": None}


def test_a_result_that_also_answers_the_next_query_is_stored_under_each(search, catalogue):
    page = search(body=f"<ol>{items(1, 2)}</ol>")
    answer_on(page, 1)
    page.evaluate("history.pushState(null, '', '?q=coral')")
    answer_on(page, 1)
    assert [each[:2] for each in stored(catalogue)] == [("saline rice", "b1"), ("coral", "b1")]


def test_a_reused_element_is_read_again(search, catalogue):
    page = search(
        'data-results="li" data-id-from="a@href" data-query-from="input@value" data-rank-from="b"',
        body='<input value="rice"><ol><li><b>1</b><a href="b1">Rice</a></ol>',
    )
    page.locator("input").fill("typed, but not searched for")
    answer(page.locator(".searchroc"), "Yes")
    page.locator("input").fill("coral")
    page.locator("li").evaluate("item => { item.firstChild.firstChild.data = '7'; item.children[1].href = 'c7' }")
    expect(page.locator(".searchroc")).to_have_attribute("data-state", "idle")
    answer(page.locator(".searchroc"), "Yes")
    assert [each[:3] for each in stored(catalogue)] == [("rice", "b1", 1), ("coral", "c7", 7)]


# Every query finds the same 35 books, so InstantSearch keeps its elements when only the query changes.
INSTANTSEARCH_PAGE = """
<div id="box"></div><div id="hits"></div><div id="pages"></div>
<script src="%(library)s"></script>
<script>
const books = Array.from({ length: 35 }, (_, at) => ({ objectID: `b${at + 1}`, title: `Book ${at + 1}` }));
const found = ({ params: { query, page = 0 } }) => ({
  query, page, hitsPerPage: 10, nbHits: 35, nbPages: 4,
  hits: books.slice(10 * page, 10 * page + 10).map((book) => ({ ...book })),
});
const searchClient = { search: async (requests) => ({ results: requests.map(found) }) };
const search = instantsearch({ indexName: "books", searchClient, routing: true, insights: false });
const { searchBox, pagination } = instantsearch.widgets, hits = instantsearch.widgets.%(list)s;
search.addWidgets([searchBox({ container: "#box" }), pagination({ container: "#pages" }), %(hits)s]);
search.start();
</script>"""
ONLY_IDS = """hits({ container: "#hits", templates: {
  item: (hit, { html }) => html`<div data-searchroc-id=${hit.objectID}>${hit.title}</div>`,
} })"""


@pytest.fixture
def instantsearch(search, site):
    file = shutil.which("instantsearch.production.min.js", os.R_OK) or missing("InstantSearch.js is not installed")
    library = site.publish(Path(file).read_text(encoding="utf-8"))

    def open_page(hits, attributes="", kind="hits"):
        body = INSTANTSEARCH_PAGE % {"library": library, "hits": hits, "list": kind}
        return search(attributes, body=body, address="?books[query]=rice")

    return open_page


def test_on_instantsearch_the_address_gives_no_wrong_rank(instantsearch, catalogue):
    page = instantsearch(ONLY_IDS, 'data-query-param="books[query]" data-page-param="books[page]" data-page-size="10"')
    for number, result in [(2, 12), (3, 23), (1, 3)]:
        page.get_by_role("link", name=f"Page {number}", exact=True).click()
        answer_on(page, result)
    assert ranks(catalogue) in [{"b12": None, "b23": None, "b3": third} for third in (3, None)]


@pytest.mark.parametrize("kind", ["hits", "infiniteHits"])
def test_the_manuals_instantsearch_recipe_stores_the_right_rank_and_query(instantsearch, catalogue, visitor, kind):
    manual = (Path(__file__).parents[2] / "docs" / "widget.md").read_text(encoding="utf-8")
    page = instantsearch(re.search(r"### InstantSearch.*?```js\n(.*?)```", manual, re.DOTALL)[1], kind=kind)
    page.locator(".ais-Pagination-item--nextPage a" if kind == "hits" else ".ais-InfiniteHits-loadMore").click()
    answer_on(page, 12)
    page.get_by_role("searchbox").fill("coral")
    expect(page.locator("[data-searchroc-id=b3]")).to_have_attribute("data-searchroc-query", "coral")
    answer_on(page, 3)
    page.get_by_role("searchbox").fill("kelp")
    expect(page.get_by_role("button", pressed=True)).to_have_count(0)
    answer_on(page, 3)
    assert [each[:3] for each in stored(catalogue)] == [("rice", "b12", 12), ("coral", "b3", 3), ("kelp", "b3", 3)]
    assert visitor.complaints == []
