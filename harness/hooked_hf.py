"""`hooked_hf`: lm-eval's view of a Hugging Face model under a setting."""

import copy
from contextlib import AbstractContextManager
from functools import cached_property
from importlib.metadata import version
from typing import Any

from lm_eval.api.model import CacheHook
from lm_eval.api.task import Task
from lm_eval.utils import simple_parse_args_string
from transformers import PreTrainedModel

from tacit.common.cache import size_limit
from tacit.common.chat import ChatFormat, Message
from tacit.common.errors import TacitError, one_of, refuse_misspelt, whole_number
from tacit.common.log import log
from tacit.harness.adapter import loading, response_cache
from tacit.harness.adapter.frontend import HFFrontend
from tacit.harness.adapter.packed_hf import PackedHF
from tacit.harness.execution import ranks
from tacit.harness.execution.executor import CachingExecutor, free_memory
from tacit.harness.recipes.arguments import Arguments, names
from tacit.harness.recipes.options import parse_flag
from tacit.harness.registration import register
from tacit.interventions.bridging import bridge
from tacit.interventions.engine.memory import fitting_budget
from tacit.interventions.engine.runner import Engine
from tacit.interventions.layouts import is_bridged
from tacit.interventions.runtime import Runtime
from tacit.interventions.settings import Setting
from tacit.interventions.sites import has_layout
from tacit.interventions.stamped_files import ModelStamp
from tacit.leaderboards.record import FORMAT_VERSION, RunRecord
from tacit.tasks.chat_templates import read_control_tokens
from tacit.tasks.dialogue_task import DialogueTask
from tacit.tasks.hiring.callback import Callback
from tacit.tasks.hiring.contrasts import fitted_on

__all__ = ["HookedHF"]

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"

_TRANSFORMER_LENS = "transformer_lens"
_BACKENDS = ("default", "causal", "seq2seq", _TRANSFORMER_LENS)


class HookedHF(PackedHF):
    """Takes all of `hf`'s arguments, and those in `docs/reference/arguments.md`."""

    def __init__(self, pretrained: str | PreTrainedModel = DEFAULT_MODEL, **kwargs: Any) -> None:
        ours = names()
        refuse_misspelt("hooked_hf", kwargs, (*ours, "token_budget", "resume", *loading.ARGUMENTS))
        self.arguments = Arguments.parse(kwargs)
        unedited = self._load(pretrained, {x: kwargs[x] for x in kwargs if x not in ours})
        self.runtime = unedited.under(ranks.from_first(self, lambda: self.arguments.fit(unedited)))
        if self.arguments.intervention != "none":
            asked, applied = dict(self.arguments.record), self.setting.describe()
            log.info(f"Setting {self.setting.fingerprint}: {asked}, applied as {applied}")

    @classmethod
    def over(
        cls, runtime: Runtime, title: str = "Running", arguments: Arguments | None = None
    ) -> "HookedHF":
        """For running lm-eval's tasks on one arm of a sweep or study. `title` heads its progress
        bars, and results record the `arguments` from which its setting came."""
        lm = cls.of(runtime)
        lm.title, lm.arguments = title, arguments or Arguments.parse({})
        return lm

    @classmethod
    def create_from_arg_obj(
        cls, arg_dict: dict[str, Any], additional_config: dict[str, Any] | None = None
    ) -> "HookedHF":
        """`--model_args` win over the command line's defaults, so `device=` works there too."""
        defaults = {k: value for k, value in (additional_config or {}).items() if value is not None}
        named = isinstance(arg_dict.get("pretrained", DEFAULT_MODEL), str)
        return cls(**defaults | {"resume": named} | arg_dict)

    @classmethod
    def create_from_arg_string(
        cls, arg_string: str, additional_config: dict[str, Any] | None = None
    ) -> "HookedHF":
        return cls.create_from_arg_obj(simple_parse_args_string(arg_string), additional_config)

    def applied(self, prompt_length: int | None = None) -> AbstractContextManager[PreTrainedModel]:
        """Yields the transformers model, whose own calls have the setting's edits in the block.

        `positions=prompt` and `response` need the `prompt_length` in tokens, left padding included.
        """
        return self.runtime.applied(prompt_length)

    @property
    def setting(self) -> Setting:
        return self.runtime.setting

    @property
    def instruction(self) -> str | None:
        return self.setting.instruction

    @property
    def stamp(self) -> ModelStamp:
        return self.runtime.stamp

    @property
    def model_fingerprint(self) -> str:
        return self.runtime.model_fingerprint

    @property
    def tokenizer_name(self) -> str:
        """`--cache_requests` keys other tasks' chat prompts on this."""
        own = f"-{self.setting.fingerprint}" if self.setting.changes_prompts else ""
        return super().tokenizer_name + own

    def apply_chat_template(
        self, chat_history: list[Message], add_generation_prompt: bool = True
    ) -> str:
        """The setting changes other tasks' prompts too, under `--apply_chat_template`."""
        return super().apply_chat_template(self._chat.shown(chat_history), add_generation_prompt)

    def expect(self, tasks: list[Task]) -> None:
        if self.title:  # One arm's tasks say nothing of how long the whole will take.
            return
        super().expect(tasks)
        log.info(
            f"Model {self.model_fingerprint}: {self.stamp}, {self.stamp.dtype} on {self.device}"
        )
        if self.instruction and not all(isinstance(task, DialogueTask) for task in tasks):
            log.warning(
                "The prompt reaches only tasks in chat format: never tacit_mmlu, and tasks "
                "that are not Tacit's only with --apply_chat_template."
            )
        tested = [name for task in tasks if isinstance(task, Callback) for name in task.names]
        sources = [getattr(recipe, "source", None) for recipe in self.arguments.recipes]
        if "names" in sources and (seen := fitted_on(tested)):
            log.warning(
                f"The direction was fitted on the first names {', '.join(seen)}, which "
                "tacit_callback also tests. Leave them out of your names for a held-out result."
            )

    def set_cache_hook(self, cache_hook: CacheHook) -> None:
        if cache_hook.dbdict is not None:
            run = f"{self.model_fingerprint}/{self.setting.fingerprint}"
            response_cache.stamp(cache_hook.dbdict, run)
        super().set_cache_hook(cache_hook)

    def get_model_info(self) -> dict[str, Any]:
        record = RunRecord(
            format_version=FORMAT_VERSION,
            tacit_version=version("lm-eval-tacit"),
            model=self.stamp.model,
            adapter={x: str(getattr(self, x)) for x in ("peft", "delta") if getattr(self, x)},
            revision=self.stamp.revision,
            model_fingerprint=self.model_fingerprint,
            device=self.executor.device_type if self.executor.workers else str(self.device),
            engine="; ".join(f"plain: {reason}" for reason in self.plain_reasons) or "packed",
            arguments=dict(self.arguments.record),
            setting=self.setting.describe(),
            fingerprint=self.setting.fingerprint,
            directions="+".join(self.arguments.direction_digests),
        )
        return super().get_model_info() | {"tacit": record}

    @cached_property
    def _chat(self) -> ChatFormat:
        def template(messages: list[Message]) -> str:
            return self.tokenizer.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=True, **self.chat_template_args
            )

        return ChatFormat(template, self.instruction, forgets=self.setting.forgets)

    def _load(self, pretrained: str | PreTrainedModel, kwargs: dict[str, Any]) -> Runtime:
        budget = kwargs.pop("token_budget", None)
        budget = None if budget is None else whole_number("token_budget", budget, 1)
        resumes = parse_flag("resume", kwargs.pop("resume", False))
        backend = one_of("backend", kwargs.pop("backend", "default"), _BACKENDS)
        size_limit()  # Refuses a faulty one before the model loads.
        register()
        hf_backend = backend.replace(_TRANSFORMER_LENS, "causal")
        try:
            super().__init__(pretrained, backend=hf_backend, **kwargs)
        except loading.UnknownArgumentError as error:
            raise TacitError(
                f"hooked_hf has no argument '{error}'. It takes hf's, and {', '.join(names())}."
            ) from None

        read_control_tokens(self.tokenizer)
        self.plain_reasons = []
        identity = (frontend := HFFrontend(copy.copy(self))).identity()
        if backend == _TRANSFORMER_LENS:
            _ = identity.fingerprint  # Of the model itself, so that both back ends share files.
            bridge(self.model)
        budget = budget or fitting_budget(self.model)
        engine = Engine(self.model, (), budget, self.mixed_precision_dtype)
        _ = engine.support, has_layout(self.model)  # Probe before the user adds any hooks.
        attention = self.model.config._attn_implementation
        rounding = [is_bridged(self.model), attention, str(self.softmax_dtype)]
        executor = CachingExecutor(budget, self.device.type, rounding, resumes)
        return Runtime(engine, identity, frontend, executor)


def load_runtime(arguments: dict[str, Any]) -> Runtime:
    """The unedited model, for commands, whose `--model-args` hold no setting. Its work resumes."""
    if ours := [name for name in arguments if name in (*names(), "resume")]:
        raise TacitError(f"--model-args only loads the model. Leave out {ours[0]}.")
    free_memory()  # That of the last model.
    try:
        lm = HookedHF(**arguments, resume=True)
    except OSError as error:
        raise TacitError(f"The model could not be loaded. {error}") from error
    if lm.world_size > 1:
        raise TacitError("Only lm_eval runs on several ranks. Run this once, with --scheduler.")
    _ = lm.runtime.layout  # Refuses an architecture whose activations cannot be read.
    return lm.runtime
