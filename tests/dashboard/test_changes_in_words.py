"""What the overview says of a change in readers' answers, and the figures that it gives for it."""

from datetime import UTC, datetime

import pytest

from tests.dashboard.browsing import page_words
from tests.dashboard.report_samples import week_of_reports


def with_weeks(server, shares):
    """A share in tenths for each calendar week, up to the last one that has ended or is under way."""
    monday = datetime.now(UTC).weekday()
    weeks = [week_of_reports(monday + 7 * ago, share, queries=30) for ago, share in enumerate(reversed(shares))]
    return server.new_collection().add([report for week in weeks for report in week])


def test_a_fall_of_two_weeks_is_not_dated_earlier_or_given_another_figure(sqlite_server):
    collection = with_weeks(sqlite_server, [6] * 9 + [2] * 2)
    assert [each for each in collection.get("trend")["shifts"] if each["figure"] == "share_relevant"] == []
    words = page_words(collection)
    assert "Search got worse" in words and "to 20%" in words and "Around" not in words


@pytest.mark.parametrize(
    ("shares", "verdict", "figures"),
    [
        ([5] * 6 + [7] * 16, "Search got better in", "rose from 50% to 70%"),
        ([5] * 8 + [7], "Search got better The", "is 70%, against 50% before"),
    ],
)
def test_a_rise_is_called_a_rise(sqlite_server, shares, verdict, figures):
    words = page_words(with_weeks(sqlite_server, shares))
    assert verdict in words and figures in words and "No clear decline" not in words
