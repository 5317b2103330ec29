"""When a failed request is sent again."""

import itertools
import random
import time
from collections.abc import Callable
from typing import TypeVar

from searchroc.client.errors import NoAnswer, ServiceError

T = TypeVar("T")

LONGEST_WAIT = 60.0  # the service's rate limit counts by the minute
_FIRST_WAIT = 0.25


def with_retries(attempt: Callable[[], T], retries: int, may_repeat: Callable[[], bool]) -> T:
    """A request that surely had no effect is always retried; one that may have had, only if `may_repeat`."""
    ever_sent = False
    for failures in itertools.count():
        try:
            return attempt()
        except (NoAnswer, ServiceError) as error:
            wait = _wait(error, failures)
            retriable = _had_no_effect(error) or (_may_pass(error) and may_repeat())
            ever_sent = ever_sent or not _had_no_effect(error)
            if failures >= retries or not retriable or wait > LONGEST_WAIT:
                if isinstance(error, NoAnswer):
                    error.sent = ever_sent
                raise
        time.sleep(wait)
    raise AssertionError("unreachable")


def _had_no_effect(error: NoAnswer | ServiceError) -> bool:
    return not error.sent if isinstance(error, NoAnswer) else error.status == 429 or error.code == "busy"


def _may_pass(error: NoAnswer | ServiceError) -> bool:
    return isinstance(error, NoAnswer) or error.status in (502, 503, 504)


def _wait(error: NoAnswer | ServiceError, failures: int) -> float:
    if isinstance(error, ServiceError) and error.retry_after is not None:
        return error.retry_after
    # Jitter keeps clients that failed together from returning together.
    return min(LONGEST_WAIT, _FIRST_WAIT * 2.0 ** min(failures, 10)) * random.uniform(0.5, 1)
