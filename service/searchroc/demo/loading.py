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
from searchroc.evaluation.query_sets import list_query_sets, put_query_set, read_query_set
from searchroc.evaluation.runs import post_run
from searchroc.evaluation.searches.recording import import_searches
from searchroc.formats.reading import Reading
from searchroc.imports.documents import import_documents
from searchroc.imports.reports import import_reports
from searchroc.schemas.collections import NewCollection
from searchroc.schemas.files import DocumentImportOptions, ReportImportOptions
from searchroc.schemas.query_sets import KnownItemOptions, NewQuery, NewQuerySet
from searchroc.schemas.reports import LARGEST_IMPORT_ID, Report
from searchroc.schemas.searches import SearchImportOptions
from searchroc.service import Service
from searchroc.storage import imports
from searchroc.storage.collections import find
from searchroc.storage.rows import from_micros

LOGGED_SET = "popular"
KNOWN_ITEM_SET = "known-items"
EXAMPLE_RUN = "run-demo"  # the API explorer's examples name it
_KNOWN_ITEMS = 120


def load_demo(service: Service) -> None:
    """A demo from an earlier day gets the days since. What its user did there stays, and so does a real collection."""
    now = datetime.now(UTC)
    try:
        existing = collections.read_collection(service, DEMO_COLLECTION)
    except NotFound:
        pass
    else:
        if not existing.simulated:
            raise Conflict(f"this database has a real collection named {DEMO_COLLECTION!r}; use another --database")
        if (loads := _times_of_loading(service)) or existing.reports:
            if loads and loads[-1].date() < now.date():
                _add_days(service, loads[0], loads[-1], now)
            return
        collections.delete_collection(service, DEMO_COLLECTION)  # its loading was cut short, so nobody has seen it
    simulation = simulate(now)
    collections.create_collection(service, NewCollection(name=DEMO_COLLECTION), LOCAL_OPERATOR, simulated=True)
    documents = Reading("simulation", None, enumerate(simulation.documents))
    import_documents(service, DEMO_COLLECTION, DocumentImportOptions(), documents)
    judgements = _load_runs(service, simulation, now)
    _load_searches(service, simulation, now, staff.LOGGED_DAYS)
    # The reports go in last, so a demo that has them is whole.
    reports = Reading("simulation", None, enumerate([*simulation.reports, *judgements]))
    import_reports(service, DEMO_COLLECTION, ReportImportOptions(), lambda _: reports)


def _times_of_loading(service: Service) -> list[datetime]:
    """Of the simulated reports, which each load stores last."""
    with service.database.reading() as connection:
        entries = imports.page(connection, find(connection, DEMO_COLLECTION).id, before=None, limit=LARGEST_IMPORT_ID)
    return sorted(
        from_micros(each.imported_at) for each in entries if (each.kind, each.format) == ("reports", "simulation")
    )


def _add_days(service: Service, first: datetime, latest: datetime, now: datetime) -> None:
    """The readers' answers, their searches and the nightly runs since the `latest` load."""
    simulation = simulate(now)
    engine = SearchEngine(simulation.documents)
    for summary in list_query_sets(service, DEMO_COLLECTION).items:
        if summary.created_at < first:  # the others are the user's
            queries = [each.query for each in read_query_set(service, DEMO_COLLECTION, summary.name).queries]
            for run in staff.simulate_runs(staff.ask(engine, queries), now, Random(1), None):
                if run.engine == "live" and run.ran_at and run.ran_at > latest:
                    post_run(service, DEMO_COLLECTION, summary.name, run)
    _load_searches(service, simulation, now, (now.date() - latest.date()).days)
    since = (each for each in simulation.reports if each.reported_at and each.reported_at > latest)
    reports = Reading("simulation", None, enumerate(since))
    import_reports(service, DEMO_COLLECTION, ReportImportOptions(source=f"{now:%Y-%m-%d}"), lambda _: reports)


def _load_searches(service: Service, simulation: Simulation, now: datetime, days: int) -> None:
    with service.database.reading() as connection:
        collection = find(connection, DEMO_COLLECTION)
    log = staff.simulate_search_log((str(each.query) for each in simulation.reports), now.date(), days)
    reading = Reading("simulation", None, enumerate(log))
    import_searches(service, collection, SearchImportOptions(label="Simulated searches"), reading, LOCAL_OPERATOR)


def _load_runs(service: Service, simulation: Simulation, now: datetime) -> list[Report]:
    """Stores both query sets with their runs, and returns the staff's judgements of the results."""
    random = Random(1)
    engine = SearchEngine(simulation.documents)
    needs = staff.simulate_log({str(each.query) for each in simulation.reports}, random)
    logged = [NewQuery(query=query, count=2_000 // (place + 5)) for place, query in enumerate(needs)]
    put_query_set(service, DEMO_COLLECTION, LOGGED_SET, NewQuerySet(queries=logged))
    make_known_items(service, DEMO_COLLECTION, KNOWN_ITEM_SET, KnownItemOptions(size=_KNOWN_ITEMS))

    def post_runs(set_name: str, latest_id: str | None = None) -> staff.Findings:
        answers = staff.ask(engine, [each.query for each in read_query_set(service, DEMO_COLLECTION, set_name).queries])
        for run in staff.simulate_runs(answers, now, random, latest_id):
            post_run(service, DEMO_COLLECTION, set_name, run)
        return answers

    post_runs(KNOWN_ITEM_SET)
    answers = post_runs(LOGGED_SET, EXAMPLE_RUN)
    return list(staff.simulate_judgements(needs, answers, simulation.catalogue, now, random))
