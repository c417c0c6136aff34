"""Reading a BERT-like encoder from a folder in Hugging Face's layout."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from safetensors import SafetensorError

from tremula.base.errors import InputError
from tremula.parsers.encoder.transformer import Affine, Layer
from tremula.parsers.encoder.weights import Table, Weights

if TYPE_CHECKING:
    from tokenizers import Tokenizer

CONFIG, TOKENIZER, WEIGHTS = FILES = ("config.json", "tokenizer.json", "model.safetensors")

_BERT_PARTS = (
    *("attention.self.query", "attention.self.key", "attention.self.value"),
    *("attention.output.dense", "attention.output.LayerNorm"),
    *("intermediate.dense", "output.dense", "output.LayerNorm"),
)
_DISTILBERT_PARTS = (
    *("attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin"),
    *("sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"),
)
_DISTILBERT_SETTINGS = {
    "n_layers": "num_hidden_layers",
    "n_heads": "num_attention_heads",
    "activation": "hidden_act",
}
_ROBERTAS = ("roberta", "xlm-roberta", "camembert")
_KINDS = ("bert", "distilbert", *_ROBERTAS)


class Checkpoint(NamedTuple):
    """The lower two thirds of an encoder, above which less carries over (Pires et al. 2019)."""

    tokenizer: "Tokenizer"
    pieces: Table  # (vocabulary, size)
    positions: np.ndarray  # (window, size)
    norm: Affine
    layers: tuple[Layer, ...]
    attention_heads: int
    epsilon: float


def read(folder: Path) -> Checkpoint:
    check_files(folder)
    config = settings(folder / CONFIG, str(folder))
    with _damage_named(str(folder)):
        return _assemble(config, _tokenizer(folder / TOKENIZER), Weights(folder / WEIGHTS))


def settings(path: Path, name: str) -> dict[str, Any]:
    """The contents of config.json, by BERT's names. Raises InputError for another architecture."""
    with _damage_named(name):
        config = json.loads(path.read_bytes())
        config = {_DISTILBERT_SETTINGS.get(key, key): value for key, value in config.items()}
        _check_kind(config)
    return config


@contextmanager
def _damage_named(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, name) from None
    except (SafetensorError, ValueError, LookupError, TypeError, AttributeError):
        cause = "The encoder's files are cut short or damaged, or do not belong together"
        raise InputError(cause, name) from None


def check_files(folder: Path) -> None:
    if not os.path.isdir(folder):  # noqa: PTH112 (Path's raises for a name that is too long)
        raise InputError("There is no such folder to read the encoder from", str(folder))
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        cause = f"This is not an encoder's folder: it lacks {', '.join(missing)}"
        raise InputError(cause, str(folder))


def _check_kind(config: Mapping[str, Any]) -> None:
    if (kind := config.get("model_type")) not in _KINDS:
        raise InputError(f"The encoder must be of the kind {', '.join(_KINDS)}, not {kind!r:.40}")
    positions = config.get("position_embedding_type", "absolute")
    if config["hidden_act"] != "gelu" or positions != "absolute" or config.get("is_decoder"):
        raise InputError("The encoder must read both ways, with GELU and absolute positions")


def _tokenizer(path: Path) -> "Tokenizer":
    from tokenizers import Tokenizer  # Slow to import, and every command loads this module.

    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # The library raises nothing narrower.
        raise ValueError(error) from None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # A user's "[MASK]" is text.
    return tokenizer


def _assemble(config: Mapping[str, Any], tokenizer: "Tokenizer", tensors: Weights) -> Checkpoint:
    def affine(name: str) -> Affine:
        return Affine(tensors[f"{name}.weight"], tensors[f"{name}.bias"])

    stack, parts = "encoder", _BERT_PARTS
    if config["model_type"] == "distilbert":
        stack, parts = "transformer", _DISTILBERT_PARTS
    layers = tuple(
        Layer(*(affine(f"{stack}.layer.{i}.{part}") for part in parts))
        for i in range(max(1, 2 * config["num_hidden_layers"] // 3))
    )
    pieces = Table(tensors, "embeddings.word_embeddings.weight")
    positions = tensors["embeddings.position_embeddings.weight"]
    if config["model_type"] in _ROBERTAS:  # They count positions from after the padding's id.
        positions = positions[config["pad_token_id"] + 1 :]
    if (segments := "embeddings.token_type_embeddings.weight") in tensors.entries:
        positions = positions + tensors[segments][0]
    norm, heads = affine("embeddings.LayerNorm"), int(config["num_attention_heads"])
    size = pieces.shape[1]
    if (
        not all(layer.fits(size) for layer in layers)
        or {norm.weight.shape, norm.bias.shape, positions.shape[1:]} != {(size,)}
        or heads < 1
        or size % heads
        or len(positions) < 8
        or len(tokenizer.encode("").ids) != 2
        or tokenizer.get_vocab_size(with_added_tokens=False) > pieces.shape[0]
    ):
        raise ValueError("The parts do not fit together")
    epsilon = float(config.get("layer_norm_eps", 1e-12))
    return Checkpoint(tokenizer, pieces, positions, norm, layers, heads, epsilon)
