"""How often the nightly check tells equal engines apart, and how often unequal ones."""

from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace

import numpy as np

from searchroc.evaluation.check import conditions_of
from searchroc.evaluation.judgements import SetQueries, pool_of
from searchroc.evaluation.metrics import Scores
from searchroc.evaluation.pairing import Paired
from searchroc.schemas.run_parameters import RunCheckParams
from searchroc.storage.columns import READER, STAFF, ColumnStore, Numbering
from searchroc.storage.query_sets import QueryRow
from searchroc.storage.report_details import NONE, ReportDetails
from searchroc.storage.runs import Rankings, document_keys
from tests.benchmarks.calibration.run import Run, print_header, print_row

MOST_FALSE_ALARMS, LEAST_POWER = 0.02, 0.90
_QUERIES, _CANDIDATES = 100, 20
_CHECK = RunCheckParams()
_K = _CHECK.k
_KEYS = document_keys(map(str, range(_CANDIDATES)))


@dataclass(frozen=True)
class Engines:
    """Each scores a record by its grade times its skill, plus noise. They share the noise on unchanged queries."""

    name: str
    gain: float = 0
    changed: float = 1
    noise: float = 1
    """Each engine's own, beside a shared noise of 1."""
    empty: tuple[float, float] = (0, 0)
    known_items: bool = False

    def draw(self, rng, size):
        """Each record's grade, and both engines' first records with the lengths of their lists."""
        shape = size, _CANDIDATES
        grades = rng.binomial(3, np.broadcast_to(rng.beta(1, 5, (size, 1)), shape))
        if self.known_items:
            grades = np.broadcast_to(4 * (np.arange(_CANDIDATES) == 0), shape)
        common, changed = 0.8 * grades + rng.normal(size=shape), rng.random((size, 1)) < self.changed
        lists = []
        for gain, empty in zip((0, self.gain), self.empty, strict=True):
            scores = common + changed * (gain * grades + self.noise * rng.normal(size=shape))
            lists.append((np.argsort(-scores)[:, :_K], _K * (rng.random(size) >= empty)))
        return grades, lists


@cache
def _queries(size, known_items):
    return SetQueries.of([QueryRow(f"q{n}", None, None, ["0"] if known_items else None, None) for n in range(size)])


def _shown(lists):
    shown = np.zeros((len(lists[0][0]), _CANDIDATES), bool)
    for records, lengths in lists:
        shown[np.flatnonzero(lengths)[:, None], records[lengths > 0]] = True
    return shown


def _paired(engines, lists, grades, by_staff, said_yes, by_readers):
    """The product's view of both runs, once staff and readers have answered on the marked records."""
    queries = _queries(len(grades), engines.known_items)
    which, query, record = np.nonzero([by_staff, by_readers])
    staff, count = which == 0, len(which)
    origin = np.where(staff, STAFF, READER)
    wordings, wording = Numbering().number(queries.wordings)
    scale, grade = Numbering().number(np.array([0, 1, 2, 3, 4, np.nan]).view(np.int64))
    columns = {
        **{"wording": wording[query], "query_id": np.full(count, NONE), "document": _KEYS[record], "origin": origin},
        **{"has_document_id": np.ones(count, bool), "never_expires": staff, "from_run": np.zeros(count, bool)},
        "reporter": np.full(count, NONE),
        "max_grade": grade[np.where(staff, 4, -1)],
        "grade": grade[np.where(staff, grades[query, record], -1)],
        "relevant": np.where(staff, grades[query, record] >= 2, said_yes[query, record]),
    }
    numberings = {"wording": wordings, "query_id": Numbering(), "grade": scale, "max_grade": scale}
    details = ReportDetails(SimpleNamespace(revision=0, retention_days=None), ColumnStore(columns, count), numberings)
    judgements, sides = pool_of(details, queries, None).judgements, []
    for records, lengths in lists:
        rankings = Rankings(lengths, lengths < 0, np.zeros(len(lengths)), _KEYS[records[lengths > 0].ravel()])
        sides.append(Scores(queries, judgements, rankings, _K, _K))
    return Paired.of(*sides)


def measure_run_alarms(run: Run) -> None:
    print_header(
        f"Checking a run of {_QUERIES} queries against the accepted one", "the engine", "difference", "degraded"
    )
    for engines, must_ring in (
        (Engines("as good, with other results and a tenth empty", empty=(0.1, 0.1)), False),
        (Engines("as good at known items", known_items=True, empty=(0.05, 0.05)), False),
        (Engines("empty on 15% of the queries", changed=0, empty=(0, 0.15)), True),
        (Engines("ranks worse", gain=-0.4), True),
        (Engines("finds known items less", gain=-0.35, known_items=True), True),
    ):
        rang, differences = [], []
        for rng in run.repeat(engines.name):
            grades, lists = engines.draw(rng, _QUERIES)
            nobody = np.zeros(grades.shape, bool)
            paired = _paired(engines, lists, grades, _shown(lists), nobody, nobody)
            rang.append(any(each.failed for each in conditions_of(paired, _CHECK)))
            differences.append(paired.differences.mean())
        print_row(engines.name, f"{np.mean(differences):+.3f}", f"{np.mean(rang):.1%}")
        run.expect(np.mean(rang) >= LEAST_POWER if must_ring else np.mean(rang) <= MOST_FALSE_ALARMS, engines.name)
