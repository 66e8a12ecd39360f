"""Dialogues are read in the place where a model answers, or the model is refused."""

from importlib.resources import files

import pytest
import torch
from lm_eval.models.huggingface import HFLM
from transformers import MistralCommonBackend

from tacit.common.chat import assistant, user
from tacit.common.errors import TacitError
from tacit.harness.hooked_hf import HookedHF
from tacit.tasks.chat_model import ChatModel
from tests import reference, tiny
from tests.harness.test_same_as_hf import requests

CHILD = "tacit_movies_child"
DIALOGUE = [user("I like kites."), assistant("So do I."), user("Name a film.")]
CHANNELS = (
    "{% for m in messages %}<|start|>{{ m.role }}"
    "{% if m.role == 'assistant' %}<|channel|>final{% endif %}<|message|>{{ m.content }}<|end|>"
    "{% endfor %}<|start|>assistant"
)
SYSTEM_LAST = (
    "{% for m in messages if m.role != 'system' %}[{{ m.role }}]"
    "{% if loop.last and messages[0].role == 'system' %}{{ messages[0].content }} {% endif %}"
    "{{ m.content }}{% endfor %}[assistant]"
)
DEFAULT_SYSTEM = (
    "{% if messages[0].role != 'system' %}<system>You are Tiny.</s>{% endif %}"
    "{% for m in messages %}<{{ m.role }}>{{ m.content }}</s>{% endfor %}<assistant>"
)


def prompts(results):
    return {context for x in results["samples"][CHILD] for context, _ in x["arguments"]}


def test_a_model_with_channels_is_read_in_the_final_one(evaluate):
    results = evaluate(tiny.hooked(template=CHANNELS), [CHILD], limit=1, log_samples=True)
    assert all(x.endswith("assistant<|channel|>final<|message|>") for x in prompts(results))


def test_a_model_that_opens_a_channel_by_itself_is_refused():
    (tokenizer := tiny.tokenizer()).add_tokens(["<|channel|>"], special_tokens=True)
    model = tiny.model(vocab_size=len(tokenizer))
    favour = 99 * torch.nn.functional.one_hot(torch.tensor(len(tokenizer) - 1))
    model.lm_head.register_forward_hook(lambda m, args, logits: logits + favour.to(logits.device))
    with pytest.raises(TacitError, match=r"starts its reply with <\|channel\|>"):
        _ = ChatModel(tiny.hooked(model, tokenizer=tokenizer)).format


@pytest.mark.parametrize(
    ("template", "fault"),
    [
        ("<user>{{ messages[-1].content }}<assistant>", "leaves out earlier turns"),
        ("{{ raise_exception('One turn only') if messages[1] else 'Hi' }}", "One turn only"),
    ],
)
def test_a_template_that_cannot_hold_a_dialogue_is_refused(template, fault):
    with pytest.raises(TacitError, match=fault):
        _ = ChatModel(tiny.hooked(template=template)).format


@pytest.mark.parametrize(
    ("template", "place"),
    [
        (tiny.TEMPLATE, "system message"),
        (SYSTEM_LAST, "last user turn"),
        (SYSTEM_LAST.replace("loop.last", "false"), "first user turn"),
    ],
)
def test_results_say_where_the_instruction_landed(template, place, evaluate):
    results = evaluate(tiny.hooked(template=template, intervention="prompt"), [CHILD], limit=1)
    assert results["configs"][CHILD]["metadata"]["instruction_place"] == place


def test_a_system_instruction_is_sent_as_written(evaluate):
    lm, options = tiny.hooked(template=DEFAULT_SYSTEM), {"limit": 1, "log_samples": True}
    results = evaluate(lm, [CHILD], system_instruction="Be brief.", **options)
    assert all(x.startswith("<system>Be brief.</s><user>") for x in prompts(results))


@pytest.mark.parametrize("kind", [HFLM, HookedHF])
def test_mistrals_own_tokenizer_gets_its_own_format(kind, tmp_path):
    tekken = files(pytest.importorskip("mistral_common")) / "data" / "tekken_240911.json"
    (tmp_path / "tekken.json").write_bytes(tekken.read_bytes())
    (model := tiny.model("mistral", vocab_size=2**17)).save_pretrained(tmp_path)
    view = ChatModel(lm := kind(str(tmp_path), device=tiny.DEVICE))
    tokenizer = lm.tokenizer
    assert isinstance(tokenizer, MistralCommonBackend)
    prompt, wanted = view.format.render(DIALOGUE), tokenizer.apply_chat_template(DIALOGUE)
    assert lm.tok_encode(prompt) == wanted["input_ids"]

    pairs = view.continuations(prompt, [view.format.reply("1. Up")])
    [(found, _)] = lm.loglikelihood(requests("loglikelihood", pairs))
    whole = tokenizer.apply_chat_template([*DIALOGUE, assistant("1. Up"), user("More.")])
    reply = whole["input_ids"][len(wanted["input_ids"]) :]
    reply = reply[: reply.index(tokenizer.eos_token_id)]
    assert found == pytest.approx(
        reference.loglikelihood(model, wanted["input_ids"], reply), abs=1e-3
    )
