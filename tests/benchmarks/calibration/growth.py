"""The nightly check through a year in which the catalogue changes, and the engine does not."""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from tempfile import TemporaryDirectory

import numpy as np
from scipy import sparse

from searchroc.service import Service
from searchroc.settings import Settings
from searchroc.storage import collections, documents
from searchroc.storage.rows import pack_content
from tests.benchmarks.calibration.run import Run, print_header, print_row
from tests.support.runs import Lab, grade

MOST_FALSE_ALARMS = 0.015
_RECORDS, _WORDS, _LONGEST_TITLE = 20_000, 20_000, 9
_KNOWN_ITEMS, _TOPICS, _DEPTH = 300, 100, 20
_REPETITIONS_A_LIBRARY = 100


@dataclass(frozen=True)
class Year:
    name: str
    loads: int
    """How often the catalogue changes. The nights between have the status of the night before."""
    growth: float
    weeding: float
    """Both as shares of the catalogue in a month."""


class Engine:
    """BM25 on titles of Zipf-distributed words, with the statistics of the records that it holds that night."""

    def __init__(self, rng):
        frequencies = 1 / np.arange(20, _WORDS + 20)
        self.lengths = rng.integers(2, _LONGEST_TITLE + 1, int(_RECORDS * 1.3))
        self.titles = rng.choice(_WORDS, (len(self.lengths), _LONGEST_TITLE), p=frequencies / frequencies.sum())
        self.index = _incidence([title[:length] for title, length in zip(self.titles, self.lengths, strict=True)]).T
        self.tie_breaks = rng.random(len(self.lengths)) * 1e-9
        self.held = np.arange(len(self.lengths)) < _RECORDS

    def search(self, queries):
        holding = self.index @ self.held.astype(float)
        rarity = np.log(1 + (self.held.sum() - holding + 0.5) / (holding + 0.5))
        brevity = self.held / (1.3 + 0.9 * self.lengths / self.lengths[self.held].mean())
        scores = (queries @ sparse.diags_array(rarity) @ self.index @ sparse.diags_array(brevity)).tocsr()
        scores.eliminate_zeros()
        rows = (slice(*scores.indptr[at : at + 2]) for at in range(queries.shape[0]))
        found = ((scores.indices[row], scores.data[row]) for row in rows)
        return [[f"b{each}" for each in ids[np.argsort(-own - self.tie_breaks[ids])[:_DEPTH]]] for ids, own in found]


def _incidence(texts):
    owners = np.repeat(np.arange(len(texts)), [len(each) for each in texts])
    return sparse.csr_array((np.ones(len(owners)), (owners, np.concatenate(texts))), (len(texts), _WORDS)).sign()


def _catalogue(lab, ids, content):
    with lab.service.database.writing() as connection:
        for each in ids:
            documents.put(connection, collections.find(connection, lab.name, lock=True), each, content)


def _statuses(service, rng, year, *, known_items):
    """Known items are asked for by two words of the title, and topics by two common words, wholly judged at first."""
    engine = Engine(rng)
    wanted = rng.choice(_RECORDS, _KNOWN_ITEMS, replace=False)
    queries = _incidence(engine.titles[wanted, :2] if known_items else rng.integers(500, size=(_TOPICS, 2)))
    texts = [f"query {n}" for n in range(queries.shape[0])]
    wants = [[f"b{each}"] if known_items else None for each in wanted]
    lab = Lab(service, [{"query": text, "wanted": ids} for text, ids in zip(texts, wants, strict=False)])
    first = dict(zip(texts, engine.search(queries), strict=True))
    lab.run("live", first)
    _catalogue(lab, ["kept", *(f"b{each}" for each in wanted if known_items)], pack_content(["A title"]))
    if not known_items:
        lab.add(grade(text, each, int(rng.integers(4))) for text, ids in first.items() for each in ids)
    statuses, newest, share = Counter(), _RECORDS, 12 * _RECORDS / year.loads
    listed = set().union(*first.values(), *filter(None, wants))
    for _ in range(year.loads):
        weeded = rng.choice(np.flatnonzero(engine.held), round(year.weeding * share), replace=False)
        arrivals = round(year.growth * share)
        engine.held[weeded], engine.held[newest : newest + arrivals], newest = False, True, newest + arrivals
        # The service needs to know only of the records that a run lists, and only when they go.
        for content in (pack_content(["A title"]), None):
            _catalogue(lab, listed & {f"b{each}" for each in weeded}, content)
        results = engine.search(queries)
        listed.update(*results)
        lab.run("live", dict(zip(texts, results, strict=True)))
        statuses[lab.check().status] += 1
    return statuses


def measure_growth(run: Run) -> None:
    libraries = max(1, run.repetitions // _REPETITIONS_A_LIBRARY)
    title = f"Nights that are not `ok` in a year of an unchanged engine, over {libraries} libraries"
    print_header(title, "each month the catalogue", f"{_KNOWN_ITEMS} known items", f"{_TOPICS} judged queries")
    years = [
        Year("grows and is weeded by 1%, at once", 12, 0.01, 0.01),
        Year("grows and is weeded by 1%, a little each week", 52, 0.01, 0.01),
        Year("grows by 2%, at once", 12, 0.02, 0),
    ]
    with (
        TemporaryDirectory() as folder,
        closing(Service(Settings(database_url=f"sqlite:///{folder}/runs.db"))) as service,
    ):
        for year in years if libraries > 1 else years[:1]:
            shares = []
            for known_items in (True, False):
                rng = next(run.repeat(f"{year.name}, {known_items}"))
                nights = sum(
                    (_statuses(service, rng, year, known_items=known_items) for _ in range(libraries)), Counter()
                )
                shares.append(1 - nights["ok"] / nights.total())
            print_row(year.name, *(f"{each:.1%}" for each in shares))
            run.expect(max(shares) <= MOST_FALSE_ALARMS, f"false alarms when the catalogue {year.name}")
