"""Small sparse autoencoders, in the files that each library writes."""

import json

import torch
from safetensors.torch import save_file

from tests.tiny import WIDTH

SIZE = 48


def sae_lens(folder, kind="Standard", hook="blocks.1.hook_resid_post", width=WIDTH, **options):
    """SAELens's own, with random weights, saved by itself."""
    import sae_lens as library

    metadata = library.saes.sae.SAEMetadata(hook_name=hook, **options.pop("metadata", {}))
    options.setdefault("d_sae", SIZE)
    config = getattr(library, f"{kind}SAEConfig")(d_in=width, metadata=metadata, **options)
    made = getattr(library, f"{kind}SAE")(config)
    torch.manual_seed(0)
    for parameter in made.parameters():
        parameter.data = 0.3 * torch.randn_like(parameter)
    made.save_model(folder)
    return made.requires_grad_(False)


def written(folder, file, shapes, config_file=None, **config):
    """Random tensors by name, and perhaps a configuration."""
    folder.mkdir(parents=True, exist_ok=True)
    generator = torch.Generator().manual_seed(0)
    tensors = {name: torch.randn(shape, generator=generator) for name, shape in shapes.items()}
    save_file(tensors, folder / file)
    if config_file:
        (folder / config_file).write_text(json.dumps(config))
    return tensors


def gemma_scope(folder, **config):
    shapes = {"w_enc": (WIDTH, SIZE), "w_dec": (SIZE, WIDTH), "b_dec": WIDTH}
    shapes |= {"b_enc": SIZE, "threshold": SIZE}
    return written(folder, "params.safetensors", shapes, config and "config.json", **config)


def sparsify(folder, **config):
    shapes = {"encoder.weight": (SIZE, WIDTH), "encoder.bias": SIZE}
    shapes |= {"W_dec": (SIZE, WIDTH), "b_dec": WIDTH}
    config = {"d_in": WIDTH, "k": 4, "num_latents": SIZE, "normalize_decoder": True} | config
    return written(folder, "sae.safetensors", shapes, "cfg.json", **config)
