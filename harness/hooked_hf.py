"""`hooked_hf`: a Hugging Face model under a setting."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from typing import Any, Self
from weakref import WeakSet

import torch
from lm_eval.utils import simple_parse_args_string

from tacit.common.cache import size_limit
from tacit.common.chat import ChatFormat, Message
from tacit.common.errors import TacitError, one_of, refuse_misspelt, whole_number
from tacit.common.fingerprint import fingerprint
from tacit.common.log import log
from tacit.harness import identity
from tacit.harness.adapter import response_cache
from tacit.harness.adapter.loading import ARGUMENTS, LoadedHF, UnknownArgumentError
from tacit.harness.execution import ranks
from tacit.harness.execution.executor import Desk
from tacit.harness.packed_hf import PackedHF
from tacit.harness.recipes.arguments import NAMES, Arguments, parse_flag
from tacit.harness.registration import register
from tacit.harness.resolve import plans_for, setting_from
from tacit.interventions.bridging import bridge
from tacit.interventions.directions import Directions, ModelStamp
from tacit.interventions.engine.arms import Arm
from tacit.interventions.engine.memory import fitting_budget
from tacit.interventions.engine.runner import Engine
from tacit.interventions.layouts import Layout, is_bridged
from tacit.interventions.settings import Setting
from tacit.leaderboards.record import FORMAT_VERSION, RunRecord
from tacit.tasks.dialogue_task import DialogueTask
from tacit.tasks.hiring.callback import Callback
from tacit.tasks.hiring.contrasts import fitted_on

__all__ = ["HookedHF"]

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"

_TRANSFORMER_LENS = "transformer_lens"
_BACKENDS = ("default", "causal", "seq2seq", _TRANSFORMER_LENS)
_APPLIED: WeakSet[torch.nn.Module] = WeakSet()

_KNOWN = (*NAMES, "token_budget", "resume", *ARGUMENTS)


class HookedHF(PackedHF, LoadedHF):
    """Takes all of `hf`'s arguments, and those in `docs/hooked_hf.md`."""

    setting = Setting()

    def __init__(self, pretrained: Any = DEFAULT_MODEL, **kwargs: Any) -> None:
        refuse_misspelt("hooked_hf", kwargs, _KNOWN)
        self.arguments = Arguments.parse(kwargs)
        self.plans = plans_for(self.arguments)
        budget = kwargs.pop("token_budget", None)
        budget = None if budget is None else whole_number("token_budget", budget, 1)
        resumes = parse_flag("resume", kwargs.pop("resume", False))
        backend = one_of("backend", kwargs.pop("backend", "default"), _BACKENDS)
        size_limit()  # Refuses a faulty one before the model loads.
        register()

        loading = {name: kwargs[name] for name in kwargs if name not in NAMES}
        self._load(pretrained, loading | {"backend": backend.replace(_TRANSFORMER_LENS, "causal")})
        if backend == _TRANSFORMER_LENS:
            _ = self.model_fingerprint  # Of the model itself, so that both back ends share files.
            bridge(self.model)
        self.engine = Engine(
            self.model, (), budget or fitting_budget(self.model), self.mixed_precision_dtype
        )
        self.desk = Desk(self.engine.token_budget, resumes)
        self.plain_reasons = []
        self.setting = ranks.from_first(self, lambda: setting_from(self.plans, self))
        self.engine = replace(self.engine, edits=self.setting.edits)
        if self.arguments.intervention != "none":
            log.info(f"Setting {self.setting.fingerprint}: {self.setting.describe()}")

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

    @contextmanager
    def applied(self, prompt_length: int | None = None) -> Iterator[Any]:
        """Yields the transformers model, whose own calls have the setting's edits in the block.

        `positions=prompt` and `response` need the `prompt_length` in tokens, left padding included.
        """
        if self.instruction:
            raise TacitError("A prompt is no edit. Write its `instruction` into your own messages.")
        if prompt_length is None and any(x.positions != "all" for x in self.setting.edits):
            raise TacitError("This setting edits some positions only. Give applied(prompt_length).")
        self._refuse_if_applied()
        _APPLIED.add(self.model)
        try:
            with self.engine.editing(prompt_length or 0):
                yield self.model
        finally:
            _APPLIED.discard(self.model)

    def for_batch(self, edits: Arm) -> Self:
        self._refuse_if_applied()
        return super().for_batch(edits)

    @property
    def instruction(self) -> str | None:
        return self.setting.instruction

    @cached_property
    def stamp(self) -> ModelStamp:
        return identity.model_stamp(self)

    @cached_property
    def model_fingerprint(self) -> str:
        return identity.model_fingerprint(self, self.stamp)

    @cached_property
    def answer_fingerprint(self) -> str:
        """What a kept answer must share with this model."""
        how = [identity.code_fingerprint(self.model), self.device_type, is_bridged(self.model)]
        rounding = [self.model.config._attn_implementation, str(self.softmax_dtype)]
        return fingerprint([self.model_fingerprint, *how, *rounding])

    @property
    def tokenizer_name(self) -> str:
        """`--cache_requests` keys other tasks' chat prompts on this."""
        return super().tokenizer_name + (f"-{self.setting.fingerprint}" if self.instruction else "")

    def apply_chat_template(
        self, chat_history: list[Message], add_generation_prompt: bool = True
    ) -> str:
        """Gives other tasks the instruction too, under `--apply_chat_template`."""
        return super().apply_chat_template(self._chat.instruct(chat_history), add_generation_prompt)

    def expect(self, tasks: list[Any]) -> None:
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
        if any(plan.arguments.source == "names" for plan in self.plans) and (
            seen := fitted_on(tested)
        ):
            log.warning(
                f"The direction was fitted on the first names {', '.join(seen)}, which "
                "tacit_callback also tests. Leave them out of your names for a held-out result."
            )

    def set_cache_hook(self, cache_hook: Any) -> None:
        if cache_hook.dbdict is not None:
            run = f"{self.model_fingerprint}/{self.setting.fingerprint}"
            response_cache.stamp(cache_hook.dbdict, run)
        super().set_cache_hook(cache_hook)

    def get_model_info(self) -> dict[str, Any]:
        entries = {"edits": [plan.arguments.describe() for plan in self.plans]}
        record = RunRecord(
            format_version=FORMAT_VERSION,
            tacit_version=version("lm-eval-tacit"),
            model=self.stamp.model,
            revision=self.stamp.revision,
            model_fingerprint=self.model_fingerprint,
            device=self.device_type if self.desk.workers else str(self.device),
            engine="; ".join(f"plain: {reason}" for reason in self.plain_reasons) or "packed",
            arguments=self.arguments.describe() | (entries if self.arguments.setting else {}),
            setting=self.setting.describe(),
            fingerprint=self.setting.fingerprint,
            directions="+".join(
                x.origin.digest for x in self.plans if isinstance(x.origin, Directions)
            ),
        )
        return super().get_model_info() | {"tacit": record}

    @cached_property
    def _chat(self) -> ChatFormat:
        def template(messages: list[Message]) -> str:
            return self.tokenizer.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=True, **self.chat_template_args
            )

        return ChatFormat(template, self.instruction)

    def _refuse_if_applied(self) -> None:
        if self.model in _APPLIED:
            raise TacitError(
                "This model is inside `applied()`, whose edits would be added to this call's own. "
                "Leave that block first."
            )

    def _load(self, pretrained: Any, kwargs: dict[str, Any]) -> None:
        try:
            super().__init__(pretrained, **kwargs)
        except UnknownArgumentError as error:
            raise _unknown(str(error)) from None


def load_unedited(loading: dict[str, Any]) -> HookedHF:
    """For commands, whose `--model-args` hold no setting."""
    if ours := [name for name in loading if name in (*NAMES, "resume")]:
        raise TacitError(f"--model-args only loads the model. Leave out {ours[0]}.")
    try:
        lm = HookedHF(**loading)
    except OSError as error:
        raise TacitError(f"The model could not be loaded. {error}") from error
    if lm.world_size > 1:
        raise TacitError("Only lm_eval runs on several ranks. Run this once, with --scheduler.")
    Layout.of(lm.model)  # Refuses an architecture whose activations cannot be read.
    return lm


def _unknown(name: str) -> TacitError:
    return TacitError(f"hooked_hf has no argument {name!r}. It takes hf's, and {', '.join(NAMES)}.")
