import shlex

from searchroc import Client
from tests.cli.running import complaint, printed
from tests.support.search_logs import table


def test_from_a_log_to_a_query_set_a_report_and_back(sqlite_server, tmp_path):
    name, output = sqlite_server.new_collection().name, tmp_path / "report.html"
    (log := tmp_path / "log.csv").write_text(table(("2026-03-01", "bees", 7, 0), ("2026-03-02", "atlas", 1, 4)))
    first, *_, last = printed(sqlite_server, "searches", "import", name, log).splitlines()
    assert first.startswith("8 new searches, 0 counted before") and "from 2026-03-01 to 2026-03-02" in first
    assert "bees  (asked 7 times)" in printed(sqlite_server, "queries", "from-searches", name, "asked", "--sample", 2)
    with Client(sqlite_server.url) as client:
        assert len(client.search_queries_csv(name, limit=1).splitlines()) == 3

    printed(sqlite_server, "report", name, "--from", "2026-01-01", "--to", "2026-06-30", "--output", output)
    assert "87.5%" in output.read_text()
    assert "no collection" in complaint(sqlite_server, "report", "absent", "--output", output)
    assert "cannot write" in complaint(sqlite_server, "report", name, "--output", tmp_path / "absent" / "report.html")
    assert "87.5%" in output.read_text()

    assert "1 search" in printed(sqlite_server, "erase", name, "--query", "atlas", "--dry-run")
    assert "8 searches removed" in printed(sqlite_server, *shlex.split(last.partition("searchroc ")[2]))
