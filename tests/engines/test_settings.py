"""An engine file's [settings]: where their values go, and which are refused."""

import pytest

from searchroc.engines.engine import load_engine
from searchroc.engines.engine_file import KINDS
from searchroc.errors import InvalidInput
from tests.cli.running import answer, complaint, printed
from tests.engines.stand_in import JSON_API

SETTINGS = """
[settings]
title = { value = 10, from = 0.1, to = 10, log = true }
mm = { value = "2<75%", choices = ["1", "2<75%", "a&b"] }
"""
BOOSTED = 'kind = "json"\ndocuments = "hits"\nparams = { q = "{query}", qf = "title^{title}", mm = "{mm}" }\n'


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_fills_its_settings_in(stand_in, kind):
    lines = f'kind = "{kind}"\n' + ('documents = "hits"\n' if kind == "json" else "")
    stand_in.ask("{title}", lines + 'params = { q = "{query}", qf = "title^{title}" }' + SETTINGS, "/s?mm={mm}")
    assert {"q": "{title}", "qf": "title^10", "mm": "2<75%"}.items() <= stand_in.requests[0].params.items()


def test_alone_in_a_body_a_value_keeps_its_type(stand_in):
    body = 'body = { q = "{query}", boost = "{title}", fields = ["t^{title}"], mm = "{mm}", on = "{on}" }'
    file = stand_in.engine_file(JSON_API + body + SETTINGS + "on = { value = true, choices = [true, false] }")
    _, sent = load_engine(file, {"title": "2.5", "mm": "1", "on": "false"}).request.fill("soil", 5)
    assert sent == {"q": "soil", "boost": 2.5, "fields": ["t^2.5"], "mm": "1", "on": False}


def test_other_braces_and_secrets_stay_as_they_are(stand_in, monkeypatch):
    monkeypatch.setenv("title", "{mm}")
    other = BOOSTED.replace(" }", ', bq = "{!edismax}{other} $${title} ${title}" }')
    stand_in.ask("soil", other + SETTINGS)
    assert stand_in.requests[0].params["bq"] == "{!edismax}{other} ${title} {mm}"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tie = { value = 0, from = 0, to = 1 }", "`tie` is never used"),
        ("tie = { value = 2, from = 0, to = 1 }", "`settings.tie`: the value must be a number in its range, from 0 to"),
        ("tie = { value = nan, from = 0, to = 1 }", "settings.tie.value"),
        ("tie = { value = 3, choices = [1, 2] }", "none of its choices: 1, 2"),
        ("tie = { value = 1, choices = [1, '1'] }", "each given once"),
        ("tie = { value = 1, choices = [1, 2], to = 2 }", "either `choices`"),
        ("tie = { value = 1, from = 0 }", "say what it may be"),
        ("tie = { value = 1, from = 1, to = 1 }", "less than"),
        ("tie = { value = 1, from = 0, to = 1, log = true }", "above 0"),
        ("tie = { from = 0, to = 1 }", "`settings.tie.value` is missing"),
        ("tie = { value = 1, min = 0, max = 1 }", "reads like { value = 2, from"),
        ("timeout = 5", "other keys go above [settings]"),
        ("query = { value = 0, from = 0, to = 1 }", "cannot name a setting"),
    ],
)
def test_a_bad_setting_is_named(stand_in, line, cause):
    with pytest.raises(InvalidInput) as refusal:
        load_engine(stand_in.engine_file(BOOSTED + SETTINGS + line))
    assert cause in refusal.value.detail


def test_a_trial_by_hand_is_never_stored_as_the_live_engine(stand_in, sqlite_server):
    books = sqlite_server.new_collection()
    books.request("PUT", "query-sets/s", json={"queries": [{"query": "soil"}]})
    command = (sqlite_server, "run", books.name, "s", stand_in.engine_file(BOOSTED + SETTINGS))
    for flags, cause in {
        "--set title=3": "give --name another name than 'live'",
        "--set title=3 --name LIVE": "give --name another name than 'live'",
        "--set title=30 --name trial": "from 0.1 to 10",
        "--set titel=3 --name trial": "'title'",
        "--set title --name trial": "as in --set title=3",
        "--set title=3 --set title=4 --name trial": "each setting once",
        f"--name {'x' * 101}": "at most 100",
    }.items():
        assert cause in complaint(*command, *flags.split())
    assert stand_in.requests == []
    assert "qf=title%5E3&" in printed(*command, "--set", "title=3", "--dry-run")
    assert answer(*command, "--set", "title=3", "--set", "mm=a&b", "--name", "trial")["engine"] == "trial"
    assert stand_in.requests[-1].params == {"q": "soil", "qf": "title^3", "mm": "a&b"}
