"""How near a query and a document are in meaning, by a sentence-transformers model."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from searchroc.schemas.reports import ContentOut
    from searchroc.schemas.scores import ScoredText

_TEXTS_KEPT = 20_000


class _Vectors:
    """Remembers the texts that it has embedded, since one record or query comes back in many reports."""

    def __init__(self, encode: Callable[..., Any]) -> None:
        self._encode = encode
        self._known: dict[str, Any] = {}

    def of(self, texts: list[str]) -> Any:
        import numpy as np

        if len(self._known) > _TEXTS_KEPT:
            self._known.clear()
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, self._encode(new, show_progress_bar=False), strict=True))
        return np.stack([self._known[text] for text in texts])


class Embedder:
    def __init__(self, model: str) -> None:
        """A name is downloaded from Hugging Face on first use. No code that comes with a model is run."""
        try:
            from sentence_transformers import SentenceTransformer
            from transformers.utils import logging
        except ImportError as error:
            raise click.ClickException("this needs an optional part: pip install 'searchroc[semantic]'") from error
        logging.disable_progress_bar()
        try:
            self._model = SentenceTransformer(model, trust_remote_code=False)
        except Exception as error:  # the library lets through whatever its downloads and file readers raise
            cause = str(error).strip().partition("\n")[0]
            raise click.ClickException(f"cannot load the model {model!r}; check its name or folder: {cause}") from error
        self._queries, self._documents = _Vectors(self._model.encode_query), _Vectors(self._model.encode_document)

    def similarities(self, reports: Sequence["ScoredText"]) -> list[float]:
        """By the model's own function, which is the cosine for most."""
        queries = self._queries.of([text_of(each.query) for each in reports])
        documents = self._documents.of([text_of(each.document) for each in reports])
        # Later digits depend on the batch and the processor, and would part results that tie.
        return [round(value, 5) for value in self._model.similarity_pairwise(queries, documents).tolist()]


def is_text(content: "ContentOut") -> bool:
    return all(isinstance(part, str) for part in content)


def text_of(content: "ContentOut") -> str:
    """A list, such as a title and its subjects, reads as one text."""
    return content if isinstance(content, str) else ". ".join(str(part).rstrip(". ") for part in content)
