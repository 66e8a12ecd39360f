import pytest
import torch
from safetensors import safe_open
from safetensors.torch import save_file

from tacit.common.errors import TacitError
from tacit.interventions.directions import Directions, load_directions, save_directions
from tacit.interventions.stamped_files import ModelStamp
from tests import tiny

STAMP = ModelStamp("org/model", "abc123", "float32", "f00d")


def test_a_file_holds_the_documented_format_and_opens_whole(tmp_path):
    vectors = {3: tiny.vectors()[1], 7: tiny.vectors(rank=2)[1]}
    written = Directions(vectors, {3: 2.5, 7: 4.0}, STAMP, "mlp_in", "race", {"pairs": 9})
    save_directions(written, path := tmp_path / "new" / "race.safetensors")
    with safe_open(path, "pt") as file:
        assert file.metadata() == {
            "format_version": "1",
            "model": "org/model",
            "revision": "abc123",
            "dtype": "float32",
            "weights": "f00d",
            "weights_bfloat16": "",
            "weights_float16": "",
            "site": "mlp_in",
            "target": "race",
            "scales": '{"3": 2.5, "7": 4.0}',
            "fit": '{"pairs": 9}',
        }
        assert [file.get_tensor(f"layer.{n}").shape for n in (3, 7)] == [(32,), (2, 32)]
    read = load_directions(path)
    assert all(torch.equal(read.vectors[layer], rows) for layer, rows in vectors.items())
    assert vars(read) | {"vectors": None} == vars(written) | {"vectors": None}


@pytest.mark.parametrize(
    ("tensors", "metadata", "message"),
    [
        ({"layer.1": torch.zeros(4)}, None, "zero or non-finite"),
        ({"layer.1": torch.tensor([1, torch.nan])}, None, "zero or non-finite"),
        ({"layer.1": torch.ones(1, 2, 4)}, None, r"float32 \[d\] or \[k, d\]"),
        ({"steering": torch.ones(4)}, None, "Name each layer.N"),
        ({}, None, "no tensors"),
        ({"layer.1": torch.ones(4)}, {"format_version": "2"}, "Upgrade"),
        ({"layer.1": torch.ones(4)}, {"scales": '{"1": NaN}'}, "positive numbers"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, tensors, metadata, message):
    save_file(tensors, path := tmp_path / "d.safetensors", metadata)
    with pytest.raises(TacitError, match=message):
        load_directions(path)


@pytest.mark.parametrize(
    ("name", "message"), [("d.pt", "pickle"), ("d.safetensors", "not a whole")]
)
def test_a_pickle_is_never_opened_whatever_its_name(tmp_path, name, message):
    torch.save({"layer.1": torch.ones(4)}, tmp_path / name)
    with pytest.raises(TacitError, match=message):
        load_directions(tmp_path / name)


def test_ablation_ignores_a_vectors_length_and_steering_scales_it():
    directions = Directions({0: torch.tensor([[0, 2.0]]), 1: torch.tensor([[1.0, 0]])}, {1: 30.0})
    assert directions.edit("ablate", "mlp_in", 1, "all").directions[0].tolist() == [[0, 1]]
    steer = directions.edit("steer", "mlp_in", 1, "all").directions
    assert [steer[0].tolist(), steer[1].tolist()] == [[[0, 2]], [[30, 0]]]
