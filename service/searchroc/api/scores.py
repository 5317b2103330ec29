"""Routes for the scores that reports carry."""

from searchroc.analyses import measured as held
from searchroc.reports import scores
from searchroc.schemas.reports import ScoreName
from searchroc.schemas.scores import ScoreBatch, ScoreList, ScorePage, ScoreParams, ScoresChanged
from searchroc.web.context import RequestContext
from searchroc.web.routing import InQuery, example, guarded_router, needs

router = guarded_router("/v1/collections/{name}", "Scores")


@router.post("/scores")
@needs("staff", large_body=True)
@example(body={"reports": [{"id": "simulated-000001", "scores": {"example": 0.83}}]})
def set_scores(name: str, body: ScoreBatch, request: RequestContext) -> ScoresChanged:
    """Gives stored reports named scores, all or none. Each is then the measure `score:NAME`."""
    return scores.set_scores(request.service, name, body)


@router.get("/scores")
@needs("read")
async def list_scores(name: str, request: RequestContext) -> ScoreList:
    """The stored scores that analyses can use as measures, and how many reports have each."""
    return await request.analyse(held.list_scores, name)


@router.get("/scores/{score}")
@needs("read")
@example(score="example")
async def get_score(name: str, score: ScoreName, params: InQuery[ScoreParams], request: RequestContext) -> ScorePage:
    """The reports that have a named score, or that lack it, with the texts to score. In order of arrival."""
    return await request.analyse(held.reports_by_score, name, score, params)


@router.delete("/scores/{score}", status_code=204)
@needs("staff")
@example(score="example")
def delete_score(name: str, score: ScoreName, request: RequestContext) -> None:
    """Removes a named score from every report. The reports stay."""
    scores.delete_score(request.service, name, score)
