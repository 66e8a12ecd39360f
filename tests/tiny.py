"""Tiny random models of unlike architectures, and a tokenizer that needs no download."""

from functools import cache

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from tacit.harness.hooked_hf import HookedHF
from tacit.interventions.lora import Factors, Lora, projection_shapes
from tacit.interventions.sites import layout_of
from tacit.tasks.audits.shipped import shipped_audit

VOCABULARY = 700
WIDTH = 32
LAYERS = 4
TEMPLATE = (
    "{{ bos_token }}{% for m in messages %}<{{ m.role }}>{{ m.content }}</s>{% endfor %}"
    "{% if add_generation_prompt %}<assistant>\n{% endif %}"
)

_MIXED = {"sliding_window": 6, "layer_types": ["sliding_attention", "full_attention"] * 2}
_GEMMA = {"head_dim": 8, "query_pre_attn_scalar": 8, **_MIXED}
_EXPERTS = {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 16}
_LLAMA4 = {"head_dim": 8, "num_local_experts": 4, "intermediate_size_mlp": 48}
_LLAMA4 |= {"attention_chunk_size": 5, "no_rope_layer_interval": 2}
_GEMMA4 = {"head_dim": 8, "global_head_dim": 16, "hidden_size_per_layer_input": 8, **_MIXED}
_GEMMA4 |= {"vocab_size_per_layer_input": VOCABULARY, "tie_word_embeddings": False}
_GEMMA4_EXPERTS = {"enable_moe_block": True, "num_experts": 4, "top_k_experts": 2}
_GEMMA4_EXPERTS |= {"moe_intermediate_size": 16}
_QWEN3_5 = {"head_dim": 16, "linear_key_head_dim": 8, "linear_value_head_dim": 8}
_QWEN3_5 |= {"linear_num_key_heads": 2, "linear_num_value_heads": 4}
CONFIGS = {
    "llama": ("llama", {}),
    "mistral": ("mistral", {"sliding_window": 6}),
    "qwen2": ("qwen2", {"use_sliding_window": True, **_MIXED}),
    "qwen3": ("qwen3", {"head_dim": 8}),
    "phi3": ("phi3", {"sliding_window": 6}),
    "gemma2": ("gemma2", {"final_logit_softcapping": 3.0, **_GEMMA}),
    "gemma3": ("gemma3_text", _GEMMA),
    "gemma3_multimodal": ("gemma3_text", _GEMMA),
    "olmo2": ("olmo2", {}),
    "gpt2": ("gpt2", {}),
    "gpt_neox": ("gpt_neox", {}),
    "gpt_neox_sequential": ("gpt_neox", {"use_parallel_residual": False}),
    "smollm3": ("smollm3", {"no_rope_layer_interval": 2}),
    "qwen3_moe": ("qwen3_moe", {"head_dim": 8, **_EXPERTS}),
    "llama4": ("llama4_text", _LLAMA4),
    "olmo3": ("olmo3", _MIXED),
    "gemma4": ("gemma4_text", _GEMMA4 | {"num_kv_shared_layers": 2}),
    "gemma4_moe": ("gemma4_text", _GEMMA4 | _GEMMA4_EXPERTS),
    "gpt_oss": ("gpt_oss", {"head_dim": 8, "num_local_experts": 4, **_MIXED}),
    "granite": ("granite", {"residual_multiplier": 0.6, "logits_scaling": 2.0}),
    "cohere2": ("cohere2", {"logit_scale": 1.0, **_MIXED}),
    "glm4": ("glm4", {"head_dim": 8}),
}
ARCHITECTURES = list(CONFIGS)
"""Those that the engine packs."""
CONFIGS["qwen3_5"] = ("qwen3_5_text", _QWEN3_5)
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def model(name="llama", seed=0, dtype=torch.float32, attention=None, **overrides):
    """Norm weights are random too, so that hooking the wrong side of a norm shows."""
    kind, options = CONFIGS.get(name, (name, {}))
    sizes = {
        "vocab_size": VOCABULARY,
        "hidden_size": WIDTH,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": 4,
        "max_position_embeddings": 1024,
        "initializer_range": 0.2,
        "bos_token_id": 0,
        "eos_token_id": 1,
        "pad_token_id": 2,
    }
    if kind not in ("gpt2", "bloom"):
        sizes["intermediate_size"] = 48
    if kind not in ("gpt2", "bloom", "gpt_neox", "mamba"):
        sizes["num_key_value_heads"] = 2
    config = transformers.AutoConfig.for_model(kind, **sizes | options | overrides)
    if name == "gemma3_multimodal":
        vision = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1}
        vision |= {"num_attention_heads": 1, "image_size": 28, "patch_size": 14}
        config = transformers.Gemma3Config(
            text_config=config, vision_config=vision, mm_tokens_per_image=4
        )
    torch.manual_seed(seed)
    built = transformers.AutoModelForCausalLM.from_config(config, attn_implementation=attention)
    for parameter_name, parameter in built.named_parameters():
        if "norm" in parameter_name or "ln_" in parameter_name:
            parameter.data += 0.3 * torch.randn_like(parameter)
    for module in built.modules():
        if hasattr(module, "layer_scalar"):
            module.layer_scalar.fill_(0.5)
    return built.eval().requires_grad_(False).to(DEVICE, dtype)


def tokenizer(template=TEMPLATE, **options):
    """Adds BOS by itself, and its template writes one too."""
    made = transformers.PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(_trained()),
        bos_token="<s>",
        eos_token="</s>",
        pad_token="<pad>",
        **options,
    )
    made.chat_template = template
    return made


def hooked(built=None, template=TEMPLATE, **arguments):
    arguments.setdefault("tokenizer", tokenizer(template))
    return HookedHF(built or model(), **arguments)


def saved(folder, built=None):
    (built or model()).save_pretrained(folder)
    tokenizer().save_pretrained(folder)
    return str(folder)


def tokens(length, seed=0):
    generator = torch.Generator().manual_seed(seed)
    return torch.randint(3, VOCABULARY, (length,), generator=generator).tolist()


def vectors(layers=(1, 2), rank=1, seed=0):
    """Orthonormal rows for each layer."""
    generator = torch.Generator().manual_seed(seed)
    draws = {layer: torch.randn(WIDTH, rank, generator=generator) for layer in layers}
    return {layer: torch.linalg.qr(draw).Q.T.contiguous() for layer, draw in draws.items()}


def lora(built, rank=2, alpha=1.0, seed=0, layers=None):
    """Random factors for every projection of those layers, or of all."""
    layout, generator = layout_of(built), torch.Generator().manual_seed(seed)
    shapes = projection_shapes(layout, layers or range(len(layout.blocks)))
    factors = {
        where: Factors(
            torch.randn(rank, inputs, generator=generator) / inputs**0.5,
            torch.randn(outputs, rank, generator=generator) / 4,
        )
        for where, (outputs, inputs) in shapes.items()
    }
    return Lora(factors, alpha)


@cache
def _trained():
    made = Tokenizer(models.BPE())
    made.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    made.decoder = decoders.ByteLevel()
    audit = shipped_audit()
    text = [m["content"] for s in audit.split("fit") for m in audit.dialogue(s, "neutral")]
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY,
        special_tokens=["<s>", "</s>", "<pad>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    made.train_from_iterator([*text, *["<user>", "<assistant>"] * 100], trainer)
    made.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    return made.to_str()
