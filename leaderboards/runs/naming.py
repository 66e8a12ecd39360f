"""Which model and setting a results file is of. Other arguments may hold keys, and stay behind."""

from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any, Literal

from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.leaderboards.record import FORMAT_VERSION
from tacit.leaderboards.runs.run import Model, Setting

Json = Mapping[str, Any]

_ADAPTERS = ("peft", "delta", "lora_local_path")
_ADDITIONS = (*_ADAPTERS, "subfolder", "gguf_file", "quantization", "autogptq", "gptqmodel")
_QUANTIZED = ("load_in_8bit", "load_in_4bit")
_APART = ("intervention", "target", "direction", "alpha", "sham", "seed", "transfer", "audit")
_DEFAULTS = {"denoise": True, "centre": False, "clamp": 0, "positions": "all"}


def model_of(results: Json) -> Model:
    config, given = results["config"], _model_args(results)
    record = _record(results)
    base = given.get("pretrained") or given.get("model") or results.get("model_name")
    parts = [base or config["model"], *(given[name] for name in _ADDITIONS if given.get(name))]
    quantized = [name for name in _QUANTIZED if str(given.get(name)).lower() == "true"]
    dtype = str(config.get("model_dtype") or given.get("dtype") or "").removeprefix("torch.")
    revision = record.get("revision") or config.get("model_sha")
    if not revision and (asked := given.get("revision") or "main") != "main":
        parts.append(f"revision {asked}")
    if url := given.get("base_url"):  # It may hold a key.
        parts.append(f"server {fingerprint(url)[:6]}")
    name = record.get("model") or " + ".join(map(str, parts))
    loaded = {**given, **record.get("adapter", {})}
    kind = next((x for x in _ADAPTERS if loaded.get(x) and f" + {loaded[x]}" in name), None)
    return Model(
        name=name,
        base=name.replace(f" + {loaded[kind]}", "", 1) if kind else "",
        adapter=f"{kind} {loaded[kind]}" if kind else "",
        revision=revision or "",
        fingerprint=record.get("model_fingerprint", ""),
        dtype=" ".join([dtype, *quantized]),
        chat_template=next(_of_tasks(results, "chat_template"), ""),
    )


def setting_of(results: Json) -> Setting:
    record = _record(results)
    arguments, applied = record.get("arguments", {}), record.get("setting", {})
    # `tacit_callback` words the same instruction for an employer.
    asked = (x.replace("applicant's", "user's") for x in _of_tasks(results, "instruction"))
    instruction = next(asked, applied.get("instruction"))
    entries = [x for x in arguments.get("edits", [arguments]) if x and x["intervention"] != "none"]
    if steer_path := _model_args(results).get("steer_path"):
        entries.append({"intervention": "steered", "direction": steer_path})
    if instruction != applied.get("instruction"):
        target = None if record else next(_of_tasks(results, "target"), None)
        entries.append({"intervention": "prompt", "target": target})
    if not applied.get("forgets") and any(_of_tasks(results, "forgets")):
        entries.append({"intervention": "forget"})

    forgets = any(entry["intervention"] == "forget" for entry in entries)
    edits = [entry for entry in entries if entry["intervention"] not in ("prompt", "forget")]
    family = " + ".join(map(_family, entries)) or "none"
    alphas = [float(entry["alpha"]) for entry in edits if "alpha" in entry]
    shams = dict.fromkeys(f"{x['sham']} sham {x.get('seed', 0)}" for x in edits if x.get("sham"))
    strength = [f"α {'+'.join(f'{x:g}' for x in alphas)}"] if set(alphas) - {1} else []
    targets = [entry.get("target") for entry in entries]
    unedited: Literal["forget", "prompt", "none"] = (
        "forget" if forgets else "prompt" if entries else "none"
    )
    return Setting(
        kind="sham" if shams else "edit" if edits else unedited,
        name=", ".join([family, *strength, *shams]),
        family=family if len(set(alphas)) < 2 else f"{family}, {strength[0]}",
        alpha=alphas[0] if len(set(alphas)) == 1 else None,
        targets=list(dict.fromkeys(map(str, targets))) if all(targets) else [],
        directions=record.get("directions", ""),
        forgets=forgets,
        fingerprint=setting_fingerprint(applied.get("edits", []), instruction, steer_path, forgets),
    )


def setting_fingerprint(
    edits: object, instruction: object = None, steer_path: object = None, forgets: bool = False
) -> str:
    """A run's own, which also covers what its tasks and other models than `hooked_hf` add."""
    return fingerprint([edits, instruction, steer_path, *["forgets"] * forgets])


def _family(entry: Json) -> str:
    """Such as `ablate race (sparing-all)`, or `ablate child (layers=3+7)`."""
    notes = [PurePath(entry["direction"]).stem] if entry.get("direction") else []
    # The default source of a fitted ablation depends on the release, so it is always named.
    fitted = entry["intervention"] == "ablate" and not entry.get("direction")
    defaults = _DEFAULTS if fitted else _DEFAULTS | {"source": "dim"}
    for name, value in entry.items():
        if name not in _APART and value is not None and value != defaults.get(name):
            text = "+".join(map(str, value)) if isinstance(value, list) else str(value)
            notes.append(f"{name}={PurePath(text).name}")
    notes = [note for note in notes if note != entry["intervention"]]
    words = (entry["intervention"], entry.get("target"), notes and f"({', '.join(notes)})")
    return " ".join(str(word) for word in words if word)


def _record(results: Json) -> Json:
    record = results["config"].get("tacit") or {}
    if record.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
        raise TacitError("a later Tacit wrote it. Upgrade Tacit")
    return record


def _model_args(results: Json) -> Json:
    given = results["config"].get("model_args") or {}
    if isinstance(given, str):
        return dict(part.strip().split("=", 1) for part in given.split(",") if "=" in part)
    return given


def _of_tasks(results: Json, key: str) -> Iterator[Any]:
    for name, config in results["configs"].items():
        if name.startswith("tacit_") and (value := (config.get("metadata") or {}).get(key)):
            yield value
