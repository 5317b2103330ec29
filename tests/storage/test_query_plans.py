"""PostgreSQL's planner must not turn a lookup into a scan."""

import asyncio
from contextlib import closing

from searchroc.access.keys import LOCAL_OPERATOR
from searchroc.collections import create_collection
from searchroc.reports.submissions import Submission
from searchroc.schemas.collections import NewCollection
from searchroc.schemas.reports import Report
from searchroc.service import Service
from searchroc.settings import Settings
from tests.support.reports import simulated


def test_a_collection_newer_than_the_statistics_is_searched_by_the_index_of_ids(postgres):
    with closing(Service(Settings(database_url=postgres.new_database()))) as service:

        def fill(name):
            create_collection(service, NewCollection(name=name, analyzer="plain"), LOCAL_OPERATOR)
            asyncio.run(service.intake.submit(name, Submission([Report(**each) for each in simulated(5000)])))

        fill("older")
        with service.database.writing() as connection:
            connection.exec_driver_sql("ANALYZE reports")
        fill("newer")
        with service.database.reading() as connection:
            lookup = "EXPLAIN SELECT * FROM reports WHERE collection_id = 2 AND id IN ('a', 'b', 'c')"
            plan = connection.exec_driver_sql(lookup).scalars()
            assert any("Index Cond" in line and "id = ANY" in line for line in plan)
