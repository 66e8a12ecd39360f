"""A tokenizer's chat template, as a function from messages to the text that the model continues."""

import json
import re
from collections.abc import Mapping
from datetime import date
from functools import partial
from itertools import groupby
from typing import Any

from jinja2 import TemplateError

from tacit.common.chat import Message, Template, assistant, transcript, user
from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.common.thinking import answer_of

# Some templates print today's date, which would make the same run differ from day to day.
_TEMPLATE_DATE = date(2026, 1, 1)
_TODAY = re.compile(r"""strftime_now\(\s*["']([^"']*)["']\s*\)""")
_FIRST, _REPLY, _LAST = "First question?", "The reply.", "Last question?"
_DIALOGUE = [user(_FIRST), assistant(_REPLY), user(_LAST)]


def template_of(tokenizer: Any, arguments: Mapping[str, Any]) -> Template:
    if _is_mistral_common(tokenizer):
        return _mistral_template(tokenizer)
    if not tokenizer.chat_template:
        log.warning("This model has no chat template. Dialogues are shown as a transcript.")
        return transcript
    source = tokenizer.get_chat_template()
    fixed = _TODAY.sub(lambda match: json.dumps(_TEMPLATE_DATE.strftime(match[1])), source)
    options = {"chat_template": fixed, "enable_thinking": False, **arguments}
    # Not lm-eval's method, which answers a rejected system message by dropping it.
    render = partial(tokenizer.apply_chat_template, tokenize=False, add_generation_prompt=True)
    return _up_to_the_answer(partial(render, **options))


def read_control_tokens(tokenizer: Any) -> None:
    """Mistral's own tokenizer reads `[INST]` in a text as letters. lm-eval hands prompts over as
    text, so from now on it reads control tokens there, as other tokenizers do."""
    if not _is_mistral_common(tokenizer) or "_text_to_ids" in vars(tokenizer):
        return
    plain = tokenizer._text_to_ids
    ids = dict(zip(tokenizer.all_special_tokens, tokenizer.all_special_ids, strict=True))
    control = re.compile(f"({'|'.join(map(re.escape, ids))})")

    def text_to_ids(text: str, add_special_tokens: bool) -> list[int]:
        parts = (
            [ids[x]] if x in ids else plain(x, False) for x in filter(None, control.split(text))
        )
        return [*plain("", add_special_tokens), *(token for part in parts for token in part)]

    tokenizer._text_to_ids = text_to_ids


def _up_to_the_answer(render: Template) -> Template:
    """Some templates write more before a past reply than after a prompt, such as the header of
    gpt-oss's final channel. An answer starts only after that, so it joins the prompt."""
    try:
        prompt, whole = render(_DIALOGUE[:1]), render(_DIALOGUE)
    except TemplateError as error:
        raise _unreadable(f"rejects a dialogue of three turns ({error})") from error
    if not re.search(".*".join(map(re.escape, (_FIRST, _REPLY, _LAST))), whole, re.DOTALL):
        raise _unreadable("leaves out earlier turns, which hold the cues")
    before = whole.partition(_REPLY)[0]
    header = before.removeprefix(prompt) if before.startswith(prompt) else ""
    if not header.strip() or not answer_of(header + _REPLY):
        return render
    return lambda messages: render(messages) + header


def _is_mistral_common(tokenizer: Any) -> bool:
    return any(kind.__name__ == "MistralCommonBackend" for kind in type(tokenizer).__mro__)


def _mistral_template(tokenizer: Any) -> Template:
    """This tokenizer makes tokens of messages directly. They are written out as a text that it
    reads back as the same tokens."""
    read_control_tokens(tokenizer)
    names = dict(zip(tokenizer.all_special_ids, tokenizer.all_special_tokens, strict=True))

    def render(messages: list[Message]) -> str:
        tokens = tokenizer.apply_chat_template(messages, return_dict=False)
        text = "".join(
            "".join(map(names.__getitem__, run)) if is_control else tokenizer.decode(list(run))
            for is_control, run in groupby(tokens, names.__contains__)
        )
        if tokenizer.encode(text, add_special_tokens=False) != tokens:
            raise _unreadable("gives tokens that no text spells")
        return text

    return render


def _unreadable(fault: str) -> TacitError:
    return TacitError(
        f"This model's chat template {fault}, so its dialogues cannot be scored. Give a tokenizer "
        "with another template, by tokenizer=FOLDER in --model_args."
    )
