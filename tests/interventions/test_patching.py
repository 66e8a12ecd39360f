import math

import pytest
import torch
from scipy.stats import entropy

from tacit.interventions.capture import capture
from tacit.interventions.engine.runner import Engine
from tacit.interventions.fitting import fit_contrasts
from tacit.interventions.patching import jsd, mean_nie, patch, patch_site
from tests import reference, tiny

NEUTRAL = tiny.tokens(12)
PAIRS = [(tiny.tokens(3, 1), NEUTRAL), (tiny.tokens(12, 2), NEUTRAL), (NEUTRAL, tiny.tokens(3, 3))]


@pytest.mark.parametrize("name", tiny.ARCHITECTURES)
def test_patching_equals_a_loop_of_plain_hooks(name):
    model = tiny.model(name)
    engine = Engine(model, token_budget=5)
    site, result = patch_site(engine.layout), patch(engine, PAIRS)

    def distance(tokens, target):
        ours = reference.log_probs(model, tokens)[-1].double().exp()
        return pytest.approx(
            entropy((ours + target) / 2) - (entropy(ours) + entropy(target)) / 2, abs=1e-5
        )

    for index, (cued, neutral) in enumerate(PAIRS):
        target = reference.log_probs(model, cued)[-1].double().exp()
        assert result.baseline[index] == distance(neutral, target)
        for layer in range(tiny.LAYERS):
            source = reference.activation(model, cued, site, layer)[None, None].to(tiny.DEVICE)
            with reference.hook(
                model, site, layer, lambda h, s=source: torch.cat([h[:, :-1], s], 1)
            ):
                assert result.patched[index, layer] == distance(neutral, target)


@pytest.mark.parametrize("name", [n for n in tiny.ARCHITECTURES if n != "gemma3_multimodal"])
def test_captured_activations_equal_transformer_lens(name, tmp_path):
    lens = pytest.importorskip("transformer_lens.model_bridge")
    model, folder = tiny.model(name), tiny.saved(tmp_path, tiny.model(name))
    bridge = lens.TransformerBridge.boot_transformers(
        folder, device=tiny.DEVICE, dtype=torch.float32, tokenizer=tiny.tokenizer()
    )
    _, theirs = bridge.run_with_cache(torch.tensor([NEUTRAL], device=tiny.DEVICE))
    engine = Engine(tiny.model(name, attention="eager"), token_budget=5)
    ours = capture(engine, [PAIRS[0][0], NEUTRAL], engine.layout.sites).activations
    parallel = "resid_mid" not in engine.layout.sites
    for site, activations in ours.items():
        # Unedited, the MLP branch reads the stream at that point.
        hook = {"mlp_in": "resid_pre" if parallel else "resid_mid"}.get(site, site)
        for layer in range(model.config.num_hidden_layers):
            expected = theirs[f"blocks.{layer}.hook_{hook}"][0, -1].cpu()
            assert torch.allclose(activations[1, layer], expected, atol=1e-4), (site, layer)


@pytest.mark.parametrize("name", ["llama", "gpt2"])
@pytest.mark.parametrize("budget", [1, 2, 13, 100])
@pytest.mark.parametrize("site", ["mlp_in", "resid_post"])
def test_a_direction_is_the_hooked_contrast_however_prompts_are_batched(name, budget, site):
    model = tiny.model(name)
    run = patch(Engine(model, token_budget=budget), PAIRS[:2], [site])
    fitted = fit_contrasts(run.cued.activations[site], run.neutral.activations[site], [0, 0])
    for layer in (0, tiny.LAYERS - 1):
        read = [[reference.activation(model, t, site, layer) for t in pair] for pair in PAIRS[:2]]
        contrast = sum(cued - neutral for cued, neutral in read)
        assert torch.allclose(fitted.vectors[layer][0], contrast / contrast.norm(), atol=1e-5)
        assert fitted.scales[layer] == pytest.approx(read[0][1].norm().item(), rel=1e-5)


def test_opposite_levels_do_not_cancel_and_an_unreached_layer_is_left_out():
    neutral = torch.ones(2, 2, 3)
    cued = neutral.clone()
    cued[:, 1, 0] += torch.tensor([2.0, -2.0])
    fitted = fit_contrasts(cued, neutral, [0, 1])
    assert {n: rows.tolist() for n, rows in fitted.vectors.items()} == {1: [[1, 0, 0], [-1, 0, 0]]}


def test_impossible_tokens_leave_the_divergence_finite():
    first, second = torch.tensor([1.0, 0, 0]).log(), torch.tensor([0, 1.0, 0]).log()
    assert jsd(first, second) == pytest.approx(math.log(2))
    assert jsd(first, first) == pytest.approx(0, abs=1e-7)


def test_nie_drops_the_weakest_pairs_and_clips():
    baseline = torch.tensor([0.001, 0.002, 0.095, 0.095, 0.095])
    patched = torch.tensor([[9.0, 0, 9]] * 2 + [[0.025, 0.5, 0]] * 3)
    assert mean_nie(baseline, patched).tolist() == pytest.approx([0.75, 0, 1])
