"""Routes that need no collection."""

from searchroc import measures
from searchroc.analyses import similarity
from searchroc.analyses.roc import area, equivalence
from searchroc.schemas.standalone import (
    AllPairsParams,
    MeasureList,
    Pair,
    PairEquivalence,
    ScoreArea,
    ScoredSample,
    Similarity,
    VectorSample,
)
from searchroc.web.context import RequestContext
from searchroc.web.routing import InQuery, example, guarded_router, needs

router = guarded_router("/v1", "Without a collection")


@router.get("/measures")
@needs("read")
async def list_measures() -> MeasureList:
    """Names, aliases, formulas and types."""
    return measures.list_measures()


@router.post("/similarity")
@needs("read", large_body=True)
@example(body={"query": "soil salinity rice", "document": ["Salt tolerance in rice"], "dimensions": 5000})
async def score_pair(body: Pair, request: RequestContext) -> Similarity:
    """One query against one document, under every measure."""
    return await request.workload.analyse(similarity.score_pair, body)


@router.post("/auc")
@needs("read", large_body=True)
@example(body={"relevant": [0.9, 0.8, 0.4], "non_relevant": [0.5, 0.3, 0.1], "higher_is_better": True})
async def auc_of_scores(body: ScoredSample, request: RequestContext) -> ScoreArea:
    """The area under the ROC curve of any scores, taken as independent."""
    return await request.workload.analyse(area.area_of_scores, body)


@router.get("/equivalence")
@needs("read")
async def equivalence_of_all_pairs(params: InQuery[AllPairsParams], request: RequestContext) -> PairEquivalence:
    """d_k over all distinct pairs of binary vectors of one length."""
    return await request.workload.analyse(equivalence.equivalence_of_all_pairs, params)


@router.post("/equivalence")
@needs("read", large_body=True)
@example(body={"vectors": [[1, 1, 0, 0], [1, 0, 1, 0], [0, 1, 1, 1], [0, 0, 0, 1]], "measures": ["jaccard", "ochiai"]})
async def equivalence_of_vectors(body: VectorSample, request: RequestContext) -> PairEquivalence:
    """d_k over all distinct pairs of the given vectors."""
    return await request.workload.analyse_alone(equivalence.equivalence_of_vectors, body)
