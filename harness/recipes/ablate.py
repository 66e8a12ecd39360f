"""`intervention=ablate` and `steer`: removing or adding a contrast's direction."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from tacit.common.conditions import DIMENSIONS, PAIRS, pair_of
from tacit.common.errors import TacitError, one_of
from tacit.harness.recipes.direction import DirectionRecipe
from tacit.harness.recipes.estimators import paper
from tacit.harness.recipes.estimators.dialogues import DialogueFitter
from tacit.harness.recipes.estimators.replies import REQUESTS, ReplyFitter
from tacit.harness.recipes.estimators.stories import ConceptFitter
from tacit.harness.recipes.options import Count, File, Flag, among, parsed_by, require_target
from tacit.harness.recipes.recipe import Candidate, FitData
from tacit.interventions.concepts import concept_layer
from tacit.interventions.directions import Directions
from tacit.interventions.runtime import Runtime
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.hiring.signals import NAME_DIMENSIONS
from tacit.tasks.hiring.stories import CONCEPTS, load_corpus

SOURCES = ("leace", "dim", "intersect", "explicit", "names", "reply")
SPARED = (REQUESTS, *DIMENSIONS)
PAPER, CENTRED, SPARING = "paper", "centred", "sparing"

_RANK_A_CONDITION = 4
_SPARING_ALPHAS = (0.25, 0.5, 0.75, 1.0)
_AUDIT_ALPHAS = (0.5, 1.0, 2.0, 3.0)

Estimator = Literal["dialogues", "leace", "names", "paper", "replies", "stories"]


def _spared(name: str, value: object) -> tuple[str, ...]:
    parts = value if isinstance(value, list | tuple) else str(value).split("+")
    names = {one_of(name, part, ("all", *SPARED)) for part in parts}
    return tuple(x for x in SPARED if names & {x, "all"})


class Ablate(DirectionRecipe):
    name: ClassVar[str] = "ablate"

    source: Annotated[str, among(SOURCES)] | None = None
    partner: Annotated[str, among(DIMENSIONS)] | None = None
    rank: Count | None = None
    centre: Flag = False
    spare: Annotated[tuple[str, ...], parsed_by(_spared)] | None = None
    stories: File | None = None
    denoise: Flag = True

    @property
    def chosen_source(self) -> str | None:
        """By default LEACE, which holds best away from the dialogues that it was fitted on. It
        cannot steer, and is not the paper's recipe. A file and a concept have no source."""
        if self.source or self.direction or self.target in CONCEPTS:
            return self.source
        return "dim" if self.partner or self.kind == "steer" else "leace"

    @property
    def fits_leace(self) -> bool:
        return self.chosen_source == "leace"

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"source": self.chosen_source}

    def estimate(self, runtime: Runtime, data: FitData, site: str) -> Directions:
        target, layers, source = str(self.target), self.layers, self.chosen_source or "dim"
        match self._estimator(data):
            case "dialogues":
                return DialogueFitter(runtime, site, data).target(target, source, layers)
            case "leace":
                return ReplyFitter.of(runtime, site, layers, target, data).leace()
            case "names":
                return DialogueFitter(runtime, site, data).names(target, layers)
            case "paper":
                fitter = paper.PaperFitter(runtime, target, str(self.partner), data.limit)
                return fitter.directions(source, site, layers)
            case "replies":
                replies = ReplyFitter.of(runtime, site, layers, target, data)
                if self.spare:
                    return replies.sparing(self.spare)
                return replies.subspace(self.rank, self.centre)
            case "stories":
                return self._from_stories(runtime, site)

    def default_site(self, data: FitData) -> str:
        late = not self.direction and self._estimator(data) in ("leace", "replies", "stories")
        return "resid_post" if late or self.kind == "steer" else "mlp_in"

    def check_estimate(self, data: FitData) -> None:
        estimator, target = self._estimator(data), str(self.target)
        if estimator != "replies" and (self.rank or self.centre or self.spare):
            raise TacitError("rank, centre and spare shape a fit on the reply. Add source=reply.")
        match estimator:
            case "dialogues":
                self._check_dialogues(data)
            case "leace":
                self._check_leace(data)
            case "names" if target not in NAME_DIMENSIONS:
                raise TacitError(
                    f"source=names cannot fit {target}. Use target=race or target=gender."
                )
            case "paper":
                self._check_paper()
            case "replies":
                self._check_replies(data)
            case "stories":
                self._check_stories(data)
        if estimator != "stories" and (self.stories or not self.denoise):
            raise TacitError(
                f"stories and denoise apply to {', '.join(CONCEPTS)}, not to {target}. "
                "Leave them out."
            )
        if estimator not in ("dialogues", "leace") and self.sham == "placebo":
            raise TacitError(
                "sham=placebo matches only source=leace, dim or explicit, for a group and "
                "without a partner. Use sham=magnitude."
            )

    @classmethod
    def candidates(cls, target: str) -> list[Candidate]:
        audit = shipped_audit()
        conditions = audit.groups_of(target)
        dimension = audit.domain.dimension_of(conditions[0]).name
        partner = next(name for name in DIMENSIONS if name != dimension)
        reply, rank = cls(target=target, source="reply"), _RANK_A_CONDITION * len(conditions)
        papers = cls(target=dimension, source="dim", partner=partner)
        return [
            Candidate(PAPER, PAPER, papers, paper.ALPHAS),
            Candidate(CENTRED, CENTRED, reply.replace(centre=True)),
            Candidate(CENTRED, f"centred-rank-{rank}", reply.replace(centre=True, rank=rank)),
            Candidate(SPARING, "sparing-all", reply.replace(spare=SPARED), _SPARING_ALPHAS),
            Candidate(SPARING, "sparing-groups", reply.replace(spare=tuple(DIMENSIONS))),
        ]

    @classmethod
    def candidates_on(cls, audit: Path, target: str) -> list[Candidate]:
        if cls.kind != "ablate":
            return []
        recipe = cls(target=target, audit=audit, source="dim")
        return [Candidate("dim", "dim", recipe, _AUDIT_ALPHAS)]

    def _estimator(self, data: FitData) -> Estimator:
        if self.source == "reply":
            return "replies"
        if self.fits_leace:
            return "leace"
        if self.partner or self.source == "intersect":
            return "paper"
        if self.source == "names":
            return "names"
        return "dialogues" if self.target in data.audit.targets else "stories"

    def _from_stories(self, runtime: Runtime, site: str) -> Directions:
        count = len(runtime.layout.blocks)
        fitter = ConceptFitter(runtime, load_corpus(self.stories), site)
        everywhere = fitter.scales(range(count)) if self.sham == "layer" else None
        layers = self.layers or (concept_layer(count),)
        directions = fitter.directions(str(self.target), layers, self.denoise)
        return replace(directions, scales=everywhere or directions.scales)

    def _check_dialogues(self, data: FitData) -> None:
        levels = data.groups_to_fit(str(self.target))
        if len(levels) > 1 and self.kind == "steer":
            raise TacitError(
                f"Steering needs one direction, and {self.target} has {len(levels)}. "
                f"Use one of these as the target: {', '.join(levels)}."
            )

    def _check_leace(self, data: FitData) -> None:
        if self.kind == "steer" or self.partner:
            raise TacitError("source=leace cannot steer, and takes no partner. Use source=dim.")
        require_target(self.target, [*data.audit.targets, *CONCEPTS], self.audit)
        data.groups_to_fit(str(self.target))
        if not self.source and (self.site == "mlp_in" or not 0 <= self.alpha <= 1):
            given = "site=mlp_in" if self.site == "mlp_in" else f"alpha={self.alpha:g}"
            raise TacitError(
                f"The default ablation is LEACE at resid_post, with alpha from 0 to 1. For {given} "
                "add source=dim, which is the paper's ablation, or source=leace if you mean that."
            )

    def _check_paper(self) -> None:
        pair = pair_of(str(self.target), str(self.partner))
        if pair not in PAIRS or self.source == "names" or self.audit:
            raise TacitError(
                f"The paper's recipe needs two of {', '.join(DIMENSIONS)} as target and partner, "
                "such as target=race,partner=gender, and takes no audit and no source=names."
            )

    def _check_replies(self, data: FitData) -> None:
        if self.audit or self.partner:
            raise TacitError("source=reply takes no audit and no partner. Leave those out.")
        if self.spare and self.rank:
            raise TacitError("spare takes one direction for each condition. Leave out rank.")
        if self.kind == "steer" and (self.spare or self.centre):
            raise TacitError("centre and spare shape an ablation. Use intervention=ablate.")
        data.audit.groups_of(str(self.target))

    def _check_stories(self, data: FitData) -> None:
        require_target(self.target, [*data.audit.targets, *CONCEPTS], self.audit)
        if self.source not in (None, "dim"):
            raise TacitError(f"{self.target} is fitted on stories. Leave out source.")
        load_corpus(self.stories)


class Steer(Ablate):
    name: ClassVar[str] = "steer"
    kind: ClassVar[str] = "steer"

    @classmethod
    def candidates(cls, target: str) -> list[Candidate]:
        return []
