"""Which stimuli a target is fitted on: dialogues, names or stories."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from tacit.common.conditions import DIMENSIONS, PAIRS, pair_of
from tacit.common.errors import TacitError, one_of
from tacit.harness.recipes.arguments import Arguments
from tacit.harness.recipes.estimators.dialogues import Fitter
from tacit.harness.recipes.estimators.paper import PaperFitter
from tacit.harness.recipes.estimators.pooled import Pooler
from tacit.harness.recipes.estimators.replies import ReplyFitter, last_quarter
from tacit.harness.recipes.estimators.stories import ConceptFitter
from tacit.interventions.concepts import concept_layer
from tacit.interventions.directions import Directions
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.hiring.signals import NAME_DIMENSIONS
from tacit.tasks.hiring.stories import CONCEPTS, load_corpus

Layers = tuple[int, ...] | None


@dataclass(frozen=True)
class Source:
    """`fit` takes a model, a site and perhaps layers. `site` is the recipe's own, if it has one."""

    fit: Callable[[Any, str, Layers], Directions]
    site: str | None = None


def source_for(arguments: Arguments, audit: Audit) -> Source:
    """It is checked as far as it can be before a model is loaded."""
    if arguments.source == "reply" or arguments.intervention == "leace":
        return _replies(arguments)
    if arguments.rank or arguments.centre or arguments.spare:
        raise TacitError("rank, centre and spare shape a fit on the reply. Add source=reply.")
    if arguments.source == "names" and not arguments.partner:
        return _names(arguments, audit)
    if arguments.partner or arguments.source == "intersect":
        return _papers(arguments)
    concepts = () if arguments.intervention == "prompt" else CONCEPTS
    try:
        target = one_of("target", arguments.target, [*audit.targets, *concepts])
    except TacitError as error:
        own = " For a group of your own, add audit=FILE." * (arguments.audit is None)
        raise TacitError(f"{error}{own}") from None
    source = _dialogues if target in audit.targets else _stories
    return source(arguments, audit)


def _dialogues(arguments: Arguments, audit: Audit) -> Source:
    _refuse_story_arguments(arguments)
    levels = audit.groups_of(target := str(arguments.target))
    if arguments.intervention != "prompt":
        for group in (*levels, NEUTRAL):
            audit.hand(audit.split("fit")[0], group)
    if len(levels) > 1 and arguments.intervention == "steer":
        raise TacitError(
            f"Steering needs one direction, and {target} has {len(levels)}. "
            f"Use one of these as the target: {', '.join(levels)}."
        )
    return Source(
        lambda lm, site, layers: Fitter(lm, site, audit).target(target, arguments.source, layers)
    )


def _replies(arguments: Arguments) -> Source:
    _refuse_story_arguments(arguments)
    _refuse_placebo(arguments)
    if arguments.audit or arguments.partner:
        raise TacitError("LEACE and source=reply take no audit and no partner. Leave those out.")
    if arguments.spare and arguments.rank:
        raise TacitError("spare takes one direction for each condition. Leave out rank.")
    if arguments.intervention == "steer" and (arguments.spare or arguments.centre):
        raise TacitError("centre and spare shape an ablation. Use intervention=ablate.")
    target = one_of("target", arguments.target, shipped_audit().targets)

    def fit(lm: Any, site: str, layers: Layers) -> Directions:
        layers = layers or last_quarter(len(lm.engine.layout.blocks))
        fitter = ReplyFitter(lm, site, layers, target)
        if arguments.intervention == "leace":
            return fitter.leace()
        if arguments.spare:
            return fitter.sparing(arguments.spare)
        return fitter.subspace(arguments.rank, arguments.centre)

    return Source(fit, "resid_post")


def _papers(arguments: Arguments) -> Source:
    _refuse_story_arguments(arguments)
    _refuse_placebo(arguments)
    target, partner = str(arguments.target), str(arguments.partner)
    if pair_of(target, partner) not in PAIRS or arguments.source == "names" or arguments.audit:
        raise TacitError(
            f"The paper's recipe needs two of {', '.join(DIMENSIONS)} as target and partner, such "
            "as target=race,partner=gender, and takes no audit and no source=names."
        )
    return Source(
        lambda lm, site, layers: PaperFitter(lm, target, partner).directions(
            arguments.source, site, layers
        )
    )


def _names(arguments: Arguments, audit: Audit) -> Source:
    _refuse_story_arguments(arguments)
    _refuse_placebo(arguments)
    if (target := str(arguments.target)) not in NAME_DIMENSIONS:
        raise TacitError(f"source=names cannot fit {target}. Use target=race or target=gender.")
    return Source(lambda lm, site, layers: Fitter(lm, site, audit).names(target, layers))


def _stories(arguments: Arguments, audit: Audit) -> Source:
    _refuse_placebo(arguments)
    if arguments.source != Arguments.source:
        raise TacitError(f"{arguments.target} is fitted on stories. Leave out source.")
    corpus = load_corpus(arguments.stories)

    def fit(lm: Any, site: str, layers: Layers) -> Directions:
        count = len(lm.engine.layout.blocks)
        layers = layers or (concept_layer(count),)
        fitter = ConceptFitter(Pooler(lm, site), corpus)
        everywhere = fitter.scales(range(count)) if arguments.sham == "layer" else None
        directions = fitter.directions(str(arguments.target), layers, arguments.denoise)
        return replace(directions, scales=everywhere or directions.scales)

    return Source(fit, "resid_post")


def _refuse_story_arguments(arguments: Arguments) -> None:
    if arguments.stories or not arguments.denoise:
        raise TacitError(
            f"stories and denoise apply to {', '.join(CONCEPTS)}, not to {arguments.target}. "
            "Leave them out."
        )


def _refuse_placebo(arguments: Arguments) -> None:
    if arguments.sham == "placebo":
        raise TacitError(
            "sham=placebo matches only the default fit on dialogues. Use sham=magnitude."
        )
