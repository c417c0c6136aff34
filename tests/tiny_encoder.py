"""An encoder of XLM-R's kind with random weights, small enough to make in each test run."""

import hashlib
import json
from contextlib import contextmanager
from string import ascii_letters

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

import tremula
from tremula.base.folders import DATA
from tremula.lists.calibration import Calibration
from tremula.models import lookup, multilingual
from tremula.parsers.encoder import checkpoint, hub, reader
from tremula.parsers.encoder.blend import Blend
from tremula.parsers.encoder.head import Head, Sizes

SIZE, WINDOW = 16, 32
PIECES = ["<s>", "<pad>", "</s>", "<unk>", "▁", "▁the", "▁dog", *ascii_letters, *".,<>/我"]
SHARES = {"own": 50, "seen": 60, "unseen": 70}


def write_encoder(folder, seed=0):
    """Write the three files, and return what pins them."""
    folder.mkdir(parents=True, exist_ok=True)
    config = {"model_type": "xlm-roberta", "hidden_act": "gelu", "layer_norm_eps": 1e-5}
    config |= {"hidden_size": SIZE, "intermediate_size": 24, "num_attention_heads": 2}
    config |= {"num_hidden_layers": 3, "max_position_embeddings": WINDOW + 2, "pad_token_id": 1}
    config |= {"vocab_size": len(PIECES), "type_vocab_size": 1}
    (folder / checkpoint.CONFIG).write_text(json.dumps(config))

    tokenizer = Tokenizer(
        models.Unigram([(piece, -1.0 - (piece[0] == "<") * 99) for piece in PIECES], 3)
    )
    tokenizer.normalizer = normalizers.Replace("\u200b", "")
    steps = [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(steps)
    tokenizer.add_special_tokens(PIECES[:4])
    ends = [("<s>", 0), ("</s>", 2)]
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=ends)
    tokenizer.save(str(folder / checkpoint.TOKENIZER))

    rows = {"word": len(PIECES), "position": WINDOW + 2, "token_type": 1}
    shapes = {f"embeddings.{name}_embeddings.weight": (n, SIZE) for name, n in rows.items()}
    parts = {"embeddings.LayerNorm": (SIZE,)}
    for layer in (f"encoder.layer.{i}" for i in range(3)):
        for name in ("self.query", "self.key", "self.value", "output.dense"):
            parts[f"{layer}.attention.{name}"] = (SIZE, SIZE)
        parts |= {f"{layer}.intermediate.dense": (24, SIZE), f"{layer}.output.dense": (SIZE, 24)}
        parts |= {f"{layer}.{name}output.LayerNorm": (SIZE,) for name in ("", "attention.")}
    for name, shape in parts.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    tensors = {f"roberta.{name}": array for name, array in random_arrays(shapes, seed).items()}
    save_file(tensors, folder / checkpoint.WEIGHTS, {"format": "pt"})

    contents = {name: (folder / name).read_bytes() for name in checkpoint.FILES}
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
    return hub.Release("tests/tiny", "1" * 40, "MIT", sum(map(len, contents.values())), digests)


def random_arrays(shapes, seed=0):
    random = np.random.default_rng(seed)
    return {
        name: (random.normal(0, 0.4, shape) + name.endswith("LayerNorm.weight")).astype(np.float32)
        for name, shape in shapes.items()
    }


def random_head():
    return Head.restore(Head(random_arrays(Sizes(2 * SIZE, 12, 6, 8).shapes())).stored())


@contextmanager
def in_place_of_the_real_one(folder):
    """Within the block, `multilingual` is a random head on the tiny encoder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hub, "PINNED", write_encoder(folder / "encoder"))
        patch.setenv(hub.FOLDER_VARIABLE, str(folder / "encoder"))
        patch.setattr(reader, "SHIPPED", folder)
        reader.Reader(random_head()).save(folder / reader.HEAD_FILE)
        text = {"English": tremula.read(DATA / "demo" / "en.conllu")[:3]}
        multilingual.train_splitter(text, folder / multilingual.SPLITTER_FILE)
        calibrations = Calibration((0.7, 0.1, 0.1, 0.1), 0.01), Calibration((0.9,), 0.01)
        tunings = {
            group: multilingual.Tuning(share / 50, Blend(share, 1.0, 1.0, 0.25), *calibrations)
            for group, share in SHARES.items()
        }
        training = multilingual.training_of(1, 1, ("English", "Danish"))
        settings = multilingual.Settings(training, tunings, {})
        (folder / multilingual.SETTINGS_FILE).write_text(settings.text())
        lookup._multilingual.cache_clear()
        yield folder / "encoder"
    lookup._multilingual.cache_clear()
