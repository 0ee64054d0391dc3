import pickle
from pathlib import Path

import numpy as np
import pytest

import pathozero as pz


def test_a_prediction_is_the_softmax_of_the_summed_outputs() -> None:
    model, position = pz.Model.bundled(), pz.Position.start(1)
    planes, globals = position.encode(model.encoding)
    [outputs], [value] = model(planes[None], globals[None])
    weights = np.exp([outputs[places].sum() for places in position.move_indices(model.encoding)])
    for policy, predicted in [model.predict(position), pz.Network(model).predict(position)]:
        assert list(policy) == position.legal_moves()
        assert list(policy.values()) == pytest.approx(weights / weights.sum(), abs=1e-5)
        assert predicted == pytest.approx(value, abs=1e-6)


def test_edited_arrays_make_a_valid_file(tmp_path: Path) -> None:
    model, position = pz.Model.bundled(), pz.Position.start(1)
    arrays = model.to_arrays()
    assert pz.Model.from_arrays(arrays).predict(position) == model.predict(position)
    assert pickle.loads(pickle.dumps(model)).predict(position) == model.predict(position)

    arrays["output.weight"] = np.asfortranarray(arrays["output.weight"], np.float64)
    arrays["output.weight"][:, -1] *= -1
    arrays["output.bias"][-1] *= -1
    pz.Model.from_arrays(arrays, like=model).save(tmp_path / "edited.safetensors")

    edited, (policy, value) = (
        pz.Model.load(tmp_path / "edited.safetensors"),
        model.predict(position),
    )
    assert edited.predict(position) == (policy, -value)
    assert edited.provenance == model.provenance


def test_arrays_that_do_not_fit_are_refused() -> None:
    model = pz.Model.random(blocks=3, channels=8, hidden=4)
    arrays = model.to_arrays()
    assert pz.Model.from_arrays(arrays).architecture == model.architecture
    for changed, cause in [
        ({**arrays, "policy.bias": np.zeros(3)}, "policy.bias.*shape"),
        ({**arrays, "hidden.bias": np.full(4, np.nan)}, "hidden.bias.*not finite"),
        ({**arrays, "extra": np.zeros(3)}, "no tensor `extra`"),
        ({name: arrays[name] for name in arrays if name != "output.bias"}, "output.bias"),
        ({}, "stem.weight"),
    ]:
        with pytest.raises(ValueError, match=cause):
            pz.Model.from_arrays(changed)
    with pytest.raises(ValueError, match="`channels` must be"):
        pz.Model.random(channels=0)
    with pytest.raises(ValueError, match="`planes` must have the shape"):
        model(np.zeros((2, 3)), np.zeros((2, 3)))
    with pytest.raises(OSError, match="missing"):
        pz.Model.load("missing.safetensors")
