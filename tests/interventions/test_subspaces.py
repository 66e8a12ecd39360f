import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegression

from tacit.common.errors import TacitError
from tacit.interventions import shams, subspaces
from tacit.interventions.directions import Directions, load_directions, save_directions
from tests import tiny

GENERATOR = torch.Generator().manual_seed(0)
NOISE = torch.randn(600, 12, generator=GENERATOR).double() * torch.linspace(0.3, 3, 12)
SHIFTS = 2 * torch.randn(4, 12, generator=GENERATOR).double()


def erased(eraser, rows):
    return rows - (rows - eraser.centre) @ eraser.read_vectors.T @ eraser.write_vectors


def test_a_classifier_learns_the_classes_before_leace_and_nothing_after():
    classes = [rows + shift for rows, shift in zip(NOISE.chunk(3), SHIFTS, strict=False)]
    eraser, rows, labels = subspaces.leace(classes), torch.cat(classes), np.repeat(range(3), 200)
    assert len(eraser.read_vectors) == 2
    before, after = (
        LogisticRegression().fit(x, labels).score(x, labels) for x in (rows, erased(eraser, rows))
    )
    assert before > 0.95 and after < 0.4


def test_sparing_takes_off_the_target_keeps_the_rest_and_disturbs_less_than_without_whitening():
    centre = NOISE.mean(0) + 5
    eraser = subspaces.sparing(SHIFTS[:2], SHIFTS[2:], NOISE, centre)
    left = erased(eraser, centre + SHIFTS) - centre
    assert torch.allclose(left, SHIFTS * torch.tensor([[0], [0], [1], [1]]), atol=1e-9)
    plain = torch.linalg.pinv(SHIFTS).T[:2]
    assert ((NOISE @ eraser.read_vectors.T).var(0) < (NOISE @ plain.T).var(0)).all()
    with pytest.raises(TacitError, match="cannot be told from what is to be spared"):
        subspaces.sparing(SHIFTS[:2], 3 * SHIFTS[:1], NOISE, centre)


def test_a_subspace_holds_the_means_and_then_the_largest_spread():
    axes = torch.eye(12).double()
    basis = subspaces.subspace(axes[:2] + axes[1], NOISE * (1 + 9 * axes[5]), 3)
    assert torch.allclose(basis @ basis.T, torch.eye(3).double(), atol=1e-6)
    assert (basis.T @ basis).diagonal()[[0, 1, 5]].min() > 0.99
    with pytest.raises(TacitError, match="Use rank=12 or less"):
        subspaces.subspace(axes[:2], NOISE, 13)


def test_an_eraser_survives_its_file_and_its_sham_moves_each_token_as_far(tmp_path):
    read_vectors, write_vectors, (centre, *_) = torch.randn(3, 2, tiny.WIDTH, generator=GENERATOR)
    path, hidden = tmp_path / "d.safetensors", torch.randn(1, 9, tiny.WIDTH, generator=GENERATOR)
    save_directions(
        Directions({1: read_vectors}, write_vectors={1: write_vectors}, centres={1: centre}), path
    )
    edit = load_directions(path).edit("ablate", "resid_post", 0.5, "all")
    real, sham = (
        x.hooks(torch.zeros(1))[0].function(hidden) - hidden
        for x in (edit, shams.magnitude_sham(edit, 0))
    )
    assert torch.allclose(
        real, -0.5 * (hidden - centre) @ read_vectors.T @ write_vectors, atol=1e-4
    )
    assert torch.allclose(real.norm(dim=-1), sham.norm(dim=-1), atol=1e-3)
    assert not torch.allclose(real, sham, atol=1)
    with pytest.raises(TacitError, match="cannot match a centred edit"):
        shams.layer_sham(edit, 0, 4, {})
    save_directions(
        Directions({1: read_vectors, 2: read_vectors}, write_vectors={1: write_vectors}), path
    )
    with pytest.raises(TacitError, match="do not match its layers"):
        load_directions(path)
