"""Schemathesis against a real service. SEARCHROC_TEST_EXAMPLES and SEARCHROC_TEST_SEED make a longer run."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from tests.safety.traffic import random_report
from tests.support.server import Server

EXAMPLES = os.environ.get("SEARCHROC_TEST_EXAMPLES", "4")
SEED = os.environ.get("SEARCHROC_TEST_SEED", "1")
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"

# Random names would meet nothing but 404s. What could remove the data goes to another collection.
CONFIGURATION = """
[parameters]
"path.name" = "filled"

[[operations]]
include-operation-id = ["delete_collection"]
parameters = { "path.name" = "doomed" }

[[operations]]
include-operation-id = ["update_collection", "erase_reports"]
parameters = { "path.name" = "spare" }

[[operations]]
include-operation-id = ["get_report", "get_document"]
parameters = { "path.name" = "filled", "path.id" = "7" }
"""


def fill(collection):
    chance = random.Random(0)
    collection.import_file(
        "id,title\n" + "".join(f"{each},w{each % 9} w{each % 5}\n" for each in range(50)), "documents"
    )
    collection.add(
        [
            random_report(chance, str(number))
            | {"id": number, "query_id": number % 20, "rank": 1 + number % 7, "reporter": number % 11}
            | {"engine": chance.choice(["keyword", "other"]), "reported_at": f"2025-{1 + number % 12:02}-01"}
            for number in range(200)
        ]
    )


def scope(database_url):
    """Schemathesis takes a minute to prepare invalid bodies, so only the longer run sends them."""
    if "SEARCHROC_TEST_EXAMPLES" in os.environ:
        return "--phases", "examples,coverage,fuzzing"
    return "--mode", "positive", "--phases", "examples,fuzzing" if database_url.startswith("sqlite") else "examples"


@pytest.mark.slow
@pytest.mark.parametrize(
    "database_url", [pytest.param("sqlite", marks=pytest.mark.exhaustive), "postgresql"], indirect=True
)
def test_no_server_error_and_no_response_outside_the_schema(database_url, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(CONFIGURATION)
    with Server(database_url) as server:
        for name in ("filled", "spare", "doomed"):
            fill(server.new_collection(name=name))
        command = [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"),
            *("--checks", CHECKS, *scope(database_url), "--no-shrink", "--seed", SEED, "--max-examples", EXAMPLES),
            *("--generation-database", "none", "--suppress-health-check", "all", "--request-timeout", "120"),
        ]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"NO_PROXY": "*"}, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "unexpected error" not in server.log
        assert "/{name}/recommendation 200" in server.log
