"""How a library's search is doing, and what to do next."""

from typing import Literal

from searchroc.schemas.base import Output
from searchroc.schemas.run_verdicts import RunCheck
from searchroc.schemas.runs import RunSummary

StepName = Literal["catalogue", "ask", "failures", "tune", "confirm", "watch"]


class Step(Output):
    name: StepName
    title: str
    done: bool
    text: str
    """What was done, or what to do."""
    command: str


class Standing(Output):
    collection: str
    headline: str | None
    """From the first of the checks. Null if no engine has a run."""
    checks: list[RunCheck]
    """Of each set's main engine, and any other that ran more than once. Broken ones come first."""
    trials: list[RunSummary]
    """The other engines' latest runs, first the one that the step `confirm` is about."""
    steps: list[Step]
    """In the order in which a library takes them."""
    next: StepName | None
