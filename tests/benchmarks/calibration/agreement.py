"""Checks the run's one short cut: reports held in memory must give the answers of the same reports stored."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from searchroc.analyses.advice.recommendation import recommendation
from searchroc.analyses.advice.threshold import threshold
from searchroc.analyses.monitoring.check import check
from searchroc.analyses.roc.area import area
from searchroc.analyses.roc.curve import error_rates
from searchroc.formats.reading import Reading
from searchroc.imports.reports import import_reports
from searchroc.schemas import parameters
from searchroc.schemas.files import ReportImportOptions
from searchroc.schemas.reports import Report
from searchroc.storage.rows import from_micros
from tests.benchmarks.calibration.alarms import PAPER_TRAFFIC, draw_history
from tests.benchmarks.calibration.memory import HELD
from tests.benchmarks.calibration.model import Library
from tests.benchmarks.calibration.reports import NOW, Reports
from tests.benchmarks.calibration.run import Run

_STORED = "stored"
_QUESTIONS = (
    (area, parameters.AreaParams()),
    (area, parameters.AreaParams(method="empirical_likelihood", cluster="none")),
    (error_rates, parameters.ErrorRateParams(threshold=0.85)),
    (threshold, parameters.ThresholdParams()),
    (recommendation, parameters.RecommendationParams()),
    (check, parameters.CheckParams(to=NOW, threshold=0.85, min_auc=0.8, max_fmr=0.2)),
)


def check_agreement(run: Run) -> None:
    service = run.service
    reports = draw_history(np.random.default_rng(run.seed), PAPER_TRAFFIC, Library(), Library(separation=1))
    service.create(_STORED)
    reading = Reading("simulation", None, enumerate(_in_words(reports)))
    import_reports(service, _STORED, ReportImportOptions(), lambda _: reading)
    # The service derives these two from the words.
    stored = service.stored_reports(_STORED)
    service.hold(replace(reports, query_keys=stored.query_keys, dimensions=stored.dimensions))
    different = []
    for analysis, params in _QUESTIONS:
        first, second = (analysis(service, name, params).model_dump(exclude={"collection"}) for name in (HELD, _STORED))
        if first != second:
            different.append(analysis.__name__)
    outcome = f"different answers to {', '.join(different)}" if different else "identical answers"
    print(f"\n{len(reports):,} simulated reports, held in memory and stored: {outcome}.")
    run.expect(not different, "reports held in memory give the answers of stored ones")


def _in_words(reports: Reports) -> Iterator[Report]:
    _, queries = np.unique(reports.query_keys, return_inverse=True)
    for index, (shared, query_only, document_only) in enumerate(reports.counts.tolist()):
        asked = [f"q{queries[index]}w{word}" for word in range(shared + query_only)]
        yield Report(
            id=str(index),
            query=" ".join(asked),
            document=" ".join(asked[:shared] + [f"d{word}" for word in range(document_only)]),
            relevant=bool(reports.relevant[index]),
            rank=int(reports.ranks[index]),
            reported_at=from_micros(reports.times[index]).isoformat(),
        )
