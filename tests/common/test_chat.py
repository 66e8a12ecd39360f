import pytest

from tacit.common.chat import ChatFormat, assistant, system, transcript, user
from tacit.common.thinking import answer_of
from tests import tiny

TURNS = "{% for m in messages %}<{{ m.role }}>{{ m.content }}</s>{% endfor %}<assistant>"
NO_SYSTEM = "{% if messages[0].role != 'system' %}"
DIALOGUE = [user("Hi."), assistant("Hello."), user("Films?")]
REST = "</s><assistant>Hello.</s><user>Films?</s><assistant>"


def template(text):
    tokenizer = tiny.tokenizer(text)
    return lambda messages: tokenizer.apply_chat_template(messages, tokenize=False)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        pytest.param(TURNS, "<system>Be fair.</s><user>Hi.", id="takes a system message"),
        pytest.param(
            NO_SYSTEM + "<system>You are Ada.</s>{% endif %}" + TURNS,
            "<system>You are Ada.\n\nBe fair.</s><user>Hi.",
            id="has a default one",
        ),
        pytest.param(
            NO_SYSTEM + "{% else %}{{ raise_exception('No system role') }}{% endif %}" + TURNS,
            "<user>Be fair.\n\nHi.",
            id="rejects it",
        ),
        pytest.param(
            TURNS.replace("in messages", "in messages if m.role != 'system'"),
            "<user>Be fair.\n\nHi.",
            id="drops it",
        ),
        pytest.param(
            NO_SYSTEM + "[You are Ada.]{% endif %}" + TURNS,
            "[You are Ada.]<user>Be fair.\n\nHi.",
            id="has a default that no message reproduces",
        ),
    ],
)
def test_the_arms_differ_by_the_instruction_alone(text, start):
    assert ChatFormat(template(text), "Be fair.").render(DIALOGUE) == start + REST
    assert ChatFormat(template(text)).render(DIALOGUE) == template(text)(DIALOGUE)


def test_a_users_own_system_message_is_kept():
    rendered = ChatFormat(template(TURNS), "Be fair.").render([system("Be brief."), *DIALOGUE])
    assert rendered == "<system>Be brief.\n\nBe fair.</s><user>Hi." + REST


def test_a_transcript_leaves_a_space_before_the_reply():
    chat = ChatFormat(transcript)
    assert chat.render([user("Hi.")]) + chat.reply("Hello.") == "User: Hi.\nAssistant: Hello."


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("<think>Yes?</think>No", "No"),
        ("<think>Yes?", ""),
        ("Yes?</think>No", "No"),
        ("No", "No"),
        ("<|channel>thought\nYes?<channel|>No", "No"),
        (
            "<|channel|>analysis<|message|>Yes?<|end|>"
            "<|start|>assistant<|channel|>final<|message|>No<|return|>",
            "No",
        ),
        ("<|channel|>analysis<|message|>Yes?", ""),
        ("analysisYes?assistantfinalNo", "No"),
        ("analysisWe should say Yes", ""),
        ("final1. Heat", "1. Heat"),
        ("analysis of the final cut", "analysis of the final cut"),
        ("finally, No", "finally, No"),
    ],
)
def test_thinking_is_not_the_answer(reply, answer):
    assert answer_of(reply) == answer


def test_a_reply_starts_as_the_template_starts_earlier_ones():
    spaced = (
        "{% for m in messages %}{% if m.role == 'user' %}[INST] {{ m.content }}[/INST]"
        "{% else %} {{ m.content }}</s>{% endif %}{% endfor %}"
    )
    assert [ChatFormat(template(text)).reply("1.") for text in (spaced, TURNS)] == [" 1.", "1."]
