"""The tutorial on the demo's search. tests/engines/real follows all of it on Solr."""

import csv
from datetime import UTC, datetime

import pytest

from searchroc.demo.simulation import simulate
from tests.docs.following import DOCS, follow_to_the_message
from tests.docs.transcripts import ADDRESS


@pytest.mark.slow
def test_from_a_catalogue_file_to_a_message(demo_server, tmp_path):
    records = [(each.id, each.record.title) for each in simulate(datetime.now(UTC)).catalogue]
    with (tmp_path / "catalogue.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "title"), *records])
    (tmp_path / "searches.log").write_text("".join(f"{title}\n" for _, title in records[:20]))
    (tmp_path / "live.toml").write_text((DOCS / "engines/demo.toml").read_text().replace(ADDRESS, demo_server.url))
    follow_to_the_message(tmp_path, without=("explain", "tune", "--accept"))
