"""The measures, by the names that callers use."""

from collections.abc import Sequence

from pydantic import TypeAdapter, ValidationError

from searchroc.errors import InvalidInput
from searchroc.schemas.reports import ScoreName, StoredReport
from searchroc.schemas.standalone import MeasureInfo, MeasureList
from searchroc.stats import measures
from searchroc.stats.measures import MEASURES, Measure
from searchroc.stats.ranking import ENGINE_RANK, ENGINE_SCORE, NAMED_PREFIX, StoredScore

AnyMeasure = Measure | StoredScore

_OF_THE_ENGINE = {each.name: each for each in (ENGINE_SCORE, ENGINE_RANK)}
_SCORE_NAME: TypeAdapter[str] = TypeAdapter(ScoreName)


def counted_measure(name: str, field: str = "measure") -> Measure:
    """Refuses a stored score, for a use that has no stored report to take one from."""
    if isinstance(measure := any_measure(name, field), Measure):
        return measure
    raise InvalidInput.at(
        field,
        f"{measure.name} is a stored score, which a new query and document do not have. Analyses take it; here, "
        "choose a measure that is counted from descriptors, such as jaccard",
    )


def any_measure(name: str, field: str = "measure") -> AnyMeasure:
    spelled = name.strip().lower().replace("-", "_")
    if spelled in _OF_THE_ENGINE:
        return _OF_THE_ENGINE[spelled]
    try:
        if spelled.startswith(NAMED_PREFIX):
            return StoredScore.named(_SCORE_NAME.validate_python(spelled.removeprefix(NAMED_PREFIX)))
        return measures.find_measure(name, [*_OF_THE_ENGINE, f"{NAMED_PREFIX}NAME"])
    except ValidationError:
        raise InvalidInput.at(field, f"{name!r} needs a name of letters, digits and _, as in score:semantic") from None
    except InvalidInput as error:
        raise InvalidInput.at(field, error.detail) from None


def counted_measures(names: Sequence[str] | None, default: Sequence[str]) -> list[Measure]:
    return [counted_measure(name, "measures") for name in names or default]


def any_measures(names: Sequence[str] | None, default: Sequence[str]) -> list[AnyMeasure]:
    return [any_measure(name, "measures") for name in names or default]


def value_of(measure: AnyMeasure, report: StoredReport, dimensions: int | None = None) -> float | None:
    """In the measure's own units, with the collection's N unless another is given. None if the report has none."""
    if isinstance(measure, StoredScore):
        of_the_engine = {ENGINE_SCORE: report.score, ENGINE_RANK: report.rank}
        return of_the_engine.get(measure, (report.scores or {}).get(measure.key))
    if (counts := report.counts) is None:
        return None
    used = counts.a + counts.b + counts.c
    if dimensions is not None and dimensions < used:
        raise InvalidInput.at("dimensions", f"this report alone has {used} descriptors; N cannot be less")
    return measure.dissimilarity(counts.a, counts.b, counts.c, counts.d if dimensions is None else dimensions - used)


def list_measures() -> MeasureList:
    named = [
        MeasureInfo(
            name=each.name,
            aliases=list(each.aliases),
            formula=each.formula,
            type="II" if each.uses_d else "I",
            description=each.description,
        )
        for each in MEASURES.values()
    ]
    family = MeasureInfo(
        name=measures.TVERSKY_NAME,
        aliases=[],
        formula=measures.TVERSKY_FORMULA,
        type="I",
        description=measures.TVERSKY_DESCRIPTION,
    )
    return MeasureList(measures=[*named, family])
