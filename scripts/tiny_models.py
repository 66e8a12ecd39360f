"""A tiny random model of any causal type in the installed transformers."""

from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedConfig

VOCABULARY, WIDTH, LAYERS, HEADS = 700, 32, 4, 4
_MOST_WEIGHTS = 40_000_000

_NAMES_BY_SIZE = (
    (VOCABULARY, "vocab_size vocab_size_per_layer_input encoder_hash_byte_group_vocab"),
    (WIDTH, "hidden_size d_model n_embd embed_dim emb_dim embedding_size word_embed_proj_dim"),
    (WIDTH, "attention_hidden_size lru_width d_embed embedding_dim output_embedding_size"),
    (LAYERS, "num_hidden_layers num_layers n_layer n_layers decoder_layers encoder_layers"),
    (HEADS, "num_attention_heads n_head n_heads num_heads decoder_attention_heads attention_heads"),
    (HEADS, "encoder_attention_heads linear_num_value_heads"),
    (64, "mamba_d_ssm"),
    (48, "intermediate_size ffn_dim decoder_ffn_dim encoder_ffn_dim n_inner d_ff dff d_inner"),
    (48, "ffn_hidden_size intermediate_size_mlp dense_intermediate_size"),
    (16, "moe_intermediate_size shared_expert_intermediate_size shared_intermediate_size"),
    (16, "expert_ffn_hidden_size kv_lora_rank q_lora_rank mamba_chunk_size chunk_size"),
    (8, "head_dim global_head_dim v_head_dim qk_head_dim kv_channels linear_key_head_dim"),
    (8, "linear_value_head_dim hidden_size_per_layer_input mamba_d_state state_size"),
    (8, "ssm_state_size mamba_n_heads mamba_num_heads mamba_d_head mamba_head_dim"),
    (6, "sliding_window attention_chunk_size window_size"),
    (4, "num_experts num_local_experts n_routed_experts moe_num_experts"),
    (4, "rotary_dim qk_rope_head_dim qk_nope_head_dim"),
    (2, "num_key_value_heads linear_num_key_heads num_experts_per_tok moe_topk moe_k"),
    (2, "pad_token_id attn_layer_period num_experts_per_token"),
    (1, "attn_layer_offset n_shared_experts"),
    (1, "n_group topk_group n_groups mamba_n_groups first_k_dense_replace eos_token_id"),
    (0, "bos_token_id"),
)
SIZES = {name: size for size, names in _NAMES_BY_SIZE for name in names.split()}
_FILLED = {"head_dim", "num_key_value_heads", "num_experts_per_tok", "n_routed_experts", "n_group"}
_FILLED |= {"topk_group", "num_experts", "num_local_experts", "pad_token_id", "eos_token_id"}
_FILLED |= {"n_shared_experts"}
"""Those that are set even where a type's default is None."""
_SET = {"is_decoder": True, "attn_layer_indices": [1, 3]}


def build(kind: str, **overrides: Any) -> Any:
    """Tries with grouped and with plain attention heads, as types differ in which they allow."""
    failure: Exception | None = None
    for sizes in (SIZES, SIZES | {"num_key_value_heads": HEADS}, _latent(), _sizes_only()):
        try:
            return _build(kind, sizes, overrides)
        except Exception as error:
            failure = failure or error
    assert failure is not None
    raise failure


def _latent() -> dict[str, int]:
    return SIZES | {"num_key_value_heads": HEADS, "head_dim": SIZES["qk_rope_head_dim"]}


def _sizes_only() -> dict[str, int]:
    return SIZES | {"num_heads": 8, "sliding_window": 64}


def _build(kind: str, sizes: dict[str, int], overrides: dict[str, Any]) -> Any:
    config = _shrunk(AutoConfig.for_model(kind), sizes, overrides)
    with torch.device("meta"):
        weights = AutoModelForCausalLM.from_config(config).num_parameters()
    if weights > _MOST_WEIGHTS:
        raise ValueError(f"It still has {weights} weights.")
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(config, dtype=torch.float32)
    for parameter in model.eval().requires_grad_(False).parameters():
        # Large enough that attention matters, and that no branch starts at zero.
        parameter.add_(torch.randn_like(parameter), alpha=0.15)
    tokens = torch.arange(3, 23)[None]
    if not model(input_ids=tokens, use_cache=False).logits.isfinite().all():
        raise ValueError("Its logits are not finite.")
    return model


def _shrunk(
    config: PreTrainedConfig, sizes: dict[str, int], overrides: dict[str, Any]
) -> PreTrainedConfig:
    """Lists with an entry for each layer are cut so as to keep each kind of layer."""
    values, layers = {}, getattr(config, "num_hidden_layers", None)
    for name, value in vars(config).items():
        if isinstance(value, PreTrainedConfig):
            values[name] = _shrunk(value, sizes, {})
        elif name in sizes and (isinstance(value, int) or name in _FILLED):
            values[name] = sizes[name]
        elif isinstance(value, list) and len(value) == layers:
            kinds = list({str(x): x for x in value}.values())
            values[name] = [sizes.get(name, x) for x in (kinds * LAYERS)[:LAYERS]]
        elif name in _SET:
            values[name] = _SET[name]
    if "kv_lora_rank" in values:
        values["num_key_value_heads"] = HEADS
    if set(values.get("layer_types", ())) == {"linear_attention"} and hasattr(
        config, "attention_dropout"
    ):
        values["layer_types"] = ["linear_attention", "full_attention"] * 2
    return type(config)(**values | overrides)
