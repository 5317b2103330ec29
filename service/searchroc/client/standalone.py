"""Calls that need no collection."""

from collections.abc import Sequence
from typing import Unpack

from searchroc.client.connection import Connection
from searchroc.client.options import Content, DegreeOptions, ScoreAucOptions, SimilarityOptions
from searchroc.schemas.monitoring import Health
from searchroc.schemas.standalone import MeasureList, PairEquivalence, ScoreArea, Similarity


class StandaloneCalls(Connection):
    def list_measures(self) -> MeasureList:
        """Names, aliases, formulas and types."""
        return self._get(MeasureList, "/v1/measures")

    def similarity(self, query: Content, document: Content, **options: Unpack[SimilarityOptions]) -> Similarity:
        """One query against one document, under every measure."""
        return self._compute(Similarity, "/v1/similarity", {"query": query, "document": document, **options})

    def auc_of_scores(
        self,
        *,
        relevant: Sequence[float],
        non_relevant: Sequence[float],
        higher_is_better: bool,
        **options: Unpack[ScoreAucOptions],
    ) -> ScoreArea:
        """The area under the ROC curve of any scores, taken as independent."""
        scores = {"relevant": relevant, "non_relevant": non_relevant, "higher_is_better": higher_is_better}
        return self._compute(ScoreArea, "/v1/auc", {**scores, **options})

    def equivalence_of_all_pairs(
        self, dimensions: int | None = None, **options: Unpack[DegreeOptions]
    ) -> PairEquivalence:
        """d_k over all distinct pairs of binary vectors of one length."""
        return self._get(PairEquivalence, "/v1/equivalence", {"dimensions": dimensions, **options})

    def equivalence_of_vectors(
        self, vectors: Sequence[Sequence[int]], **options: Unpack[DegreeOptions]
    ) -> PairEquivalence:
        """d_k over all distinct pairs of the given vectors."""
        return self._compute(PairEquivalence, "/v1/equivalence", {"vectors": vectors, **options})

    def health(self) -> Health:
        """Raises unless the process is alive."""
        return self._get(Health, "/healthz")

    def readiness(self) -> Health:
        """Raises unless the service can reach its database."""
        return self._get(Health, "/readyz")

    def metrics(self) -> str:
        """In Prometheus's text format."""
        return self._fetch("/metrics").text
