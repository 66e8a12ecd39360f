"""Which direction files belong to a model."""

from dataclasses import replace
from itertools import product

import pytest
import torch

from tacit.interventions.identity import ModelIdentity
from tacit.interventions.stamped_files import ModelStamp
from tests import tiny

DTYPES = (torch.float32, torch.bfloat16, torch.float16)


def loaded(dtype, saved_as=torch.bfloat16, name="folder", commit="", tuned=False):
    model = tiny.model(dtype=saved_as)
    model.model.layers[2].mlp.up_proj.weight[0, 0] += 0.1 * tuned
    return ModelIdentity(model.to(dtype), name, commit, None, dict)


@pytest.mark.parametrize("saved_as", DTYPES)
def test_the_weights_decide_in_every_dtype_and_the_name_never(saved_as):
    for fitted_in, used_in in product(DTYPES, repeat=2):
        stamp = loaded(fitted_in, saved_as).portable_stamp
        assert not loaded(used_in, saved_as, tuned=True).matches(stamp)
        # Two roundings of float32 weights cannot be compared.
        comparable = len({saved_as, fitted_in, used_in}) < 3 or saved_as != torch.float32
        assert loaded(used_in, saved_as, "a copy").matches(stamp) == comparable


def test_a_file_with_one_hash_is_checked_by_rounding_the_weights_to_its_dtype():
    for fitted_in, used_in in ((torch.bfloat16, torch.float32), (torch.float32, torch.bfloat16)):
        stamp = loaded(fitted_in).stamp
        assert loaded(used_in).matches(stamp) and not loaded(used_in, tuned=True).matches(stamp)


def test_only_a_hub_commit_vouches_for_what_rounding_has_lost():
    stamp = loaded(torch.float32, torch.float32, commit="abc").stamp
    assert loaded(torch.bfloat16, torch.float32, commit="abc").matches(stamp)
    assert not loaded(torch.bfloat16, torch.float32, commit="def").matches(stamp)
    assert not loaded(torch.bfloat16, torch.float32).matches(replace(stamp, revision=""))


def test_names_decide_for_a_file_without_a_hash():
    own = loaded(torch.float32, commit="abc")
    stamps = (ModelStamp("folder"), ModelStamp("folder", "def"), ModelStamp("other"))
    assert list(map(own.matches, stamps)) == [True, False, False]
