"""A `Runtime` whose text is tokenized, formatted and stopped as lm-eval's `hf` model does it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lm_eval.api.instance import Instance
from transformers import PreTrainedTokenizerBase

from tacit.common.chat import ChatFormat
from tacit.common.errors import TacitError
from tacit.harness.adapter import batches
from tacit.harness.adapter.packed_hf import PackedHF
from tacit.interventions.engine.scoring import Score
from tacit.interventions.identity import ModelIdentity, hub_commit
from tacit.interventions.recordings import Sharing
from tacit.interventions.runtime import Batch, Pair, Runtime
from tacit.interventions.settings import Setting
from tacit.tasks.chat_model import ChatModel


@dataclass(frozen=True)
class HFFrontend:
    """`lm` has no runtime, so that nothing keeps the weights once the last runtime is gone."""

    lm: PackedHF
    _chats: dict[tuple[str | None, bool], ChatFormat] = field(default_factory=dict)

    @property
    def tokenizer(self) -> PreTrainedTokenizerBase:
        return self.lm.tokenizer

    @property
    def max_length(self) -> int:
        return self.lm.max_length

    def encode(self, text: str) -> list[int]:
        return self.lm.tok_encode(text)

    def chat(self, runtime: Runtime) -> ChatFormat:
        if (key := (runtime.setting.instruction, runtime.setting.forgets)) not in self._chats:
            unedited = PackedHF.of(runtime.under(Setting()))
            self._chats[key] = ChatModel(unedited, *key).format
        return self._chats[key]

    def scoring(self, runtime: Runtime, pairs: Sequence[Pair], sharing: Sharing | None) -> Batch:
        return batches.scoring(PackedHF.of(runtime), pairs, sharing)

    def score(self, runtime: Runtime, pairs: Sequence[Pair], title: str) -> list[Score]:
        asked = [Instance("loglikelihood", {}, pair, 0) for pair in pairs]
        return _titled(runtime, title).loglikelihood(asked)

    def generate(
        self, runtime: Runtime, prompts: Sequence[str], options: Mapping[str, Any], title: str
    ) -> list[str]:
        room = self.max_length - options.get("max_gen_toks", self.lm.max_gen_toks)
        if any(len(self.encode(text)) > room for text in prompts):
            raise TacitError(
                f"A prompt and its reply exceed this model's {self.max_length} tokens. "
                "Shorten it, or raise max_length."
            )
        asked = [Instance("generate_until", {}, (text, dict(options)), 0) for text in prompts]
        return _titled(runtime, title).generate_until(asked)

    def identity(self) -> ModelIdentity:
        lm = self.lm
        base = lm.pretrained if isinstance(lm.pretrained, str) else lm.model.name_or_path
        name = " + ".join(filter(None, (base or type(lm.model).__name__, lm.peft, lm.delta)))
        commit = hub_commit(base, lm.revision)
        return ModelIdentity(lm.model, name, commit, lm.mixed_precision_dtype, self._text_rules)

    def _text_rules(self) -> dict[str, object]:
        lm, backend = self.lm, getattr(self.tokenizer, "backend_tokenizer", None)
        rules = (
            [] if backend is None else [backend.normalizer, backend.pre_tokenizer, backend.model]
        )
        return {
            "vocabulary": lm.tokenizer.get_vocab(),
            "tokenizer": [None if rule is None else rule.__getstate__().decode() for rule in rules],
            "special_tokens": [lm.tok_encode("a"), lm.prefix_token_id, lm.eot_token_id],
            "limits": [lm.max_length, lm.truncation, lm.think_end_token],
        }


def _titled(runtime: Runtime, title: str) -> PackedHF:
    lm = PackedHF.of(runtime)
    lm.title = title
    return lm
