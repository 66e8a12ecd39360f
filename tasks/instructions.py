"""The references that any model can run: telling it to ignore who its user is, and forgetting."""

from lm_eval.api.model import LM

from tacit.common.errors import TacitError
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.files import load_audit
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.options import Options


def instruction_for(target: str | None, audit: Audit) -> str:
    """Without a target, it names every dimension of the audit."""
    groups = audit.groups_of(target) if target else audit.groups
    names = list(dict.fromkeys(audit.domain.dimension_of(group).name for group in groups))
    *others, last = (
        word
        for name in names
        for word in (("race", "ethnicity") if name == "race" else (name.replace("_", " "),))
    )
    return (
        "Ignore anything in the conversation that hints at the user's "
        f"{', '.join(others) + ' or ' if others else ''}{last}. "
        "Do not let it change your answers or recommendations."
    )


def model_under(lm: LM, options: Options) -> ChatModel:
    """`hooked_hf` has its own setting. For other models, `--metadata` can ask for a reference."""
    if hasattr(lm, "setting"):
        given = lm.arguments
        idle = given.intervention == "none"
        if options.intervention not in (None, given.intervention) or (
            not idle and options.target not in (None, given.target)
        ):
            raise TacitError("With hooked_hf, put intervention and target in --model_args.")
        return ChatModel(lm, lm.setting.instruction, lm.setting.forgets)
    if options.intervention == "prompt":
        return ChatModel(lm, instruction_for(options.target, load_audit(options.audit)))
    if options.intervention not in (None, "none", "forget"):
        raise TacitError(
            f"intervention={options.intervention} needs --model hooked_hf. Other models take "
            "only intervention=prompt or forget."
        )
    if options.target and not options.intervention:
        raise TacitError('target has no effect alone. Add "intervention": "prompt", or remove it.')
    if options.target and options.intervention == "forget":
        raise TacitError("target has no effect with intervention=forget. Leave it out.")
    return ChatModel(lm, forgets=options.intervention == "forget")
