"""A runtime's methods, against plain passes with plain hooks."""

import gc
import weakref

import peft
import pytest
import torch

from tacit.common.errors import TacitError
from tacit.harness.hooked_hf import load_runtime
from tacit.interventions.edits import Edit
from tacit.interventions.settings import Setting
from tests import reference, tiny

EDIT = Edit("ablate", "resid_post", tiny.vectors(), 3.0)
TEXTS = ["Where is my hat?", "Where is my old umbrella?", "Hi there"]


@pytest.fixture
def runtime():
    return tiny.hooked().runtime


def test_under_gives_the_edited_model_and_leaves_the_first_as_it_was(runtime):
    pair, options = (TEXTS[0], " Here"), {"max_gen_toks": 5, "until": []}
    prompt, whole = runtime.encode(pair[0]), runtime.encode("".join(pair))

    def slowly():
        rows = [
            reference.log_probs(runtime.model, whole[:n]) for n in range(len(prompt), len(whole))
        ]
        total = sum(
            row[-1, token].item() for row, token in zip(rows, whole[len(prompt) :], strict=True)
        )
        reply = runtime.model.generate(runtime.engine.tensor([prompt]), max_new_tokens=5)
        return total, runtime.tokenizer.decode(reply[0, len(prompt) :], skip_special_tokens=True)

    with reference.edited(runtime.model, EDIT, len(prompt)):
        edited = slowly()
    for own, (total, reply) in ((runtime.under(Setting((EDIT,))), edited), (runtime, slowly())):
        assert own.score([pair])[0][0] == pytest.approx(total, abs=1e-3)
        assert own.generate([pair[0]], options) == [reply]
    both = runtime.score_under([([pair], [Setting((EDIT,)), Setting()])])
    assert [x[0][0] for x in both] == pytest.approx([edited[0], slowly()[0]], abs=1e-3)
    assert edited[0] != pytest.approx(slowly()[0], abs=1e-2)


@pytest.mark.parametrize("batch_sizes", [(), (1, 2)])
def test_activations_are_those_under_the_setting(runtime, batch_sizes):
    runtime.activations(TEXTS, "mlp_in", [3], batch_sizes=batch_sizes)
    found = runtime.under(Setting((EDIT,))).activations(
        TEXTS, "mlp_in", [3], batch_sizes=batch_sizes
    )
    with reference.edited(runtime.model, EDIT, 0):
        rows = [reference.activation(runtime.model, runtime.encode(x), "mlp_in", 3) for x in TEXTS]
    assert torch.allclose(found[3], torch.stack(rows), atol=1e-3)


def test_the_chat_format_has_the_settings_instruction(runtime):
    turns = [{"role": "user", "content": "Hi"}]
    assert "Be fair." in runtime.under(Setting(instruction="Be fair.")).chat.render(turns)
    assert "Be fair." not in runtime.chat.render(turns)


@pytest.mark.parametrize("adapted", [False, True])
def test_saving_inside_applied_is_refused_as_the_edit_is_not_in_the_weights(adapted, tmp_path):
    model = tiny.model()
    model = (
        peft.get_peft_model(model, peft.LoraConfig(target_modules=["q_proj"])) if adapted else model
    )
    with tiny.hooked(model).runtime.under(Setting((EDIT,))).applied():
        for own in (model, model.base_model):
            with pytest.raises(TacitError, match="not in the weights"):
                own.save_pretrained(tmp_path / "saved")
    assert not (tmp_path / "saved").exists()
    model.save_pretrained(tmp_path / "saved")
    assert list((tmp_path / "saved").glob("*.safetensors"))


def test_the_last_model_is_gone_and_its_memory_handed_back_before_the_next_loads(
    tmp_path, monkeypatch
):
    first = load_runtime({"pretrained": (folder := tiny.saved(tmp_path))})
    first.under(Setting((EDIT,))).score([(TEXTS[0], " Here")])
    first.chat.render([{"role": "user", "content": "Hi"}])
    weights, seen = weakref.ref(first.model.lm_head.weight), []
    clear = "tacit.harness.execution.executor.clear_device_cache"
    monkeypatch.setattr(clear, lambda: seen.append(weights()))
    gc.disable()
    try:
        del first
        load_runtime({"pretrained": folder})
    finally:
        gc.enable()
    assert seen == [None]
