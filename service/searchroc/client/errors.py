"""What a call can raise."""

from collections.abc import Iterable

from searchroc.errors import Fault, SearchrocError


class ClientError(SearchrocError):
    """A call failed. Raised as itself when the client would not send the request."""

    code = "invalid_input"
    status: int | None = None
    report_ids: tuple[str, ...] = ()
    """The ids of the reports that the call carried. Sent again under these, none counts twice."""


class ServiceError(ClientError):
    """The answer was a problem, or was not searchroc's."""

    status: int

    def __init__(
        self,
        detail: str,
        status: int = 0,
        code: str = "unexpected_answer",
        *,
        faults: Iterable[Fault] = (),
        request_id: str | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(detail, faults=faults)
        self.status, self.code, self.request_id, self.retry_after = status, code, request_id, retry_after


class NoAnswer(ClientError):
    """The service could not be reached, or its answer did not arrive whole."""

    code = "no_answer"

    def __init__(self, detail: str, *, sent: bool = True) -> None:
        super().__init__(detail)
        self.sent = sent
        """Whether the request may have reached the service, and so taken effect."""
