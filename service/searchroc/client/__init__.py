"""A typed client for a running service. It loads none of the service's numerical or web libraries."""

from searchroc.client.analyses import AnalysisCalls
from searchroc.client.collections import CollectionCalls, StandaloneCalls
from searchroc.client.errors import ClientError, NoAnswer, ServiceError
from searchroc.client.evaluation import QuerySetCalls, RunAnalysisCalls, SearchCalls
from searchroc.client.files import ImportCalls
from searchroc.client.reports import ReportCalls, ScoreCalls

__all__ = ["Client", "ClientError", "NoAnswer", "ServiceError"]


class Client(
    CollectionCalls,
    ReportCalls,
    QuerySetCalls,
    ImportCalls,
    SearchCalls,
    AnalysisCalls,
    RunAnalysisCalls,
    ScoreCalls,
    StandaloneCalls,
):
    """One method for each route. Threads may share a client; close it, or use it in a `with` block."""
