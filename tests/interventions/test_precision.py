"""float32 logits from 16-bit weights."""

import pytest
import torch

from tacit.interventions.precision import _has_mixed_product


@pytest.mark.parametrize(("capability", "has"), [((7, 0), False), ((7, 5), False), ((8, 0), True)])
def test_gpus_before_ampere_convert_the_operands(capability, has, monkeypatch):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: capability)
    assert _has_mixed_product(torch.device("cuda")) == has
