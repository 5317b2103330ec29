"""Programs and data that some tests need. Without them those tests skip, unless all are required."""

import os
import shutil
import socket
from pathlib import Path

import pytest


def missing(reason):
    (pytest.fail if os.environ.get("SEARCHROC_TEST_REQUIRE_ALL") else pytest.skip)(reason)


def find_program(*names):
    """Debian keeps PostgreSQL's server programs off the PATH."""
    folders = [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)), os.environ["PATH"]]
    return next(filter(None, (shutil.which(name, path=os.pathsep.join(folders)) for name in names)), None)


def need_program(*names):
    return find_program(*names) or missing(f"{names[0]} is not installed")


def reference_data():
    folder = os.environ.get("SEARCHROC_REFERENCE_DATA")
    return Path(folder) if folder else pytest.skip("SEARCHROC_REFERENCE_DATA is not set")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
