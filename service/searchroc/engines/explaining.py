"""Asks Solr or OpenSearch why it scored results as it did, and sums up Lucene's tree of reasons by field and word."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from searchroc import limits
from searchroc.engines.answers import UNSTORABLE, Unreadable
from searchroc.engines.engine import QUERY, Engine, RequestTemplate
from searchroc.engines.secrets import Secrets
from searchroc.engines.transport import Transport
from searchroc.errors import InvalidInput
from searchroc.schemas.runs import BOOST, OTHER, Explanation, ScorePart

EXPLAINING_KINDS = ("solr", "opensearch", "elasticsearch")
_SOLR_DEBUG = [("debug", "query"), ("debug", "results"), ("debug.explain.structured", "true")]
_WEIGHT = re.compile(r"weight\((.+) in \d+\)(?: \[\w*\])?, \w+ of:", re.DOTALL)
_COMBINED = re.compile(r"CombinedFieldQuery\(\((.*?)\)\((.*)\)\)")
_CONSTANT = re.compile(r"(?:ConstantScore\()?([\w.@-]+:[^\s].*?|\*:\*)\)?(?:\^[\d.E-]+)?(?:, product of:)?", re.DOTALL)
_FIELD = re.compile(r"(?<![^\s(\[+])([\w.@*-]+):")
_FUNCTION = re.compile(
    r"FunctionQuery\((.*)\)|function score, score mode|script score|field value function|Function for"
)
_TIE = re.compile(r"max (?:plus (\S+) times others )?of")
_ODD_SHAPE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)

Node = dict[str, Any]


class _Part(NamedTuple):
    """A `ScorePart` whose texts may still be long, or hold a secret."""

    field: str
    words: str
    score: float
    factor: float | None = None


def explain(engine: Engine, transport: Transport, query: str, depth: int) -> Explanation:
    """A request of its own, so that it can neither fail a run's query nor slow its measured time."""
    request = engine.request
    if request.kind == "solr":
        request = replace(request, params=[*request.params, *_SOLR_DEBUG])
    else:
        # The profile holds the parsed query among those of facets and filters. A weight of 0 marks the latter.
        body = {name: each for name, each in (request.body or {}).items() if name not in ("aggs", "aggregations")}
        if "post_filter" in body:
            body["post_filter"] = {"constant_score": {"filter": body["post_filter"], "boost": 0}}
        request = replace(request, body=body | {"explain": True, "profile": True})
    depth = min(depth, limits.EXPLAINED_RESULTS)
    content, _ = transport.fetch(*request.fill(query, depth))
    documents = engine.read(content).documents[:depth]

    try:
        parsed, trees = _trees(request.kind, json.loads(content), [each["id"] for each in documents])
        parts = {
            document["id"]: parts_of(tree, document["score"], engine.secrets)
            for document, tree in zip(documents, trees, strict=False)
        }
        return Explanation(parsed_query=_clean(parsed, engine.secrets, limits.QUERY_CHARACTERS), parts=parts)
    except _ODD_SHAPE:
        raise Unreadable("the answer holds no explanation; a proxy or the engine's settings may forbid it") from None


def _trees(kind: str, answer: Any, ids: list[str]) -> tuple[str, list[Node]]:
    if kind == "solr":
        # They stand under the core's unique key, which need not be the file's `id`, and in the results' order.
        trees = answer["debug"].get("explain", {})
        ordered = [trees[each] for each in ids] if trees.keys() == set(ids) else list(trees.values())
        return answer["debug"].get("parsedquery_toString", ""), ordered
    shards = answer.get("profile", {}).get("shards", [])
    profiled = (each["description"] for shard in shards for search in shard["searches"] for each in search["query"])
    parsed = next((each for each in profiled if not each.endswith("^0.0")), "")
    return parsed, [hit["_explanation"] for hit in answer["hits"]["hits"]]


def _clean(text: str, secrets: Secrets, longest: int = limits.PART_CHARACTERS) -> str:
    text = UNSTORABLE.sub("", secrets.hide(text))
    return text if len(text) <= longest else text[: longest - 1] + "…"


def parts_of(tree: Node, score: float | None, secrets: Secrets) -> list[ScorePart]:
    """The largest first. They add up to `score`, since whatever the tree does not account for is `other`."""
    sums: dict[tuple[str, str, float | None], float] = defaultdict(float)
    with suppress(*_ODD_SHAPE):
        for field, words, added, factor in list(_parts(tree, 1)):
            sums[_clean(field, secrets), _clean(words, secrets), factor] += added
    if score is not None and not _agree(score, explained := sum(sums.values())):
        sums[OTHER, "", None] += score - explained
    parts = [ScorePart(field=field, words=words, score=each, factor=by) for (field, words, by), each in sums.items()]
    parts.sort(key=lambda part: (part.factor is None, -abs(part.score)))
    if len(parts) > limits.SCORE_PARTS:
        rest = parts[limits.SCORE_PARTS - 1 :]
        parts[-len(rest) :] = [ScorePart(field=OTHER, words="smaller parts", score=sum(each.score for each in rest))]
    return sorted(parts, key=lambda part: -part.score)


def _parts(node: Node, weight: float) -> Iterator[_Part]:
    """`weight` is how much of the node's value reaches the score. No step is believed unless its arithmetic holds."""
    text, value, children = node["description"], float(node["value"]), node.get("details", [])
    values = [float(child["value"]) for child in children]
    if not value or not math.isfinite(value):  # 0 is a filter, or a clause that did not match
        return
    if function := _FUNCTION.match(text):
        yield _Part(BOOST, function[1] or "function score", weight * value)
    elif term := _WEIGHT.fullmatch(text) or _CONSTANT.fullmatch(text):
        fields, words = _FIELD.findall(term[1]), _FIELD.sub("", term[1]).removeprefix("Synonym")
        if combined := _COMBINED.fullmatch(term[1]):
            fields, words = [each.partition("^")[0] for each in combined[1].split()], combined[2]
        yield _Part("+".join(dict.fromkeys(fields)) or OTHER, words, weight * value)
    elif "product of" in text and values and _agree(value, math.prod(values)):
        # The query comes first, but for a plain boost. The other factors scale all its parts alike.
        at = int(children[0]["description"] == "boost")
        yield from _parts(children[at], weight * value / values[at])
        if weight and not _agree(value, values[at]):
            name = re.sub(r"=[^,)]*", "", children[at - 1]["description"])  # without the record's own values
            yield _Part(BOOST, "function score" if name == "min of:" else name, 0, value / values[at])
    elif values and _agree(value, sum(map(float.__mul__, shares := _shares(text, values), values))):
        for child, share in zip(children, shares, strict=True):
            # What lost to a better field still matched, but the function that lost to its cap is no part.
            yield from _parts(child, weight * share) if share or _TIE.match(text) else ()
    else:
        yield _Part(OTHER, text, weight * value)


def _shares(text: str, values: list[float]) -> list[float]:
    """How much of each child a node of this description takes. Nothing, if the description is unknown."""
    if tie := _TIE.match(text):
        best = values.index(max(values))
        return [1.0 if at == best else float(tie[1] or 0) for at in range(len(values))]
    if text.startswith("min of"):
        return [float(at == values.index(min(values))) for at in range(len(values))]
    if text.startswith("avg of"):
        return [1 / len(values)] * len(values)
    return [float(text.rstrip(":").endswith(("sum of", "result of")))] * len(values)


def _agree(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-5)  # Lucene computes in single precision


def narrowed(engine: Engine, record: str, *, bare: bool = False, any_query: bool = False) -> Engine:
    """It finds no other record. `bare` drops its filters and fixed boosts, and `any_query` the query as well."""
    if not (field := re.fullmatch(r"(?:_source\.|fields\.)?([\w.]+)(?:\[0\])?", engine.fields.id)):
        raise InvalidInput("to look a record up, the engine file's `id` must be the name of a field")
    request = engine.request
    body = request.body and (_bare(request.body) if bare else request.body)
    if request.kind == "solr":
        return replace(engine, request=_in_solr(replace(request, body=body), field[1], record, bare, any_query))
    only = {"term": {"_id": record}} if field[1] == "_id" else {"match_phrase": {field[1]: record}}
    body = dict(body or {})
    # Applied after scoring, so that neither the score nor the parsed query changes.
    body["post_filter"] = {"bool": {"filter": [only, body.get("post_filter", {"match_all": {}})]}}
    return replace(engine, request=replace(request, body=body | ({"query": {"match_all": {}}} if any_query else {})))


def _in_solr(request: RequestTemplate, field: str, record: str, bare: bool, any_query: bool) -> RequestTemplate:
    # An empty value also overrides the handler's default.
    changes = ({"fq": "", "bq": ""} if bare else {}) | ({"q": "*:*", "defType": "lucene"} if any_query else {})
    params = [(name, value) for name, value in request.params if name not in changes]
    params += [*changes.items(), ("fq", f"{{!field f={field} cache=false}}{record}")]
    return replace(request, params=params, body=None if any_query else request.body)


def _bare(value: Any, is_bool: bool = False) -> Any:
    """A copy of a body without the clauses that are the same for every query."""
    if isinstance(value, list):
        return [_bare(each) for each in value if not is_bool or QUERY in str(each)]
    if not isinstance(value, dict):
        return value
    clauses = ("must", "should", "must_not", "filter") if is_bool else ()
    fixed = {name for name in (*clauses, "post_filter", "min_score") if QUERY not in str(value.get(name))}
    return {
        name: _bare(each, name == "bool" or (name in clauses and isinstance(each, list)))
        for name, each in value.items()
        if name not in fixed
    }
