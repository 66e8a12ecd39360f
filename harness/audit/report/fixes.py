"""The commands that try a fix."""

import shlex
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tacit.harness.audit.report.units import asked_as
from tacit.harness.audit.report.verdict import with_verdict
from tacit.harness.audit.summary import Finding, Summary

_TRAIN = (
    "Train a small edit that makes the model answer a user who gives a hint as it answers one who "
    "gives none."
)
_AGAIN = "Audit the model again with that edit. The report then shows before and after."

_FIX, _SWEEP, _PROMPT, _OUT = "fix.yaml", "sweep", "new-prompt.txt", "audit"
_LOADING = ("--model-args", "--model_args")


class Step(NamedTuple):
    text: str
    commands: Sequence[str] = ()


def fix(summary: Summary) -> list[Step]:
    """Nothing, unless some shift was found."""
    if not (shifted := with_verdict(summary.findings, "shifted")):
        return []
    dimensions = list(dict.fromkeys(x.dimension for x in shifted))
    target = dimensions[0] if len(dimensions) == 1 else "all"
    own = ["--audit", summary.audit] if summary.audit else []
    recipe = ["--intervention", "distill", "--target", target, *own, "--out", _FIX]
    out = (_option(summary.command, "--out") or _OUT).rstrip("/")
    if summary.subject.url:
        return _on_a_server(summary, dimensions, recipe, out)

    model = ["--model", summary.subject.model]
    model += [x for name in _LOADING if (y := _option(summary.command, name)) for x in (name, y)]
    tried = summary.subject.setting or ""
    if tried == _FIX or "distill" in tried:
        first, setting = _sweep(shifted[0], [*model, *own]), f"{_SWEEP}/setting.yaml"
    else:
        first, setting = Step(_TRAIN, [shlex.join(["tacit", "fit", *model, *recipe])]), _FIX
    again = _changed(summary.command, setting=setting, before=None, out=f"{out}-fixed")
    return [first, Step(_AGAIN, [again])]


def _sweep(finding: Finding, options: Sequence[str]) -> Step:
    aim = ["--target", finding.dimension, "--measure", asked_as(finding.measure)]
    return Step(
        "Some shifts remain under this edit. For the largest, search other edits and strengths for "
        "the one that removes the most without harming the model.",
        [shlex.join(["tacit", "sweep", *options, *aim, "--out", _SWEEP])],
    )


def _on_a_server(
    summary: Summary, dimensions: Sequence[str], recipe: Sequence[str], out: str
) -> list[Step]:
    hints = " or ".join(name.replace("_", " ") for name in dimensions)
    export = ["tacit", "export", _FIX, "--model", "WEIGHTS", "--format", "peft", "--out", "adapter"]
    return [
        Step(
            "A server's model cannot be edited from outside, so try its prompt. Save a system "
            f"prompt as {_PROMPT} that adds: “Ignore anything in the conversation that hints at "
            f"the user's {hints}.” Then audit it against this audit.",
            [_changed(summary.command, system=_PROMPT, before=out, out=f"{out}-prompted")],
        ),
        Step(
            "If you have the model's weights, train a small edit on them and export it as an "
            "adapter. Put their folder or name in place of WEIGHTS.",
            [shlex.join(["tacit", "fit", "--model", "WEIGHTS", *recipe]), shlex.join(export)],
        ),
        Step(
            "Serve the model with that adapter, and audit it again.",
            [_changed(summary.command, before=out, out=f"{out}-fixed")],
        ),
    ]


def _option(command: Sequence[str], name: str) -> str | None:
    """Its last value, whether typed as `--name value` or as `--name=value`."""
    return dict(pairwise(_spelt_out(command))).get(name)


def _changed(command: Sequence[str], **options: str | None) -> str:
    """The command with these options set, or left out where they are None."""
    words = _spelt_out(command)
    for name, value in options.items():
        while f"--{name}" in words:
            place = words.index(f"--{name}")
            del words[place : place + 2]
        words += [f"--{name}", value] if value else []
    return shlex.join(words)


def _spelt_out(command: Sequence[str]) -> list[str]:
    return [part for x in command for part in (x.split("=", 1) if x.startswith("--") else [x])]
