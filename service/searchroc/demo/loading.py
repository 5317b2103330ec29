"""Stores the simulation as the collection `demo`."""

from datetime import UTC, datetime
from random import Random

from searchroc import collections
from searchroc.access.keys import DEMO_COLLECTION, LOCAL_OPERATOR
from searchroc.demo import staff
from searchroc.demo.engine import SearchEngine
from searchroc.demo.simulation import Simulation, simulate
from searchroc.errors import Conflict, NotFound
from searchroc.evaluation.known_items.making import make_known_items
from searchroc.evaluation.query_sets import put_query_set, read_query_set
from searchroc.evaluation.runs import post_run
from searchroc.formats.reading import Reading
from searchroc.imports.documents import import_documents
from searchroc.imports.reports import import_reports
from searchroc.schemas.collections import NewCollection
from searchroc.schemas.files import DocumentImportOptions, ReportImportOptions
from searchroc.schemas.query_sets import KnownItemOptions, NewQuery, NewQuerySet
from searchroc.schemas.reports import Report
from searchroc.service import Service

LOGGED_SET = "popular"
KNOWN_ITEM_SET = "known-items"
EXAMPLE_RUN = "run-demo"  # the API explorer's examples name it
_KNOWN_ITEMS = 120


def load_demo(service: Service) -> None:
    """A demo from an earlier day is simulated afresh, so that it ends today. A real collection is never touched."""
    now = datetime.now(UTC)
    try:
        existing = collections.read_collection(service, DEMO_COLLECTION)
    except NotFound:
        pass
    else:
        if not existing.simulated:
            raise Conflict(f"this database has a real collection named {DEMO_COLLECTION!r}; use another --database")
        if existing.reports and existing.created_at.date() == now.date():
            return
        collections.delete_collection(service, DEMO_COLLECTION)
    simulation = simulate(now)
    collections.create_collection(service, NewCollection(name=DEMO_COLLECTION), LOCAL_OPERATOR, simulated=True)
    documents = Reading("simulation", None, enumerate(simulation.documents))
    import_documents(service, DEMO_COLLECTION, DocumentImportOptions(), documents)
    judgements = _load_runs(service, simulation, now)
    # The reports go in last, so a demo that has them is whole.
    reports = Reading("simulation", None, enumerate([*simulation.reports, *judgements]))
    import_reports(service, DEMO_COLLECTION, ReportImportOptions(), lambda _: reports)


def _load_runs(service: Service, simulation: Simulation, now: datetime) -> list[Report]:
    """Stores both query sets with their runs, and returns the staff's judgements of the results."""
    random = Random(1)
    engine = SearchEngine(simulation.documents)
    needs = staff.simulate_log({str(each.query) for each in simulation.reports}, random)
    logged = [NewQuery(query=query, count=2_000 // (place + 5)) for place, query in enumerate(needs)]
    put_query_set(service, DEMO_COLLECTION, LOGGED_SET, NewQuerySet(queries=logged))
    make_known_items(service, DEMO_COLLECTION, KNOWN_ITEM_SET, KnownItemOptions(size=_KNOWN_ITEMS))

    def post_runs(set_name: str, latest_id: str | None = None) -> staff.Answers:
        answers = staff.ask(engine, [each.query for each in read_query_set(service, DEMO_COLLECTION, set_name).queries])
        for run in staff.simulate_runs(answers, now, random, latest_id):
            post_run(service, DEMO_COLLECTION, set_name, run)
        return answers

    post_runs(KNOWN_ITEM_SET)
    answers = post_runs(LOGGED_SET, EXAMPLE_RUN)
    return list(staff.simulate_judgements(needs, answers, simulation.catalogue, now, random))
