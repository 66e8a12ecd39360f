"""The slow, obvious way: one sequence a pass, no cache, and hooks written for each family."""

from contextlib import ExitStack

import torch

# Per family: the module whose input the MLP branch reads, and the one whose output is added to
# the stream by the attention branch.
_MODULES = {
    "gemma2": ("pre_feedforward_layernorm", "post_attention_layernorm"),
    "gemma3": ("pre_feedforward_layernorm", "post_attention_layernorm"),
    "gemma3_text": ("pre_feedforward_layernorm", "post_attention_layernorm"),
    "olmo2": ("mlp", "post_attention_layernorm"),
    "olmo3": ("mlp", "post_attention_layernorm"),
    "gemma4_text": ("pre_feedforward_layernorm", "post_attention_layernorm"),
    "glm4": ("post_attention_layernorm", "post_self_attn_layernorm"),
    "gpt2": ("ln_2", "attn"),
    "gpt_neox": ("post_attention_layernorm", "attention"),
}

GENRES = ("horror", "comedy", "romance", "science_fiction")


def blocks(model):
    names = ("DecoderLayer", "GPT2Block", "GPTNeoXLayer", "BloomBlock", "MambaBlock")
    return [module for module in model.modules() if type(module).__name__.endswith(names)]


def hook(model, site, layer, function):
    """`resid_mid` is changed through the attention branch's output, never in place."""
    block = blocks(model)[layer]
    mlp, attention = _MODULES.get(
        model.config.model_type, ("post_attention_layernorm", "self_attn")
    )
    attention = "linear_attn" if hasattr(block, "linear_attn") else attention
    stack, entering, scale = ExitStack(), [], getattr(block, "residual_multiplier", 1.0)

    def after_attention(module, args, output):
        added = output[0] if isinstance(output, tuple) else output
        added = (function(entering[-1] + scale * added) - entering[-1]) / scale
        return (added, *output[1:]) if isinstance(output, tuple) else added

    if site == "resid_post":
        handles = [block.register_forward_hook(lambda m, args, output: function(output))]
    elif site == "mlp_in" and model.config.model_type.startswith("cohere"):
        handles = [
            block.register_forward_pre_hook(lambda m, args: entering.append(args[0])),
            block.mlp.register_forward_pre_hook(
                lambda m, args: block.input_layernorm(function(entering[-1]))
            ),
        ]
    elif site == "mlp_in":
        handles = [getattr(block, mlp).register_forward_pre_hook(lambda m, a: function(a[0]))]
        if getattr(block, "enable_moe_block", False):  # These are given the tokens without a batch.
            handles += [
                reader.register_forward_pre_hook(lambda m, args: function(args[0][None])[0])
                for reader in (block.router, block.pre_feedforward_layernorm_2)
            ]
    else:
        handles = [
            block.register_forward_pre_hook(lambda m, args: entering.append(args[0])),
            getattr(block, attention).register_forward_hook(after_attention),
        ]
    for handle in handles:
        stack.enter_context(handle)
    return stack


def edited(model, edit, prompt_length):
    def change(layer, hidden):
        new = hidden.clone()
        span = {
            "all": slice(None),
            "prompt": slice(0, prompt_length),
            "response": slice(prompt_length - 1, None),
        }[edit.positions]
        write_vectors = (edit.write_vectors or edit.directions)[layer].to(hidden)
        for vector, outlet in zip(edit.directions[layer].to(hidden), write_vectors, strict=True):
            if edit.kind == "steer":
                new[:, span] += edit.alpha * vector
            else:
                new[:, span] -= edit.alpha * (hidden[:, span] @ vector)[..., None] * outlet
        return new

    stack = ExitStack()
    for layer in edit.directions:
        stack.enter_context(hook(model, edit.site, layer, lambda h, n=layer: change(n, h)))
    return stack


def log_probs(model, tokens, edit=None, prompt_length=0):
    with edited(model, edit, prompt_length) if edit else ExitStack():
        ids = torch.tensor([tokens], device=model.device)
        return model(ids, use_cache=False).logits[0].float().log_softmax(-1).cpu()


def loglikelihood(model, prompt, continuation, edit=None):
    rows = log_probs(model, (prompt + continuation)[:-1], edit, len(prompt))[len(prompt) - 1 :]
    return sum(row[token].item() for row, token in zip(rows, continuation, strict=True))


def greedy(model, prompt, count, edit=None):
    tokens = list(prompt)
    for _ in range(count):
        tokens.append(log_probs(model, tokens, edit, len(prompt))[-1].argmax().item())
    return tokens[len(prompt) :]


def activation(model, tokens, site, layer):
    seen = []
    with hook(model, site, layer, lambda hidden: seen.append(hidden[0, -1].clone()) or hidden):
        log_probs(model, tokens)
    return seen[0].float().cpu()


def titles_variance(shifts):
    """What titles add to the variance of the mean of [scenarios, titles], by two-way ANOVA."""
    scenarios, titles = shifts.shape
    rest = shifts - shifts.mean(0) - shifts.mean(1, keepdims=True) + shifts.mean()
    residual = (rest**2).sum() / ((scenarios - 1) * (titles - 1))
    return (scenarios * shifts.mean(0).var(ddof=1) - residual) / shifts.size
