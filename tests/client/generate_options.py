"""Writes client/options.py from the routes' models: python -m tests.client.generate_options

Every input model named `SomethingParams` in searchroc.schemas becomes `SomethingOptions`, with no entry here.
"""

import pkgutil
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import Literal, get_args, get_origin

from pydantic import BaseModel

from searchroc import schemas
from searchroc.dashboard.plotting.route import AnyPlotParams
from searchroc.schemas.base import Duration, Input, plain_types
from searchroc.schemas.parameters import TableFormat

TARGET = Path(__file__).parents[2] / "service/searchroc/client/options.py"

# Options that have another name, or leave out what their method takes as an argument: the model, then those fields.
NAMED = {
    "CollectionSettings": "NewCollection name",
    "CollectionChanges": "CollectionChange",
    "ReportContent": "Report id",
    "ReportFields": "Report",
    "ReportImportOptions": "ReportImportOptions",
    "DocumentImportOptions": "DocumentImportOptions",
    "QueryImportOptions": "QueryImportOptions",
    "KnownItemOptions": "KnownItemOptions",
    "SearchFields": "NewSearch",
    "SearchImportOptions": "SearchImportOptions",
    "FromSearchesOptions": "FromSearchesOptions",
    "RunImportOptions": "RunImportOptions",
    "DocumentFields": "Document id",
    "CandidateOptions": "CandidateSearch query",
    "MatchOptions": "MatchParams query",
    "Paging": "PageParams",
    "ReportFilters": "ReportFilters",
    "ErasureOptions": "Erasure",
    "Selection": "Selection",
    "MeasureOptions": "OneMeasure",
    "AucOptions": "AreaParams",
    "ScoreAucOptions": "ScoredSample relevant non_relevant higher_is_better",
    "DegreeOptions": "AllPairsParams dimensions",
    "QueryPageOptions": "QueryParams",
    "MismatchOptions": "MismatchParams limit cursor",
    "MismatchPageOptions": "MismatchParams",
    "SimilarityOptions": "Pair query document",
}
# Bases that spare the others from repeating their fields.
SHARED = {
    "PeriodOptions": "Period",
    "_AreaMethod": "AreaOptions",
    "_Degrees": "EquivalenceOptions",
    "_Inference": "Inference",
    "_OneSetting": "OneSetting",
    "_ImportOptions": "ImportOptions",
    "_HeldOut": "HeldOut",
}

HEAD = '''"""The routes' optional parameters, for type checkers. The service validates them, and None leaves one out.

Generated from the routes' models by `python -m tests.client.generate_options`; do not edit.
"""

from collections.abc import {abstract}
from datetime import date, timedelta
from typing import {typing}

Content = str | Sequence[str] | Sequence[int]
Time = str | date
Duration = str | timedelta
'''


def input_models():
    modules = [import_module(each.name) for each in pkgutil.walk_packages(schemas.__path__, "searchroc.schemas.")]
    found = [each for module in modules for each in vars(module).values() if isinstance(each, type)]
    return {each.__name__: each for each in found if issubclass(each, Input)} | {"PlotParams": AnyPlotParams}


def spelled(annotation):
    """The type that a caller may pass."""
    kinds = plain_types(annotation)
    if len(kinds) == 3 and str in kinds:
        return "Content"
    if Duration in (annotation, *get_args(annotation)):
        return "Duration"
    return " | ".join(dict.fromkeys(map(spelled_plain, kinds)))


def spelled_plain(kind):
    if get_origin(kind) is Literal:
        return type(get_args(kind)[0]).__name__
    if get_origin(kind) is list:
        return f"Sequence[{spelled(get_args(kind)[0])}]"
    if get_origin(kind) is dict:
        return f"Mapping[str, {spelled(get_args(kind)[1])}]"
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        return "Mapping[str, Any]"
    return "Time" if kind is datetime else kind.__name__


def fields_of(model, left_out):
    return {
        name: f"Required[{spelled(field.annotation)}]" if field.is_required() else f"{spelled(field.annotation)} | None"
        for name, field in model.model_fields.items()
        if name not in left_out and plain_types(field.annotation) != plain_types(TableFormat)  # the *_csv methods
    }


def source():
    models, wanted = input_models(), {name: entry.split() for name, entry in (NAMED | SHARED).items()}
    named = {model for model, *_ in wanted.values()}
    wanted |= {f"{name[:-6]}Options": [name] for name in models if name.endswith("Params") and name not in named}
    options = {name: (models[model], fields_of(models[model], left_out)) for name, (model, *left_out) in wanted.items()}
    classes = {}

    def define(name):
        model, fields = options[name]
        bases, own = [], dict(fields)
        for other, (other_model, inherited) in sorted(options.items(), key=lambda each: -len(each[1][1])):
            if other != name and issubclass(model, other_model) and inherited.items() <= own.items():
                define(other)
                bases.append(other)
                own = {field: kind for field, kind in own.items() if field not in inherited}
        body = "".join(f"    {field}: {kind}\n" for field, kind in own.items()) or "    pass\n"
        classes[name] = f"\n\nclass {name}({', '.join(bases) or 'TypedDict'}, total=False):\n{body}"

    for name in sorted(options):
        define(name)
    text = "".join(classes.values())
    abstract = "Mapping, Sequence" if "Mapping[" in text else "Sequence"
    return HEAD.format(abstract=abstract, typing=f"{'Any, ' if 'Any]' in text else ''}Required, TypedDict") + text


if __name__ == "__main__":
    TARGET.write_text(source())
