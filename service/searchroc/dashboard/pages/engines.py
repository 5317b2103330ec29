"""Engines side by side."""

from searchroc.dashboard.pages import verdicts
from searchroc.dashboard.pages.view import Context, View
from searchroc.dashboard.parameters import EngineOptions
from searchroc.dashboard.phrases import is_rough
from searchroc.evaluation.analyses.cautions import FEW_UNITS, inference_notes
from searchroc.evaluation.analyses.engines import engines
from searchroc.evaluation.analyses.selection import select
from searchroc.evaluation.analyses.summary import engine_names
from searchroc.evaluation.analyses.wording import listed
from searchroc.schemas.base import Note
from searchroc.schemas.monitoring import EngineFigures
from searchroc.schemas.parameters import EngineParams, Inference, Selection


def gather(view: View[EngineOptions]) -> Context:
    rivals = engine_names(view.service, view.name, view.params(Selection, engine=None, max_rank=None))
    others = [engine for engine in rivals if engine != view.options.engine]
    against = view.options.against or (others[0] if len(rivals) > 1 else None)
    answer = engines(view.service, view.name, view.params(EngineParams, against=against))
    if not answer.engines:
        return {"nothing_selected": answer.notes}
    doubtful = is_rough(answer.notes) or any(note.code == "sparse_judgements" for note in answer.notes)
    differences = {
        engine.engine: [
            (each, verdicts.difference(each.difference, each.adjusted_p_value, doubtful=doubtful))
            for each in engine.differences
        ]
        for engine in answer.engines
        if engine.differences and engine.differences[0].queries
    }
    # The answer's own notes are about the ranking metrics; the shares and areas need the usual ones too.
    sample_notes = inference_notes(select(view.service, view.name, view.params(Inference)))
    if len(answer.engines) > 1:
        sample_notes += _thin_engine_notes(answer.engines)
    return {"answer": answer, "sample_notes": sample_notes, "rivals": sorted(rivals), "differences": differences}


def _thin_engine_notes(figures: list[EngineFigures]) -> list[Note]:
    """A large selection can hide an engine with little of its own."""
    thin = [
        each.engine or "reports without an engine" for each in figures if (each.queries or each.reports) < FEW_UNITS
    ]
    message = f"the figures rest on fewer than {FEW_UNITS} queries, and are rough."
    return [Note(code="few_queries", message=f"For {listed(thin)}: {message}")] if thin else []
