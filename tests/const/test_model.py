import numpy as np
import pytest

from tremula import InputError, const


def test_a_saved_model_is_the_same_model(tmp_path, demo):
    model = const.train(demo, const.Recipe(2, "child", hidden=8, epochs=1))
    model.save(path := tmp_path / "model")
    loaded = const.load(path)
    assert np.array_equal(loaded.net.flat, model.net.flat)
    assert (loaded.recipe, loaded.vocabulary.pairs) == (model.recipe, model.vocabulary.pairs)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="cut short"):
        const.load(path)
