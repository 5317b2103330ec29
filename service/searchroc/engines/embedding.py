"""How near a query and a document are in meaning, by an embedding model in ONNX form.

A model is a graph of standard operators with a vocabulary. Both are data, so no code that comes with it is run.
"""

import importlib
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from searchroc.errors import InvalidInput, lacking_extra

if TYPE_CHECKING:
    from searchroc.schemas.reports import ContentOut
    from searchroc.schemas.scores import ScoredText

Vectors = NDArray[np.float32]

_GRAPHS = ("onnx/model.onnx", "model.onnx")
_DESCRIPTIONS = (
    "modules.json",
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
)
_USUAL_TOKENS = 256  # for a model that does not say how many it reads
_TEXTS_AT_ONCE = 16
_TEXTS_KEPT = 20_000


def need_extra() -> None:
    # ONNX Runtime reports its use to its maker, unless it is told otherwise before it loads.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        for library in ("huggingface_hub", "onnxruntime", "optuna", "tokenizers"):
            importlib.import_module(library)
    except ImportError as error:
        raise lacking_extra("semantic", error) from error


class Embedder:
    def __init__(self, model: str) -> None:
        """A folder, or a name that is downloaded from Hugging Face on first use."""
        need_extra()
        try:
            self._load(_folder_of(model))
            self.documents(["a trial, which fails unless the graph takes text and gives vectors"])
        except Exception as error:  # the libraries let through whatever their downloads and file readers raise
            cause = str(error).strip().partition("\n")[0]
            raise InvalidInput(f"cannot load the model {model!r}; check its name or folder: {cause}") from error

    def _load(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        graphs = [folder / name for name in _GRAPHS if (folder / name).exists()]
        if not graphs or not (folder / "tokenizer.json").exists():
            raise ValueError("it must be in ONNX form, with onnx/model.onnx and tokenizer.json")
        described: list[Any] = [
            json.loads((folder / name).read_bytes()) if (folder / name).exists() else {} for name in _DESCRIPTIONS
        ]
        modules, pooling, reading, usage = described
        self._pools_first_token = _pools_first_token(modules, pooling)
        self._prompts: dict[str, str] = usage.get("prompts") or {}
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(reading.get("max_seq_length") or _USUAL_TOKENS)
        self._tokenizer.enable_padding()  # to a batch's longest text; the mask hides it
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4  # its errors are raised too
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the engine may share this machine
        self._session = onnxruntime.InferenceSession(graphs[0], options, providers=["CPUExecutionProvider"])
        self._known = LRUCache[str, Vectors](_TEXTS_KEPT)

    def queries(self, texts: Sequence[str]) -> Vectors:
        """Of length 1, so that a product of two is their cosine."""
        return self._vectors([self._prompts.get("query", "") + text for text in texts])

    def documents(self, texts: Sequence[str]) -> Vectors:
        prompt = self._prompts.get("document") or self._prompts.get("passage", "")
        return self._vectors([prompt + text for text in texts])

    def similarities(self, reports: Sequence["ScoredText"]) -> list[float]:
        queries = self.queries([text_of(each.query) for each in reports])
        documents = self.documents([text_of(each.document) for each in reports])
        # Later digits depend on the batch and the processor, and would part results that tie.
        return [round(value, 5) for value in (queries * documents).sum(axis=1).tolist()]

    def _vectors(self, texts: list[str]) -> Vectors:
        """Remembers the latest texts, since one record or query comes back in many reports."""
        found = {text: self._known[text] for text in texts if text in self._known}
        new = sorted(set(texts) - set(found), key=lambda text: (len(text), text))  # alike in length, so little padding
        for start in range(0, len(new), _TEXTS_AT_ONCE):
            batch = new[start : start + _TEXTS_AT_ONCE]
            found.update(zip(batch, self._embedded(batch), strict=True))
        self._known.update(found)
        return np.stack([found[text] for text in texts])

    def _embedded(self, texts: list[str]) -> Vectors:
        encodings = self._tokenizer.encode_batch([text.strip() for text in texts])
        mask = np.array([each.attention_mask for each in encodings], np.int64)
        ids = np.array([each.ids for each in encodings], np.int64)
        offered = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {each.name: offered[each.name] for each in self._session.get_inputs()})[0]
        pooled = tokens[:, 0] if self._pools_first_token else np.einsum("btd,bt->bd", tokens, mask)
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), np.float32)


def _folder_of(model: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if Path(model).is_dir():
        return Path(model)
    if not sys.stderr.isatty():
        disable_progress_bars()
    wanted = [*(f"{graph}*" for graph in _GRAPHS), "tokenizer.json", *_DESCRIPTIONS]
    return Path(snapshot_download(model, allow_patterns=wanted))


def _pools_first_token(modules: list[dict[str, Any]], pooling: dict[str, Any]) -> bool:
    """Else it takes the mean of the tokens. Any other model would get scores that are not its own."""
    ways = {
        name.removeprefix("pooling_mode_") for name, on in pooling.items() if on and name.startswith("pooling_mode_")
    }
    way = pooling.get("pooling_mode") or "+".join(ways) or "mean"
    layers = {each["type"].rpartition(".")[2] for each in modules}
    if way not in ("mean", "mean_tokens", "cls", "cls_token") or layers - {"Transformer", "Pooling", "Normalize"}:
        raise ValueError("only a model that ends in the mean of its tokens, or in its first token, can be used")
    return way.startswith("cls")


def is_text(content: "ContentOut") -> bool:
    return all(isinstance(part, str) for part in content)


def text_of(content: "ContentOut") -> str:
    """A list, such as a title and its subjects, reads as one text."""
    return content if isinstance(content, str) else ". ".join(str(part).rstrip(". ") for part in content)
