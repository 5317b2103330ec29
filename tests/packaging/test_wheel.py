"""A wheel that lacks its data files builds without complaint, so install one and use it."""

import os
import site
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]


def python(*arguments, **options):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, timeout=240, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_under(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in paths if "__pycache__" not in path.parts and not path.name.startswith(".")}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    wheels, target = tmp_path_factory.mktemp("wheels"), tmp_path_factory.mktemp("installed")
    python("-m", "build", "--wheel", "--outdir", wheels, CHECKOUT)
    (wheel,) = wheels.glob("*.whl")
    python("-m", "pip", "install", "--no-deps", "--no-index", "--no-compile", "--target", target, wheel)
    return target


def test_the_wheel_holds_every_file_of_the_package_and_the_migrations(installed):
    shipped = files_under(installed / "searchroc")
    migrations = {"migrations" / path for path in files_under(CHECKOUT / "migrations")}
    assert shipped == files_under(CHECKOUT / "service" / "searchroc") | migrations
    assert Path("dashboard/static/widget.js") in shipped
    assert any(path.match("migrations/versions/*.py") for path in shipped)
    assert any("templates" in path.parts for path in shipped)


def test_the_installed_command_migrates_a_database_outside_the_checkout(installed, tmp_path):
    # -S skips the .pth file of the editable install; the dependencies are put back by name.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SEARCHROC_")}
    environment["PYTHONPATH"] = os.pathsep.join([str(installed), *site.getsitepackages()])
    elsewhere = {"cwd": tmp_path, "env": environment}
    location = python("-S", "-c", "import searchroc; print(searchroc.__file__)", **elsewhere)
    assert Path(location.strip()).is_relative_to(installed)

    database = tmp_path / "new.db"
    command = installed / "bin" / "searchroc"
    python("-S", command, "migrate", "--database", f"sqlite:///{database}", **elsewhere)

    with closing(sqlite3.connect(database)) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    assert {"collections", "reports"} <= tables
