"""What the recommendation makes of the public collections, however their queries are dealt into folds."""

import numpy as np

from searchroc.analyses.advice.recommendation import recommendation
from searchroc.analyses.cautions.figures import NEARLY_ALL
from searchroc.schemas.decisions import Recommendation
from searchroc.schemas.parameters import RecommendationParams
from searchroc.wording import threshold_text
from tests.benchmarks.calibration.reference import CRANFIELD_DEPTH, TITLES, import_reference
from tests.benchmarks.calibration.run import Run, print_header, print_row

_REPETITIONS_A_SPLIT = 10


def check_public_advice(run: Run) -> None:
    if not run.reference_folder:
        return
    splits = max(2, run.repetitions // _REPETITIONS_A_SPLIT)
    columns = ("recommended", "its Youden index out of fold", "that of Jaccard at 0.6", "reranking by it")
    columns += ("moved from 0.6", "from the best: threshold moved", "measure changed", "most relevant results missed")
    print_header(f"Recommendations on public collections, over {splits} splits", "collection", *columns)
    explanations = []
    for source, title in TITLES.items():
        name, depth = f"{source}-advice", CRANFIELD_DEPTH if source == "cranfield" else None
        import_reference(run, source, name, "english")
        from_default = _answers(run, name, splits, max_rank=depth)
        first = from_default[0]
        from_best = _answers(run, name, splits, max_rank=depth, measure=first.measure, threshold=first.threshold)
        advised = [each for each in from_default + from_best if each.verdict != "insufficient_data"]
        missed = max((rates.fnmr for each in advised for rates in (each.held_out, each.in_sample)), default=1)
        moved = [np.mean([each.verdict == "switch" for each in from_default])]
        moved += [
            np.mean([each.verdict == "switch" and (each.measure != each.current.measure) == new for each in from_best])
            for new in (False, True)
        ]
        new, old = first.held_out.youden, first.current_held_out.youden
        setting = f"`{first.measure}` at {threshold_text(first.rounded_threshold)}"
        reranking = first.engine_order.reranking.replace("_", " ") if first.engine_order else "no ranks"
        print_row(title, setting, f"{new:.3f}", f"{old:.3f}", reranking, *(f"{each:.0%}" for each in (*moved, missed)))
        run.expect(new > old, f"{title}: the recommended setting beats Jaccard at 0.6")
        run.expect(missed <= NEARLY_ALL, f"{title}: no advice misses over {NEARLY_ALL:.0%} of relevant results")
        explanations.append(f"\n{title}: {first.explanation}")
    print(*explanations, sep="\n")


def _answers(run: Run, name: str, splits: int, **params: object) -> list[Recommendation]:
    return [recommendation(run.service, name, RecommendationParams(seed=seed, **params)) for seed in range(splits)]
