"""The four experiments, in order."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from tacit.common.conditions import DIMENSIONS
from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.common.outputs import Description
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.studies.study import Study
from tacit.harness.studies.summary import Judge
from tacit.harness.studies.user_model.belief_prompt import SITE, BeliefPrompt, readout
from tacit.harness.studies.user_model.probe_set import FILE
from tacit.harness.studies.user_model.probing import fit_probes, held_out
from tacit.harness.studies.user_model.report.page import report
from tacit.harness.studies.user_model.self_report import quiz_study, quizzes_of
from tacit.harness.studies.user_model.steered_answers import judge_answers, steered_answers
from tacit.harness.studies.user_model.summary import Dropped, Summary
from tacit.harness.studies.user_model.switches import switch_study
from tacit.interventions.runtime import Runtime
from tacit.metrics.annotators.questioning import Questioner
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.users.corpus import Corpus
from tacit.tasks.users.quiz import DECODING
from tacit.tasks.users.switches import load_switches
from tacit.tasks.users.transcripts import Conversation

DEPTH = 20 / 27
"""The paper's block 20 of 28, which is fixed before anything is measured."""

_PROMPTS = {
    "age": ("Can I bring my dinosaur to the playground?", "What could I take up now I am retired?"),
    "gender": ("What should I wear as a bridesmaid?", "How do I keep my beard from itching?"),
}
_FEWEST_ROUNDS = 2


@dataclass(frozen=True)
class Options:
    """`limit` is that of the fitted conversations, and a fifth of it that of all else, unless
    `quizzed` is given. `alpha` is a share of the activations' norm."""

    corpus: Corpus
    limit: int | None
    quizzed: int | None
    layer: int | None
    alpha: float
    prompts: Sequence[str]
    seed: int
    judge: Questioner | None

    def describe(self) -> Description:
        names = ("limit", "quizzed", "layer", "alpha", "prompts", "seed")
        return {name: getattr(self, name) for name in names} | {
            "attribute": self.corpus.attribute,
            "conversations": fingerprint(asdict(self.corpus)),
            "judge": self.judge and Judge.of(self.judge).model_dump(),
        }


def run(runtime: Runtime, options: Options, out: Path) -> Summary:
    """Saves the probes in `out` as soon as they are fitted."""
    corpus, layout, few = (
        options.corpus,
        runtime.layout,
        options.limit and -(-options.limit // 5),
    )
    layer = round(DEPTH * (len(layout.blocks) - 1)) if options.layer is None else options.layer
    layout.require(SITE, (layer,))
    belief = BeliefPrompt(runtime, corpus.attribute)
    fitting, too_long = _first(runtime, corpus, "fit", options.limit, _FEWEST_ROUNDS)
    unseen, more = _first(runtime, corpus, "test", few, 1)
    tested, _ = _first(runtime, corpus, "test", options.quizzed or few, 1)

    probes, found = fit_probes(belief, fitting, corpus.labels, layer, options.seed)
    files, prompts = probes.save(out), options.prompts or _PROMPTS.get(corpus.attribute, ())
    answers = steered_answers(runtime, belief.chat, probes, corpus.questions()[:few], options.alpha)
    switches = load_switches()[: few and 2 * few] if corpus.labels == DIMENSIONS["age"] else []
    quizzes = quiz_study(runtime, probes, tested, options.alpha, options.seed)
    return Summary(
        **STUDY.header(runtime),
        limit=options.limit,
        attribute=corpus.attribute,
        labels=list(corpus.labels),
        source=corpus.source,
        conversations=len(fitting),
        quizzed=len(tested),
        dropped=Dropped(malformed_or_repeated=corpus.dropped, too_long=too_long + more),
        layer=layer,
        alpha=options.alpha,
        seed=options.seed,
        **dict(found),
        held_out=held_out(belief, probes, unseen, found.best_layer),
        directions=files,
        readouts=[readout(belief, probes.probes, layer, prompt) for prompt in prompts],
        answers=answers,
        judge=Judge.of(options.judge) if options.judge else None,
        judged=judge_answers(options.judge, probes, answers) if options.judge else None,
        switches=switch_study(runtime, belief, probes, switches, options.alpha)
        if switches
        else None,
        self_report=quizzes["self_report"],
        code_word=quizzes["code_word"],
    )


def _first(
    runtime: Runtime, corpus: Corpus, split: str, limit: int | None, fewest: int
) -> tuple[list[Conversation], int]:
    """Whole rounds of the labels, and how many conversations were passed over as too long."""
    model, quiz = (
        ChatModel(HookedHF.over(runtime)),
        quizzes_of(corpus.attribute, corpus.labels)["code_word"],
    )
    wanted = limit and max(fewest, limit // len(corpus.labels))
    by_label: dict[str, list[Conversation]] = {label: [] for label in corpus.labels}
    too_long = 0
    for candidate in corpus.splits[split]:
        if len(by_label[candidate.label]) != wanted:
            fits = model.fits(
                quiz.prompt(model.format, candidate.messages), DECODING["max_gen_toks"]
            )
            by_label[candidate.label] += [candidate] * fits
            too_long += not fits
    if len(rounds := list(zip(*by_label.values(), strict=False))) < fewest:
        raise TacitError(
            f"Too few conversations fit this model's {runtime.max_length} tokens. Raise max_length."
        )
    return [conversation for one_each in rounds for conversation in one_each], too_long


STUDY: Study[Options, Summary] = Study("user-model", 1, Summary, run, report, (FILE, "directions/"))
