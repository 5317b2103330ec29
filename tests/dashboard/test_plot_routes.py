import re
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest

from searchroc.analyses.roc.curve import distributions, measure_points
from searchroc.dashboard.plotting.sketch import PLOTS
from searchroc.schemas.parameters import OneMeasure, OneSetting
from searchroc.service import Service
from searchroc.settings import Settings
from tests.dashboard.report_samples import HOSTILE_ENGINE, THREE, hostile_reports
from tests.support.server import Collection, Server, refused

PLOTS_OF_REPORTS = PLOTS.keys() - {"runs", "wins", "searches"}


def plot(collection, file, **params):
    response = collection.request("GET", f"plots/{file}", params=params)
    assert response.status_code == 200, response.text
    return response


def text_of(response):
    assert response.headers["content-type"] == "image/svg+xml"
    labels = ElementTree.fromstring(response.content).iter("{http://www.w3.org/2000/svg}text")
    return " ".join(label.text or "" for label in labels)


@pytest.fixture(scope="module")
def demo(service):
    return Collection(service, "demo")


@pytest.fixture(scope="module")
def use_cases(service):
    opened = Service(Settings(database_url=service.database_url))
    yield opened
    opened.close()


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(PLOTS_OF_REPORTS))
def test_every_plot_is_also_a_png(demo, name):
    response = plot(demo, f"{name}.png", width=400, **({"id": "simulated-000001"} if name == "report" else {}))
    assert response.headers["content-type"] == "image/png" and response.content.startswith(b"\x89PNG")
    assert struct.unpack(">I", response.content[16:20]) == (800,)
    assert "simulated_data" in response.headers["x-notes"]


@pytest.mark.parametrize("reports", [[], THREE[:1]], ids=["none", "one"])
def test_every_plot_copes_with_next_to_no_data(service, reports):
    collection = service.new_collection().add(reports)
    for name in PLOTS_OF_REPORTS - {"report"}:
        assert f"{len(reports)} scored report" in text_of(plot(collection, f"{name}.svg"))


def test_the_plot_of_searches_names_its_source_or_says_that_there_are_none(service, demo):
    text = text_of(plot(demo, "searches.svg", interval="month"))
    assert "Found nothing" in text and "demo (simulated data)" in text
    assert "No searches to plot" in text_of(plot(service.new_collection(), "searches.svg"))


def test_a_plot_for_a_slide_carries_its_source_and_cautions(demo):
    text = text_of(plot(demo, "roc.svg", measure="simple_matching", engine="live"))
    assert "demo (simulated data) · all time · engine live" in text and "accepts nearly everything" in text
    assert "simulated" not in text_of(plot(demo, "roc.svg", captions="false"))


def test_the_heat_map_shows_the_apis_degrees_for_the_chosen_k(demo):
    options = {"measures": "jaccard,russell_rao", "k": 3}
    degree = demo.get("equivalence", **options)["matrix"][0][1]
    assert f" {np.floor(100 * degree) / 100:.2f} " in text_of(plot(demo, "equivalence.svg", **options))


@pytest.mark.slow
def test_odd_text_leaves_a_plot_well_formed_and_the_log_clean(sqlite_url):
    odd = {"query": "稻 \x07 ￾ $", "document": "rice", "relevant": False}
    with Server(sqlite_url) as service:
        collection = service.new_collection().add([*hostile_reports(), odd])
        assert HOSTILE_ENGINE in text_of(plot(collection, "engines.svg"))
        assert "稻" in text_of(plot(collection, "queries.svg"))
        plot(collection, "queries.png")
        assert "Glyph" not in service.log


def test_plots_drawn_at_once_are_the_same_as_drawn_alone(demo):
    def drawing(file):
        """The last bits of a layout vary even one at a time, and so do the ids that hash them."""
        parts = re.split(r"(-?\d+(?:\.\d+)?)", re.sub(r'(id="|#)\w*[0-9a-f]{10}\b', "", plot(demo, file).text))
        return parts[::2], np.array(parts[1::2], float)

    files = ["roc.svg", "scatter.svg", "distributions.svg"]
    alone = [drawing(file) for file in files]
    with ThreadPoolExecutor(6) as pool:
        for (markup, numbers), expected in zip(pool.map(drawing, files * 2), alone * 2, strict=True):
            assert markup == expected[0]
            np.testing.assert_allclose(numbers, expected[1], atol=0.01)


@pytest.mark.parametrize(
    ("address", "status", "advice"),
    [
        ("pie.svg", 422, "'roc'"),
        ("roc.gif", 422, "'png'"),
        ("roc.svg?widht=400", 422, "Did you mean 'width'?"),
        ("roc.svg?width=20000", 422, "2000"),
        ("roc.svg?k=3", 422, "only on equivalence"),
        ("scatter.svg?versus=ochai", 422, "Did you mean 'ochiai'?"),
        ("report.svg", 422, "needs the id"),
        ("report.svg?id=nothing", 404, "no report"),
    ],
)
def test_a_mistake_is_a_problem(demo, address, status, advice):
    assert advice in refused(demo.request("GET", f"plots/{address}"), status)


def test_the_documented_example_works(service):
    paths = service.http.get("/openapi.json").json()["paths"]
    route = "/v1/collections/{name}/plots/{plot}.{format}"
    example = {each["name"]: each["example"] for each in paths[route]["get"]["parameters"] if each["in"] == "path"}
    assert service.http.get(route.format(**example)).status_code == 200
    assert "/widget.js" in paths and "/sign-in" not in paths


@pytest.mark.slow
def test_starting_the_service_does_not_import_matplotlib():
    script = "import sys, searchroc.app; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize(
    ("measure", "threshold"), [("jaccard", 0.6), ("jaccard", 0), ("jaccard", 1), ("simple_matching", 0.008)]
)
def test_the_bars_left_of_the_threshold_are_exactly_the_matches(demo, use_cases, measure, threshold):
    found = distributions(use_cases, "demo", OneSetting(measure=measure, threshold=threshold))
    rates = demo.get("error-rates", measure=measure, threshold=threshold)
    sample, left = rates["sample"], found.edges[1:] <= threshold
    assert found.counts.sum(axis=0).tolist() == [sample["non_relevant"], sample["relevant"]]
    matches = [rates["false_matches"], sample["relevant"] - rates["false_non_matches"]]
    assert found.counts[left].sum(axis=0).tolist() == matches


def test_equivalent_measures_lie_on_one_curve(demo, use_cases):
    found = measure_points(use_cases, "demo", OneMeasure(measure="jaccard"), "dice")
    jaccard, dice = found.points.T
    assert dice == pytest.approx(jaccard / (2 - jaccard))
    assert found.counts.sum() == demo.get()["reports"]
