"""What the director's report says, and what it must not say."""

import io
from datetime import date

import pytest

from searchroc.dashboard.pages.searches import report_file
from searchroc.errors import InvalidInput
from searchroc.evaluation.searches.director import director_report
from searchroc.evaluation.searches.recording import import_search_file
from searchroc.schemas.base import Period
from searchroc.schemas.searches import SearchImportOptions
from tests.support.search_logs import days_ago, simulate, solr_line, table

ITEMS = [{"query": f"title {n}", "wanted": [f"b{n}"], "kind": "typo" if n < 20 else "title"} for n in range(100)]


@pytest.fixture
def lab(new_lab):
    return new_lab(ITEMS)


def load(lab, text):
    import_search_file(lab.service, lab.name, SearchImportOptions(), io.BytesIO(text.encode()))


def report_of(lab, **period):
    return director_report(lab.service, lab.name, Period.model_validate(period or {"last": "30d"}))


def text_of(lab, **period):
    return report_file(lab.service, lab.name, Period.model_validate(period or {"last": "30d"})).body.decode()


def finding_all_but(missed):
    return {each["query"]: ["other"] if n < missed else each["wanted"] for n, each in enumerate(ITEMS)}


def answers(ago, yes, no, **fields):
    return [
        {"query": f"q{n}", "document": "d", "relevant": n < yes, "reported_at": str(days_ago(ago))} | fields
        for n in range(yes + no)
    ]


def test_only_the_planted_improvement_is_called_a_change(lab):
    log = list(simulate(date(2025, 7, 1), 365, 12, share_empty=lambda day: 0.2 if day.year == 2025 else 0.1))
    load(lab, "".join(map(solr_line, log)))
    period = {"from": "2026-01-01", "to": "2026-06-30"}
    report, text = report_of(lab, **period), text_of(lab, **period)
    assert {each.title: each.change for each in report.findings} == {
        "How many searched": None,
        "How many found nothing": "better",
    }
    earlier, later = ([each.hits for each in log if each.at.year == year] for year in (2025, 2026))
    assert f"<b>{later.count(0) / len(later):.1%}</b>" in text and f"{len(later):,} in all" in text
    assert f"down from {earlier.count(0) / len(earlier):.1%}" in text and "1 Jul 2025 to 31 Dec 2025" in text
    assert not any(heading in text for heading in ("known items", "readers said", "proven better", "opened a result"))


def test_one_bad_day_or_a_missing_log_is_no_change(lab):
    rows = [(days_ago(ago), "bees", 90, 5) for ago in range(45)] + [(days_ago(ago), "x", 10, 0) for ago in range(45)]
    load(lab, table(*rows, (days_ago(3), "an outage", 500, 0)))
    volume, empty = report_of(lab).findings
    assert (volume.change, empty.change, empty.before) == (None, None, 0.1) and empty.value > 0.2
    assert "too little data" in report_of(lab, last="2d").findings[0].comparison
    assert "on the 45 days that the log covers" in report_of(lab, last="60d").findings[0].sentence


def test_the_fixes_name_no_rare_or_mended_wording(lab):
    today, earlier = days_ago(0), days_ago(9)
    rows = [(today, "jane roe", 4, 0), (days_ago(40), "jane roe", 1, 0), (today, "<b>jstor</b>", 5, 0)]
    rows += [
        (earlier, "mended", 90, 0),
        (today, "mended", 1, 8),
        (today, "ebooks", 7, 0),
        (days_ago(40), "ebooks", 2, 0),
    ]
    load(lab, table(*rows, (today, "bees", 900, 9), (today, "bees", 20, 0), (today, "john doe", 1, 9)))
    lab.add([each | {"query": "john doe", "document": f"d{n}"} for n, each in enumerate(answers(1, 0, 10))])
    first, second, third = report_of(lab).fixes
    assert first.startswith("“ebooks” found nothing 7 times, against 2") and "jstor" in second and "1 query" in third
    text = text_of(lab)
    assert not any(hidden in text for hidden in ("jane", "john", "mended", "bees", "<b>jstor"))


def test_a_fix_is_found_behind_many_mended_wordings(lab):
    mended = [(days_ago(ago), f"w{n}", 9, hits) for n in range(250) for ago, hits in ((9, 0), (1, 3))]
    load(lab, table(*mended, (days_ago(1), "jstor", 5, 0)))
    clicks = [(days_ago(ago), "atlas", 40, "no") for ago in (1, 40)] + [(days_ago(1), "bees", 200, "yes")]
    load(lab, table(*clicks, header="date,query,count,clicked"))
    unclicked, empty = report_of(lab).fixes
    assert unclicked.startswith("“atlas” was searched 40 times, but only 0.0% led to a click (0.0% in the period")
    assert empty.startswith("“jstor” found nothing 5 times")


def test_known_items_are_those_of_the_engine_in_use(lab):
    for ago, missed in ((50, 30), (40, 30), (20, 20), (10, 18), (5, 18)):
        lab.run("live", finding_all_but(missed), days_ago=ago)
    lab.run("live", dict.fromkeys(lab.order), days_ago=2)  # an outage
    lab.run("trial", finding_all_but(90), days_ago=1)
    report = report_of(lab)
    [known] = report.findings
    assert (known.value, known.before, known.change) == (0.82, 0.7, "better")
    assert known.p_value == pytest.approx(2 * 0.5**12)  # McNemar's, on 12 gains and no loss
    assert report.fixes[0].startswith("The engine finds 10.0% of known titles searched with one typo, against 0.0%")
    assert (report.changes.tried, report.changes.better) == (1, [])
    assert report_of(lab, last="15d").findings[0].change is None  # two more titles


def test_a_change_is_proven_only_by_its_verdict(lab):
    lab.run("live", finding_all_but(50), days_ago=45)
    lab.run("live", finding_all_but(50), days_ago=20)
    lab.run("fuzzy", finding_all_but(5), days_ago=20)
    lab.run("slight", finding_all_but(49), days_ago=20)
    lab.run("same", finding_all_but(50), days_ago=20)
    lab.run("crashing", finding_all_but(0) | dict.fromkeys(lab.order[:8]), days_ago=20)
    lab.run("live", finding_all_but(5), days_ago=3, accept=True)
    changes = report_of(lab).changes
    assert (changes.tried, sorted(each.candidate.engine for each in changes.better)) == (4, ["fuzzy", "live"])
    assert "4 changes were tried" in text_of(lab) and report_of(lab, last="2d").changes is None


def test_readers_count_but_neither_staff_nor_a_flood(lab):
    lab.add(answers(40, 120, 80) + answers(5, 70, 130) + answers(5, 200, 0, origin="staff", document="e"))
    [said] = report_of(lab).findings
    assert (said.value, said.before, said.change) == (0.35, 0.6, "worse")
    lab.add([each | {"query": "q1", "reporter": "robot"} for each in answers(5, 2000, 0)])
    [said] = report_of(lab).findings
    assert said.value < 0.4 and said.change == "worse" and "counting for less" in said.sentence


def test_a_period_without_data_says_so(lab):
    assert "has no searches, tests or answers" in text_of(lab)
    with pytest.raises(InvalidInput, match="1900"):
        report_of(lab, to="1900-02-01")
    with pytest.raises(InvalidInput, match="future"):
        report_of(lab, **{"from": "2190-01-01"})
