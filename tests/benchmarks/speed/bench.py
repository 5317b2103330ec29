"""A real server, with keys, metrics and logs on, and a collection of simulated reports in its database."""

from itertools import cycle, islice

from tests.benchmarks.speed.timing import median_seconds, resident_bytes, seconds_of
from tests.benchmarks.speed.workload import Workload
from tests.support.server import Server, ok

KEY = "a-key-for-the-benchmark-only"
_FILE_ROWS = 1_000_000


class Bench:
    def __init__(self, database_url, folder, reports, **shape):
        self.workload, self.size, self.file = Workload(reports, **shape), reports, folder / "reports.jsonl"
        self.server = Server(database_url, admin_key=KEY, max_file_mb=4096)
        self.server.http.timeout = 3600
        self.collection = self.server.new_collection()
        self.live = self.workload.live_reports(5000)
        self._next = cycle(self.live)
        for start in range(0, reports, _FILE_ROWS):
            self.written = self.workload.write(self.file, min(_FILE_ROWS, reports - start))
            self.import_seconds = seconds_of(lambda start=start: self.import_file(source=start))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.__exit__()

    def import_file(self, rows=None, **params):
        """All of the file, or its first rows."""
        with self.file.open("rb") as file:
            summary = self.collection.import_file(b"".join(islice(file, rows)) if rows else file, **params)
        assert summary["created"] == (rows or len(self.written.relevant))

    def restart(self):
        """Gives the idle process's size."""
        self.server.restart()
        self.server.http.timeout = 3600
        return resident_bytes(self.server)

    def store_a_report(self):
        return self.collection.post(**next(self._next))

    def time(self, route, repeats=15, before=None, **params):
        """A new report is stored before each call, so that no kept answer counts."""

        def ask():
            assert self.collection.request("GET", route, params=params).status_code == 200

        return median_seconds(ask, repeats, before or self.store_a_report)

    def replace_a_report(self):
        self._stored_and_seen("PUT", json=next(self._next))

    def delete_a_report(self):
        self._stored_and_seen("DELETE")

    def _stored_and_seen(self, method, **options):
        report_id = self.store_a_report()["id"]
        self.collection.get("auc")
        ok(self.collection.request(method, f"reports/{report_id}", **options), 200 if options else 204)
