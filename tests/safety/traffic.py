"""Clients that write without pause, resend what was not acknowledged, and remember what was."""

import itertools
import json
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.safety.helpers import PATIENCE_SECONDS, client, wait_until
from tests.support.server import ok

KINDS = ("single", "batch", "replacement", "deletion", "import", "analysis")


def random_report(chance, name):
    """`document_id` names the report, since an imported row has no id of its own."""

    def words(most):
        # The rare word makes N rise and fall as reports come and go.
        return [
            *(f"w{each}" for each in chance.sample(range(9), chance.randint(1, most))),
            f"r{chance.randrange(9999)}",
        ]

    return {"document_id": name, "query": words(3), "document": words(6), "relevant": chance.random() < 0.4}


class Writer:
    """Touches only its own reports, so `expected` is exactly what the service must hold of them."""

    def __init__(self, number, servers, path):
        self.expected, self.done, self.resent = {}, Counter(), 0
        self._chance, self._path = random.Random(number), path
        self._clients = [client(server) for server in servers]
        self._names = (f"{number}-{each}" for each in itertools.count())
        self._with_ids = []

    def run(self, stop):
        try:
            while not stop.is_set():
                for kind in KINDS:
                    getattr(self, f"_{kind}")()
                    self.done[kind] += 1
        finally:
            for each in self._clients:
                each.close()

    def _send(self, method, route, **options):
        """The answer, and whether an earlier attempt may have taken effect."""
        deadline, resent = time.monotonic() + PATIENCE_SECONDS, False
        while True:
            try:
                response = self._chance.choice(self._clients).request(method, f"{self._path}/{route}", **options)
                if response.status_code != 503:
                    self.resent += resent
                    return response, resent
            except httpx.TransportError:
                pass
            assert time.monotonic() < deadline, "the service never came back"
            resent = True
            time.sleep(0.05)

    def _fresh(self, count):
        return {name: random_report(self._chance, name) for name in itertools.islice(self._names, count)}

    def _single(self):
        [(name, report)] = self._fresh(1).items()
        response, resent = self._send("POST", "reports", json=report | {"id": name})
        assert response.status_code in ((200, 201) if resent else (201,)), response.text
        self.expected[name] = report
        self._with_ids.append(name)

    def _all_or_none(self, reports, route, **options):
        response, resent = self._send("POST", route, **options)
        counts = ok(response)["created"], ok(response)["duplicates"]
        assert counts == (len(reports), 0) or (resent and counts == (0, len(reports)))
        self.expected |= reports

    def _batch(self):
        reports = self._fresh(40)
        self._all_or_none(reports, "reports/batch", json=[each | {"id": name} for name, each in reports.items()])
        self._with_ids += reports

    def _import(self):
        reports = self._fresh(100)
        self._all_or_none(reports, "reports/import", content="\n".join(map(json.dumps, reports.values())))

    def _replacement(self):
        name = self._chance.choice(self._with_ids)
        self.expected[name] = random_report(self._chance, name)
        ok(self._send("PUT", f"reports/{name}", json=self.expected[name])[0])

    def _deletion(self):
        name = self._with_ids.pop(self._chance.randrange(len(self._with_ids)))
        response, resent = self._send("DELETE", f"reports/{name}")
        assert response.status_code in ((204, 404) if resent else (204,)), response.text
        del self.expected[name]

    def _analysis(self):
        """Keeps each process's snapshot catching up by small steps, rather than loading once at the end."""
        ok(self._send("GET", "error-rates")[0])


class Traffic:
    def __init__(self, servers, path, writers=4):
        self._writers = [Writer(number, servers, path) for number in range(writers)]
        self._stop, self._threads = threading.Event(), ThreadPoolExecutor(writers)

    def __enter__(self):
        self._running = [self._threads.submit(writer.run, self._stop) for writer in self._writers]
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._threads.shutdown()
        for each in self._running:
            each.result()

    def wait_for_rounds(self, rounds=1):
        """Until every writer has had every kind of write acknowledged that many more times."""
        goals = [(writer, writer.done + Counter(KINDS * rounds)) for writer in self._writers]
        wait_until(
            lambda: any(each.done() for each in self._running) or all(writer.done >= goal for writer, goal in goals)
        )

    @property
    def expected(self):
        return {name: report for writer in self._writers for name, report in writer.expected.items()}

    @property
    def resent(self):
        return sum(writer.resent for writer in self._writers)
