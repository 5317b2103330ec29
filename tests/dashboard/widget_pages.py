"""A search page with the widget on it, and what its answers stored."""

import pytest
from playwright.sync_api import expect

from tests.dashboard.browsing import new_key

RESULTS = '<ol><li data-searchroc-id="b/1">Rice</li><li data-searchroc-id="b2">Soils</li></ol>'


@pytest.fixture(scope="module")
def submit_key(service):
    return new_key(service, "submit")


@pytest.fixture
def catalogue(service):
    return service.new_collection()


@pytest.fixture
def search(visitor, site, service, catalogue, submit_key):
    def open_results(
        attributes="", *, key=submit_key, lang="en", body=RESULTS, address="?q=saline+rice", encoding="utf-8"
    ):
        script = (
            f'<script src="{service.url}/widget.js" defer data-collection="{catalogue.name}" data-key="{key}" '
            f'data-engine="solr" {attributes}></script>'
        )
        visitor.page.goto(site.publish(f'<!doctype html><html lang="{lang}">{body}{script}', encoding) + address)
        return visitor.page

    return open_results


def answer(control, label, outcome="saved"):
    control.get_by_role("button", name=label).click()
    expect(control).to_have_attribute("data-state", outcome)


def stored(catalogue):
    fields = ("query", "document_id", "rank", "engine", "relevant")
    return [tuple(item[field] for field in fields) for item in catalogue.get("reports")["items"]]
