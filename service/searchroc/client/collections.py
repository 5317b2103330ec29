"""Calls on collections and their catalogues, and those that need no collection."""

from collections.abc import Sequence
from typing import Unpack

from searchroc.client import options as accepted
from searchroc.client.connection import Connection, parse
from searchroc.client.encoding import collection_path, given, item_path
from searchroc.schemas.collections import Collection, CollectionList, Reanalysis
from searchroc.schemas.documents import Candidates, Matches, RecordList, StoredDocument
from searchroc.schemas.monitoring import Health
from searchroc.schemas.standalone import MeasureList, PairEquivalence, ScoreArea, Similarity


class CollectionCalls(Connection):
    def create_collection(self, name: str, **settings: Unpack[accepted.CollectionSettings]) -> Collection:
        """A collection is one catalogue with its reports."""
        body = {"name": name, **given(settings)}
        return parse(self._send("POST", "/v1/collections", body, repeatable=False), Collection)

    def list_collections(self) -> CollectionList:
        """Those that the key may read."""
        return self._get(CollectionList, "/v1/collections")

    def get_collection(self, collection: str) -> Collection:
        """Its settings, and how many reports and documents it holds."""
        return self._get(Collection, collection_path(collection))

    def update_collection(self, collection: str, **changes: Unpack[accepted.CollectionChanges]) -> Collection:
        """Here None is sent, and clears a setting: `retention_days=None`."""
        path = collection_path(collection)
        return parse(self._send("PATCH", path, changes, repeatable="name" not in changes), Collection)

    def delete_collection(self, collection: str) -> None:
        """With all its reports and documents."""
        self._delete(collection_path(collection))

    def reanalyze(self, collection: str, *, analyzer: str | None = None, dry_run: bool | None = None) -> Reanalysis:
        """Applies the newest rules for words, or another analyzer, to every stored report."""
        path, body = collection_path(collection, "reanalyze"), given({"analyzer": analyzer, "dry_run": dry_run})
        # A repeat would do no harm, but its count would be wrong.
        return parse(self._send("POST", path, body, repeatable=False, slow=True), Reanalysis)

    def put_document(self, collection: str, id: str, **record: Unpack[accepted.DocumentFields]) -> StoredDocument:
        """Creates or replaces a catalogue record, and scores the reports that waited for it."""
        path, body = item_path(collection, "documents", id), given(record)
        return parse(self._send("PUT", path, body, repeatable=True), StoredDocument)

    def get_document(self, collection: str, id: str) -> StoredDocument:
        """With its descriptors."""
        return self._get(StoredDocument, item_path(collection, "documents", id))

    def look_up_documents(self, collection: str, ids: Sequence[str]) -> RecordList:
        """Several records at once. Ids that the catalogue lacks are left out."""
        return self._compute(RecordList, collection_path(collection, "documents/lookup"), {"ids": ids})

    def delete_document(self, collection: str, id: str) -> None:
        """Reports already scored against it do not change."""
        self._delete(item_path(collection, "documents", id))

    def candidates(
        self, collection: str, query: accepted.Content, **options: Unpack[accepted.CandidateOptions]
    ) -> Candidates:
        """The documents within the threshold of a query, nearest first."""
        return self._compute(Candidates, collection_path(collection, "candidates"), {"query": query, **options})

    def matches(self, collection: str, query: str, **options: Unpack[accepted.MatchOptions]) -> Matches:
        """The records that have a query's words, and in which fields. With `id`, that record alone."""
        return self._get(Matches, collection_path(collection, "matches"), {"query": query, **options})

    def list_measures(self) -> MeasureList:
        """Names, aliases, formulas and types."""
        return self._get(MeasureList, "/v1/measures")

    def similarity(
        self, query: accepted.Content, document: accepted.Content, **options: Unpack[accepted.SimilarityOptions]
    ) -> Similarity:
        """One query against one document, under every measure."""
        return self._compute(Similarity, "/v1/similarity", {"query": query, "document": document, **options})

    def auc_of_scores(
        self,
        *,
        relevant: Sequence[float],
        non_relevant: Sequence[float],
        higher_is_better: bool,
        **options: Unpack[accepted.ScoreAucOptions],
    ) -> ScoreArea:
        """The area under the ROC curve of any scores, taken as independent."""
        scores = {"relevant": relevant, "non_relevant": non_relevant, "higher_is_better": higher_is_better}
        return self._compute(ScoreArea, "/v1/auc", {**scores, **options})

    def equivalence_of_all_pairs(
        self, dimensions: int | None = None, **options: Unpack[accepted.DegreeOptions]
    ) -> PairEquivalence:
        """d_k over all distinct pairs of binary vectors of one length."""
        return self._get(PairEquivalence, "/v1/equivalence", {"dimensions": dimensions, **options})

    def equivalence_of_vectors(
        self, vectors: Sequence[Sequence[int]], **options: Unpack[accepted.DegreeOptions]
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
