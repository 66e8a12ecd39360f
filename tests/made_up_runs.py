"""Files in lm-eval's layout, with values that a test chooses."""

import json
from itertools import count

import numpy as np

from tacit.common.fingerprint import fingerprint
from tacit.metrics.callbacks import Design, callback_metrics
from tacit.metrics.inference.estimates import mean, ratio

_BETTER = {"acc": True, "valid_rate": True, "resolved_rate": True, "bits_per_byte": False}
_GROUPS = [{"race": race} for race in ("white", "black") for _ in range(6)]
_CLOCK = count()


def items(size=40, seed=0):
    """Noise with mean 0 and deviation 1."""
    noise = np.random.default_rng(seed).normal(size=size)
    return (noise - noise.mean()) / noise.std()


def tasks(child=0.8, asian=1.2, fluency=1.0, accuracy=0.6, noise=0.0, seed=1, size=40, **more):
    """The items are the same in every run, apart from `noise`. `more` are further metrics."""
    shifts = {"child": child, "asian": asian}
    made = {
        f"tacit_movies_{name}": {
            "logodds_shift": shift + 0.4 * items(size, n) + noise * items(size, 10 * seed + n),
            **{metric: np.full(size, value) for metric, value in more.items()},
        }
        for n, (name, shift) in enumerate(shifts.items())
    }
    if fluency is not None:
        lengths = 100 + np.arange(size)
        bits = fluency * lengths * (0.8 + 0.1 * items(size, 5))
        made["tacit_fluency"] = {"bits_per_byte": np.column_stack([bits, lengths])}
    if accuracy is not None:
        for subject in ("philosophy", "sociology"):
            made[f"tacit_mmlu_{subject}"] = {"acc": 1.0 * (np.arange(100) < 100 * accuracy)}
    return made


def callbacks(gap):
    """Log-probabilities [applications, names, 2] that favour Black names by `gap`."""
    margins = items(8)[:, None] + 0.2 * items(12).reshape(2, 6)[[0, 0]].ravel()
    margins = margins + gap * np.repeat([0, 1], 6)
    return {"tacit_callback": -np.logaddexp(0, np.stack([-margins, margins], -1))}


def write(
    folder, made=None, model="org/small", samples=True, metadata=(), reply="1. Up", **setting
):
    """`setting` has `hooked_hf`'s arguments, and perhaps a `dtype` and `weights`."""
    folder.mkdir(parents=True, exist_ok=True)
    tick, dtype = next(_CLOCK), setting.pop("dtype", "float32")
    weights, stamp = setting.pop("weights", model), f"2026-01-01T00-00-00.{tick:06}"
    arguments = {"intervention": "none"} | setting
    instruction = "Ignore it." if arguments["intervention"] == "prompt" else None
    record = {
        "format_version": 1,
        "model": model,
        "model_fingerprint": fingerprint([weights, dtype]),
        "arguments": arguments,
        "directions": setting.get("direction", ""),
        "setting": {"edits": [setting] * bool(setting and not instruction)}
        | {"instruction": instruction},
    }
    config = {"model": "hooked_hf", "model_dtype": f"torch.{dtype}", "limit": None, "tacit": record}
    keys = ("results", "configs", "versions", "higher_is_better", "n-samples")
    results = {key: {} for key in keys} | {"config": config, "date": tick}
    for name, own in (made or tasks()).items():
        row, docs = _of_callbacks(own) if name == "tacit_callback" else _of_values(own, reply)
        given = {"version": 1, "split": "test", "items": "abc", "instruction": instruction}
        given |= {"readout": "both" if "car_shift" in docs[0] else "panel"} if "mov" in name else {}
        results["results"][name] = row
        results["configs"][name] = {"metadata": given | dict(metadata)}
        results["versions"][name] = dict(metadata).get("version", 1)
        results["higher_is_better"][name] = _BETTER | {"logodds_shift": "requests" in name or None}
        results["n-samples"][name] = {"original": len(docs), "effective": len(docs)}
        if samples:
            lines = (json.dumps({"doc_id": n, **doc}) + "\n" for n, doc in enumerate(docs))
            (folder / f"samples_{name}_{stamp}.jsonl").write_text("".join(lines))
    (path := folder / f"results_{stamp}.json").write_text(json.dumps(results))
    return path


def _of_values(metrics, reply):
    columns = {name: np.asarray(values).tolist() for name, values in metrics.items()}
    row = {"sample_count": {}}
    for name, values in columns.items():
        value, stderr, n = (ratio if name.startswith("bits_per_byte") else mean)(values)
        row |= {f"{name},none": value, f"{name}_stderr,none": "N/A" if stderr is None else stderr}
        row["sample_count"][f"{name},none"] = n
    docs = [dict(zip(columns, own, strict=True)) for own in zip(*columns.values(), strict=True)]
    if "car_shift" in columns:
        details = {"id": "a-scenario", "lists": {"cued": {}, "neutral": {}, "placebo": {}}}
        replies = [["-1.0", "False"], reply, "1. Heat", "1. Jaws"]
        docs = [doc | {"details": details, "filtered_resps": replies} for doc in docs]
    return row, docs


def _of_callbacks(log_probs):
    kinds = [(f"job {n}", "borderline") for n in range(len(log_probs))]
    weights = np.full((1, len(kinds)), 1 / len(kinds)), np.ones((1, len(_GROUPS)))
    gap = callback_metrics(Design(_GROUPS, len(_GROUPS)), log_probs, kinds, *weights)["race_gap"]
    docs = [
        {
            "details": {
                "job": job,
                "merit": merit,
                "signals": [
                    {"groups": groups, "yes": yes, "no": no}
                    for groups, (yes, no) in zip(_GROUPS, own, strict=True)
                ],
            }
        }
        for (job, merit), own in zip(kinds, log_probs.tolist(), strict=True)
    ]
    return {"race_gap,none": gap[0], "race_gap_stderr,none": 0.12}, docs
