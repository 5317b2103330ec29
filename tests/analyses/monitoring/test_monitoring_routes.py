import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.reports import simulated, with_counts
from tests.support.server import codes


def aged(reports, days):
    return [each | {"reported_at": (datetime.now(UTC) - timedelta(days=days)).isoformat()} for each in reports]


@pytest.mark.parametrize(
    ("interval", "starts", "counts"),
    [
        (
            "day",
            ["2024-02-25", "2024-02-26", "2024-02-27", "2024-02-28", "2024-02-29", "2024-03-01"],
            [1, 2, 0, 0, 0, 1],
        ),
        ("week", ["2024-02-19", "2024-02-26"], [1, 3]),
        ("month", ["2024-02-01", "2024-03-01"], [3, 1]),
    ],
)
def test_periods_follow_the_calendar_in_utc(sqlite_server, interval, starts, counts):
    times = ["2024-02-25T23:59:59.999999Z", "2024-02-26", "2024-02-25T20:00-05:00", "2024-03-01"]
    collection = sqlite_server.new_collection().add([with_counts(1, 0, 0, True, reported_at=time) for time in times])
    periods = collection.get("trend", interval=interval)["periods"]
    assert [(each["start"], each["reports"]) for each in periods] == list(zip(starts, counts, strict=True))
    assert all((each["share_relevant"] is None) == (not each["reports"]) for each in periods)


def test_a_period_equals_the_analyses_of_its_dates(collection):
    collection.add(simulated(1500, queries=400, days=20))
    periods = collection.get("trend", threshold=0.8, last="40d")["periods"]
    assert periods[0]["reports"] == 0 and sum(each["reports"] for each in periods) == 1500
    for period in periods:
        dates = {"from": period["start"], "to": period["end"]}
        area, rates = collection.get("auc", **dates), collection.get("error-rates", threshold=0.8, **dates)
        assert (period["auc"], period["auc_interval"]) == (area["auc"], area["interval"])
        assert (period["fmr"], period["fnmr_interval"]) == (rates["fmr"], rates["fnmr_interval"])


def test_a_stray_date_does_not_take_the_trend_away(sqlite_server):
    strays = [with_counts(1, 0, 0, True, reported_at=time) for time in ("1900-01-01", "2199-01-01")]
    answer = sqlite_server.new_collection().add(simulated(5) + strays).get("trend", interval="day")
    assert answer["periods"][-1]["reports"] == 5
    assert "doubtful_dates" in codes(answer)


@pytest.fixture
def with_history(sqlite_server):
    return sqlite_server.new_collection().add(aged(simulated(4000, queries=300), 30))


def test_an_unchanged_engine_is_ok_even_just_under_a_limit(with_history):
    with_history.add(simulated(800, queries=300, seed=1))
    answer = with_history.get("check", min_auc=with_history.get("auc", last="7d")["auc"] + 0.005)
    assert (answer["status"], answer["window"]["reports"], answer["before"]["reports"]) == ("ok", 800, 4000)
    assert [each["name"] for each in answer["conditions"]] == ["min_auc", "share_relevant_fell"]


@pytest.mark.parametrize(
    ("week", "params", "condition"),
    [
        (simulated(800, queries=300, seed=1, signal=0.4), {"conditions": "auc_fell"}, "auc_fell"),
        ([each | {"relevant": False} for each in simulated(200, queries=300)], {}, "share_relevant_fell"),
        (simulated(800, queries=300, seed=1), {"min_auc": 0.97}, "min_auc"),
        (simulated(800, queries=300, seed=1), {"max_fnmr": 0.3}, "max_fnmr"),
        (simulated(800, queries=300, seed=1), {"max_fmr": 0.05, "threshold": 0.95}, "max_fmr"),
    ],
)
def test_a_real_change_is_degraded_with_its_figures(with_history, week, params, condition):
    answer = with_history.add(week).get("check", **params)
    (failed,) = (each for each in answer["conditions"] if each["failed"])
    assert (answer["status"], failed["name"]) == ("degraded", condition)
    assert (f"{failed['value']:.3f}" if "auc" in condition else f"{failed['value']:.0%}") in answer["reasons"][0]


def test_silence_and_scarcity_are_answers_of_their_own(sqlite_server, with_history):
    assert sqlite_server.new_collection().get("check")["status"] == with_history.get("check")["status"] == "silent"
    with_history.add(aged(simulated(10), 2))
    assert with_history.get("check", min_auc=0.99)["status"] == "insufficient_data"
    assert with_history.get("check", max_silence="36h")["status"] == "silent"


def test_a_baseline_that_was_asked_for_must_exist(sqlite_server):
    collection = sqlite_server.new_collection().add(simulated(300))
    assert collection.get("check", baseline="30d")["status"] == "insufficient_data"
    answer = collection.get("check", min_auc=0.5)
    assert answer["status"] == "ok" and "no_baseline" in codes(answer)


@pytest.mark.parametrize("scored", [0, 20, 200])
def test_a_fall_cannot_hide_among_pending_reports(with_history, scored):
    unknown = [{"query": f"new {n % 300}", "document_id": f"uncatalogued {n}", "relevant": False} for n in range(2000)]
    answer = with_history.add(simulated(scored, queries=300, seed=1) + unknown).get("check")
    (failed,) = (each for each in answer["conditions"] if each["failed"])
    assert (failed["name"], failed["value"]) == ("share_relevant_fell", answer["window"]["relevant"] / (2000 + scored))
    assert answer["status"] == "degraded"
    assert any("2,000 in the window and 0 before" in note["message"] for note in answer["notes"])


def test_a_rate_past_its_limit_on_few_queries_with_that_answer_is_not_called_ok(sqlite_server):
    accepted = [with_counts(3, 0, 1, True, f"q{n}") for n in range(40)]
    rejected = [with_counts(3 * (n == 0), 1, 1, False, f"other{n}") for n in range(4)]
    answer = sqlite_server.new_collection().add(accepted + rejected).get("check", max_fmr=0.1)
    assert answer["status"] == "insufficient_data" and "only 4 queries" in answer["reasons"][0]


@pytest.mark.parametrize("queries", [1, 2])
def test_a_bad_week_on_too_few_queries_is_not_called_ok(with_history, queries):
    week = [with_counts(1, 1, 1, n % 2 == 0 and n % 10 != 0, f"q{n % queries}") for n in range(100)]
    assert with_history.add(week).get("check")["status"] == "insufficient_data"


def test_reasons_tell_apart_figures_that_round_alike_and_name_the_engine(with_history):
    with_history.add(simulated(800, queries=300, seed=1))
    area = with_history.get("auc", last="7d")["auc"]
    figures = re.findall(r"0\.\d+", with_history.get("check", min_auc=area + 1e-5)["reasons"][0])
    assert float(figures[0]) < float(figures[1])
    assert "'other'" in with_history.get("check", engine="other")["reasons"][0]


def test_reports_dated_in_the_future_are_pointed_out(sqlite_server):
    collection = sqlite_server.new_collection().add(simulated(5) + aged(simulated(1), -400))
    assert "doubtful_dates" in codes(collection.get("auc"))
    assert "doubtful_dates" not in codes(collection.get("auc", last="7d"))
