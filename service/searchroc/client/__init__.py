"""A typed client for a running service. It loads none of the service's numerical or web libraries."""

from searchroc.client.collections import CollectionCalls
from searchroc.client.errors import ClientError, NoAnswer, ServiceError
from searchroc.client.evaluation import EvaluationCalls
from searchroc.client.reports import ReportCalls

__all__ = ["Client", "ClientError", "NoAnswer", "ServiceError"]


class Client(CollectionCalls, ReportCalls, EvaluationCalls):
    """One method for each route. Threads may share a client; close it, or use it in a `with` block."""
