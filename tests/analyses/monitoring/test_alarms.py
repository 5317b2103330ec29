"""No one query or reporter bends an alarm, and an alarm says what fell."""

from datetime import UTC, date, datetime, timedelta
from random import Random

import pytest

from tests.support.reports import simulated, with_counts
from tests.support.server import codes, messages, refused


def week(count, age, chance, *, seed=0, telling=True, **fields):
    """`chance` gives the chance of a yes at each rank."""
    random, reports = Random(f"{age} {seed}"), []
    at = (datetime.now(UTC) - timedelta(weeks=age, hours=1)).isoformat()
    for _ in range(count):
        rank = random.randint(1, 10)
        relevant = random.random() < chance(rank)
        shared = random.randint(2, 4) if telling and relevant else random.randint(0, 3)
        query = f"q{random.randrange(1000)}"
        reports.append(with_counts(shared, 4 - shared, 3, relevant, query, rank=rank, reported_at=at, **fields))
    return reports


def usual(rank):
    return 0.95 - 0.06 * rank


def halved(rank):
    return usual(rank) / 2


def weeks(ages, chance, count=100):
    return [report for age in ages for report in week(count, age, chance)]


@pytest.fixture
def steady(sqlite_server):
    return sqlite_server.new_collection().add(weeks(range(1, 9), usual))


def failed(answer):
    return [each["name"] for each in answer["conditions"] if each["failed"]]


@pytest.mark.parametrize("repeats", [20, 500])
def test_repeated_answers_do_not_silence_an_alarm(steady, repeats):
    before = steady.add(week(100, 0, halved)).get("check")
    after = steady.add([with_counts(4, 0, 3, True, "again", document_id="d")] * repeats).get("check")
    assert before["status"] == after["status"] == "degraded" and after["search_is_worse"]
    assert "again" in next(each["message"] for each in after["notes"] if each["code"] == "dominant_source")
    assert "with repeated answers counting for less, fell" in after["reasons"][0]


def test_one_reporter_raises_no_alarm_and_can_be_erased(steady):
    steady.add(week(100, 0, usual) + week(100, 0, lambda _: 0, seed=1, reporter="cross"))
    assert steady.get("check")["status"] == "ok"
    assert steady.get("check", cluster="none")["status"] == "degraded"
    (message,) = (each["message"] for each in steady.get("auc")["notes"] if each["code"] == "dominant_source")
    assert steady.request("POST", "erase", json={"reporter": message.split()[2]}).json()["erased"] == 100


@pytest.mark.parametrize("source", ["reporter", "query"])
def test_a_source_left_out_of_one_earlier_week_is_named(steady, source):
    steady.add(week(100, 0, usual))
    assert "repeats_left_out" not in codes(steady.get("check")) | codes(steady.get("trend"))
    flood = week(30, 3, lambda _: 0, seed=1)
    steady.add([each | {source: "cross"} for each in flood])
    for route in ("check", "trend"):
        notes = {each["code"]: each["message"] for each in steady.get(route)["notes"]}
        assert "dominant_source" not in notes
        assert notes["repeats_left_out"].startswith("The reporter " if source == "reporter" else "The query “cross”")
        assert "leave out 30 of its reports." in notes["repeats_left_out"]


@pytest.mark.parametrize("others", [0, 5])
def test_a_week_of_one_reporter_gives_no_verdict(steady, others):
    steady.add(week(others, 0, usual) + week(100, 0, halved, seed=1, reporter="cross"))
    assert steady.get("check")["status"] == "insufficient_data"


def test_a_reversed_order_is_worse_search(steady):
    answer = steady.add(week(150, 0, lambda rank: usual(11 - rank))).get("check")
    assert (answer["status"], failed(answer), answer["search_is_worse"]) == ("degraded", ["order_fell"], True)


def test_a_better_engine_whose_order_and_words_tell_less_is_not_called_worse(steady):
    answer = steady.add(week(600, 0, lambda _: 0.9, telling=False)).get("check", conditions="auc_fell")
    assert (answer["status"], failed(answer), answer["search_is_worse"]) == ("degraded", ["auc_fell"], False)
    assert "word overlap tells less" in answer["reasons"][1]
    assert steady.get("check")["status"] == "ok"


def test_a_chosen_condition_must_be_testable(sqlite_server):
    collection = sqlite_server.new_collection().add(simulated(600, days=30))
    assert collection.get("check", conditions="order-fell")["status"] == "insufficient_data"
    assert "`min_auc`" in refused(collection.request("GET", "check", params={"conditions": "min_auc"}), 422)


def test_staff_judgements_are_no_news_about_search(steady):
    steady.add(week(100, 0, usual) + week(300, 0, lambda _: 0, seed=1, origin="staff", grade=0))
    assert (steady.get("check")["status"], steady.get("check")["window"]["reports"]) == ("ok", 100)
    assert steady.get("trend")["sample"]["reports"] == 900 == steady.get("auc", origin="reader")["sample"]["reports"]
    assert steady.get("auc")["sample"]["reports"] == 1200


def test_a_lasting_fall_is_a_shift_until_it_is_mended(sqlite_server):
    collection = sqlite_server.new_collection().add(weeks(range(18, 30), usual) + weeks(range(4, 18), halved))
    (fall,) = (each for each in collection.get("trend")["shifts"] if each["figure"] == "share_relevant")
    assert timedelta(weeks=17) <= datetime.now(UTC).date() - date.fromisoformat(fall["at"]) <= timedelta(weeks=18)
    assert (fall["before"], fall["after"], fall["mended"]) == (
        pytest.approx(0.62, abs=0.04),
        pytest.approx(0.31, abs=0.04),
        False,
    )
    shifts = collection.add(weeks(range(4), usual)).get("trend", interval="month")["shifts"]
    assert [each["mended"] for each in shifts if each["figure"] == "share_relevant"] == [True, None]


def test_one_bad_week_is_no_shift(sqlite_server):
    collection = sqlite_server.new_collection().add(
        weeks([0, *range(2, 12)], usual, 200) + week(200, 1, lambda _: 0.05)
    )
    assert collection.get("trend")["shifts"] == []


@pytest.mark.parametrize("stray", ["1970-01-01", "2199-01-01"])
def test_a_stray_date_does_not_squeeze_the_trend(steady, stray):
    periods = steady.get("trend")["periods"]
    answer = steady.add([with_counts(1, 0, 0, True, reported_at=stray)]).get("trend")
    assert answer["periods"] == periods and "doubtful_dates" in codes(answer)


def test_a_collection_of_staff_judgements_says_why_it_is_silent(sqlite_server):
    collection = sqlite_server.new_collection().add(week(40, 0, usual, origin="staff"))
    assert collection.get("check")["reasons"] == ["No reader's report has arrived, only staff judgements."]
    assert "staff judgement" in messages(collection.get("trend"), "insufficient_data")


def test_a_flood_of_pending_reports_is_named(steady):
    flood = {"query": "again", "document_id": "uncatalogued", "relevant": True, "reporter": "cross"}
    steady.add(week(100, 0, halved) + [flood] * 500)
    for route in ("check", "trend", "queries"):
        said = messages(steady.get(route), "dominant_source")
        assert "“again” holds 500" in said and "The reporter" in said and said.count("holds 500") == 2
    assert "dominant_source" not in codes(steady.get("auc"))


def test_whether_search_is_worse_needs_no_value_under_the_measure(steady):
    steady.add(week(100, 0, usual))
    assert "0 reports with score:x" in steady.get("check", measure="score:x")["reasons"][0]
    assert steady.get("check", measure="score:x", conditions="share_relevant_fell,order_fell")["status"] == "ok"
