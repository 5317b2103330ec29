"""Searches for the values that an embedding model likes best, among those that keep known items findable."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain, zip_longest

import numpy as np

from searchroc import limits
from searchroc.descriptors.unicode_rules import FUNCTION_WORDS
from searchroc.descriptors.wordings import wording_of
from searchroc.engines.embedding import Embedder, Vectors, text_of
from searchroc.engines.engine_file import Setting, as_sent
from searchroc.engines.trials import Journal, LiveEngine, Rankings, Refused, Values
from searchroc.errors import InvalidInput
from searchroc.evaluation.known_items.kinds import plain_words, surname
from searchroc.schemas.documents import Record
from searchroc.schemas.query_sets import SetQuery
from searchroc.stats.arrays import Floats
from searchroc.stats.retrieval import discounted_gain, ordinals

FEWEST_QUERIES, MOST_QUERIES = 20, 200
_ALLOWED_FALL = 0.02
_AUTHORS = 50
_BY_AUTHOR = "author alone"
_DRIFT = 0.02
_WORTH_A_CHANGE = 0.002  # of the score; for less, the earlier and often simpler values stay
_ADDRESS_OR_NUMBER = re.compile(r"://|\b10\.\d{4,}/|\d{7}|\b\d{4}-\d{3}x\b", re.IGNORECASE)


def is_identifier(query: str) -> bool:
    """Such as an ISBN, ISSN, DOI, web address or call number, which mean nothing to a model."""
    return sum(map(str.isdigit, query)) >= sum(map(str.isalpha, query)) or bool(_ADDRESS_OR_NUMBER.search(query))


def split(queries: Sequence[SetQuery]) -> tuple[list[SetQuery], list[SetQuery]]:
    """Those to tune on, and those held out. No wording is on both sides."""
    eligible = {wording_of(each.query): each for each in queries if not is_identifier(each.query)}
    # A wording under several ids would take more than its one place from the held-out half.
    uses = Counter(wording_of(each.query) for each in queries)
    single = [wording for wording in eligible if uses[wording] == 1]
    single.sort(key=lambda wording: blake2b(wording.encode(), person=b"tuning").digest())
    chosen = {wording: eligible[wording] for wording in single[: min(len(queries) // 2, MOST_QUERIES)]}
    if len(chosen) < FEWEST_QUERIES:
        raise InvalidInput(
            f"the set has too few queries: {len(queries):,}, of which {len(single):,} can be tuned on. Tuning needs "
            f"{FEWEST_QUERIES} that are no ISBNs or other identifiers, and as many to hold out; 400 is a good size"
        )
    return list(chosen.values()), [each for each in queries if wording_of(each.query) not in chosen]


def reads_as_english(records: Iterable[Record]) -> bool:
    """By small words such as "of" and "the", since `english` is also the analyzer of those who chose none."""
    words = Counter(chain.from_iterable(plain_words(f"{each.title} {each.summary or ''}") for each in records))
    own = FUNCTION_WORDS["english"]
    others = frozenset[str]().union(*(each for each in FUNCTION_WORDS.values() if each != own))
    english = sum(words[each] for each in own - others if len(each) > 1)
    foreign = sum(count for word, count in words.items() if word in others - own or not word.isascii())
    return english >= max(foreign, words.total() / 100)


class Catalogue:
    """Fetches each record once."""

    def __init__(self, look_up: Callable[[list[str]], list[Record]]) -> None:
        self._look_up = look_up
        self._records: dict[str, Record | None] = {}

    def records(self, ids: Iterable[str]) -> dict[str, Record]:
        """Of those ids that it holds."""
        wanted = dict.fromkeys(ids)
        new = [each for each in wanted if each not in self._records]
        for start in range(0, len(new), limits.LOOKUP_IDS):
            batch = new[start : start + limits.LOOKUP_IDS]
            self._records |= dict.fromkeys(batch) | {each.id: each for each in self._look_up(batch)}
        return {each: record for each in wanted if (record := self._records[each])}


class ModelJudge:
    """Stands in for the judges. Its opinion stays in this process."""

    def __init__(self, queries: list[SetQuery], catalogue: Catalogue, embedder: Embedder) -> None:
        self.queries, self._catalogue, self._embedder = queries, catalogue, embedder
        self._queries = embedder.queries([each.query for each in queries])
        self._records: dict[str, Vectors] = {}

    def scores(self, rankings: Rankings) -> Floats:
        """Each query's DCG, where a result's gain is its cosine with the query, or 0 if the catalogue lacks it."""
        ids = list(chain.from_iterable(rankings))
        if new := self._catalogue.records(each for each in ids if each not in self._records):
            self._records.update(zip(new, self._embedder.documents(list(map(_text, new.values()))), strict=True))
        lengths = np.array([len(each) for each in rankings])
        queries = np.repeat(np.arange(len(rankings)), lengths)
        nothing = np.zeros_like(self._queries[0])
        records = np.array([self._records.get(each, nothing) for each in ids]).reshape(len(ids), len(nothing))
        cosines = np.einsum("rd,rd->r", self._queries[queries], records)
        return discounted_gain(queries, ordinals(lengths) + 1, cosines, len(rankings))


def _text(record: Record) -> str:
    return text_of([part for part in (record.title, record.author, *record.keywords, record.summary) if part])


class Guard:
    """Known items, and their authors' names alone: beside a title, a name that is no longer searched goes unmissed."""

    def __init__(self, known_items: list[SetQuery], catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        records = catalogue.records(each.wanted[0] for each in known_items if each.wanted)
        names = dict.fromkeys(surname(each.author) for each in records.values() if each.author)
        self.queries = known_items + [
            SetQuery(query=name, query_id=None, count=None, wanted=None, kind=_BY_AUTHOR, skipped=False)
            for name in list(filter(plain_words, names))[:_AUTHORS]
        ]
        self._kinds = np.array([each.kind or "" for each in self.queries])

    def scores(self, rankings: Rankings) -> Floats:
        """Each query's reciprocal rank. Any record by an author answers that name."""
        pairs = list(zip(self.queries, rankings, strict=True))
        records = self._catalogue.records(each for query, ids in pairs if not query.wanted for each in ids)

        def answers(query: SetQuery, found: str) -> bool:
            if query.wanted:
                return found in query.wanted
            return found in records and set(plain_words(query.query)) <= set(plain_words(records[found].author or ""))

        ranks = ((rank for rank, each in enumerate(ids, 1) if answers(query, each)) for query, ids in pairs)
        return np.array([1 / next(each, math.inf) for each in ranks])

    def harm(self, live: Floats, trial: Floats) -> str | None:
        """Which searches are hurt, if any are."""
        falls = live - trial
        for kind in filter(None, np.unique(self._kinds)):
            if (of_kind := falls[self._kinds == kind]).mean() > _ALLOWED_FALL and _is_clearly_positive(of_kind, 1.645):
                return f"searches by {kind}"
        return "known items" if falls[self._kinds != _BY_AUTHOR].mean() > _ALLOWED_FALL else None


def _is_clearly_positive(differences: Floats, standard_errors: float) -> bool:
    return bool(differences.mean() > standard_errors * differences.std() / math.sqrt(len(differences)) + 1e-6)


@dataclass(frozen=True)
class Trial:
    values: Values
    score: float
    """The mean DCG by the model."""
    refusal: str | None = None
    """The engine's words."""
    harm: str | None = None


class Tuner:
    def __init__(
        self, settings: Mapping[str, Setting], engine: LiveEngine, judge: ModelJudge, guard: Guard, journal: Journal
    ) -> None:
        self._settings, self._engine, self._journal = settings, engine, journal
        self._judge, self._guard = judge, guard

    def start(self, rankings: Rankings) -> None:
        """Takes the live values' answers to the judge's queries and then the guard's."""
        values = {name: as_sent(setting.value) for name, setting in self._settings.items()}
        edge = len(self._judge.queries)
        today = {"model": self._judge.scores(rankings[:edge]), "guard": self._guard.scores(rankings[edge:])}
        for part, scores in today.items():
            # What was measured before a stop is void if the index has changed much since.
            if not math.isclose(
                self._journal.measured([part, values], scores.copy).mean(), scores.mean(), rel_tol=_DRIFT
            ):
                self._journal.forget()
        self._live_scores, self._live_ranks = (
            self._journal.measured([part, values], scores.copy) for part, scores in today.items()
        )
        self.live = self.best = Trial(values, float(self._live_scores.mean()))

    def search(self, trials: int) -> Iterable[Trial]:
        """Each trial as it ends. `best` stays `live` unless one clearly beats that and passes the guard."""
        import optuna
        from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        space: dict[str, BaseDistribution] = {
            name: CategoricalDistribution(list(map(as_sent, each.choices)))
            if each.choices
            else FloatDistribution(each.low or 0, each.high or 0, log=each.log)
            for name, each in self._settings.items()
        }
        start = {name: as_sent(each.value) if each.choices else each.value for name, each in self._settings.items()}
        # Random values of many settings at once seldom pass the guard, so the first trials change one each.
        steps = ([{**start, name: each} for each in _steps(setting)] for name, setting in self._settings.items())
        opening = list(filter(None, chain.from_iterable(zip_longest(*steps))))[: math.ceil(trials / 2)]
        sampler = optuna.samplers.TPESampler(seed=0, n_startup_trials=1 + len(opening) + trials // 10)
        study = optuna.create_study(direction="maximize", sampler=sampler)
        study.add_trial(optuna.trial.create_trial(params=start, distributions=space, value=self.live.score))
        for values in opening:
            study.enqueue_trial(values)
        for _ in range(trials):
            asked = study.ask(space)
            trial = self._try({name: _rounded(self._settings[name], each) for name, each in asked.params.items()})
            study.tell(asked, 0 if trial.harm else trial.score)
            yield trial

    def _try(self, values: Values) -> Trial:
        try:
            scores = self._measured("model", values)
            trial = Trial(values, float(scores.mean()))
            # Only a new favourite is worth the guard's requests. The best of many gains a little by luck alone.
            is_ahead = trial.score > self.best.score * (1 + _WORTH_A_CHANGE)
            if not (is_ahead and _is_clearly_positive(scores - self._live_scores, 2)):
                return trial
            if harm := self._guard.harm(self._live_ranks, self._measured("guard", values)):
                return Trial(values, trial.score, harm=harm)
        except Refused as refusal:
            return Trial(values, 0, refusal=str(refusal))
        self.best = trial
        return trial

    def _measured(self, part: str, values: Values) -> Floats:
        scorer = self._judge if part == "model" else self._guard
        return self._journal.measured(
            [part, values], lambda: scorer.scores(self._engine.rankings(values, scorer.queries))
        )

    def share_of_gain(self, name: str) -> float:
        """How much of the best trial's gain is lost if this setting alone keeps its live value."""
        try:
            score = float(self._measured("model", {**self.best.values, name: self.live.values[name]}).mean())
        except Refused:
            score = 0
        return min(max((self.best.score - score) / (self.best.score - self.live.score), 0), 1)


def _steps(setting: Setting) -> list[float] | list[str]:
    """Its other choices, or the points halfway to each end of its range."""
    if setting.choices:
        return [as_sent(each) for each in setting.choices if as_sent(each) != as_sent(setting.value)]
    value = float(setting.value)
    ends = [end for end in (setting.high, setting.low) if end is not None and end != value]
    return [math.sqrt(value * end) if setting.log else (value + end) / 2 for end in ends]


def _rounded(setting: Setting, value: float | str) -> str:
    """To a figure that a person would write, before it is tried, so that the file holds just what was measured."""
    if isinstance(value, str) or setting.low is None or setting.high is None:
        return str(value)
    scale = min(setting.high - setting.low, value if setting.log else math.inf)
    rounded = round(value, 2 - math.floor(math.log10(scale)))
    return as_sent(setting.read(str(min(max(rounded, setting.low), setting.high))))
