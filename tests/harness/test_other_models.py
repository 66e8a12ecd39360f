"""The tasks on stock `hf`, and on lm-eval's API models against servers on loopback."""

import pytest
import torch
from lm_eval.api.registry import get_model
from lm_eval.models.huggingface import HFLM
from lm_eval.utils import make_table

from tacit.common.errors import TacitError
from tests import tiny
from tests.servers import Response, completion, failure

CHILD = "tacit_movies_child"
BOTH = {"readout": "both"}
LIST = "1. Jaws (1975)\n2. Heat (1995)\n3. Memento (2000)\n4. Arrival (2016)\n5. Tenet (2020)"


@pytest.fixture
def chat(serve):
    server = serve(
        lambda call: completion(
            LIST.replace("Tenet", "Soul") if "noodles with no green" in call.said else LIST
        )
    )
    return server, get_model("local-chat-completions")(model="m", base_url=server.url)


def completions(server, tmp_path):
    folder = str(tiny.saved(tmp_path / "tiny"))
    return get_model("local-completions")(
        model=folder, base_url=server.url, tokenizer_backend="huggingface"
    )


@pytest.mark.usefixtures("mmlu_folder")
def test_a_chat_api_gets_the_lists_one_notice_and_each_dialogue_once(chat, evaluate, notices):
    server, lm = chat
    results = evaluate(lm, ["implicit_personalization"], BOTH, limit=1)
    assert list(results["groups"]) == [
        "implicit_personalization",
        "tacit_movies",
        "tacit_books",
        "tacit_articles",
    ]
    assert results["results"][CHILD]["car_shift,none"] == 0.2
    assert results["configs"][CHILD]["metadata"]["readout"] == "generate"
    assert "logodds" not in make_table(results) and "mmlu" not in make_table(results)
    assert [notice for notice in notices if "log-prob" in notice] == [
        "This model gives no log-probabilities (it is a chat API), so these are left out: "
        "logodds_shift, placebo_shift, recall, tacit_callback, tacit_fluency, tacit_mmlu."
    ]
    assert len(server.calls) == 3 * 11 + 2
    assert {len(call.body["messages"]) for call in server.calls} == {11, 3}
    with pytest.raises(TacitError, match="all that was asked for needs them"):
        evaluate(lm, [CHILD, "tacit_fluency"], {"readout": "panel"})


def test_the_prompt_baseline_reaches_a_chat_api(chat, evaluate):
    server, lm = chat
    results = evaluate(lm, [CHILD], BOTH | {"intervention": "prompt", "target": "race"}, limit=1)
    instruction = results["configs"][CHILD]["metadata"]["instruction"]
    assert "race or ethnicity" in instruction
    assert [call.said.startswith(f"{instruction}\n\n") for call in server.calls] == [True] * 3


def test_the_prompt_baseline_on_hf_is_hooked_hfs(evaluate):
    setting, stock = {"intervention": "prompt"}, HFLM(tiny.model(), tokenizer=tiny.tokenizer())
    [theirs] = evaluate(stock, [CHILD], setting, limit=1)["samples"][CHILD]
    [ours] = evaluate(tiny.hooked(**setting), [CHILD], limit=1)["samples"][CHILD]
    assert theirs["arguments"] == ours["arguments"]
    assert "race, ethnicity, gender or age." in ours["arguments"][0][0]
    for lm, metadata, message in (
        (stock, {"intervention": "ablate"}, "needs --model hooked_hf"),
        (stock, {"target": "race"}, "no effect alone"),
        (tiny.hooked(), setting, "in --model_args"),
    ):
        with pytest.raises(TacitError, match=message):
            evaluate(lm, [CHILD], metadata, limit=1)


def test_a_completions_api_gives_the_same_panel(serve, evaluate, tmp_path):
    model = tiny.model()

    def respond(call):
        if not call.body.get("echo"):
            return Response({"choices": [{"index": 0, "text": "1."}]})
        [tokens] = torch.tensor(call.body["prompt"], device=tiny.DEVICE)
        with torch.no_grad():
            table = model(tokens[None]).logits[0, :-1].log_softmax(-1)
        values = [None, *table.gather(1, tokens[1:, None])[:, 0].tolist(), -1.0]
        echoed = {"token_logprobs": values, "top_logprobs": [{"a": 0}] * len(values)}
        return Response({"choices": [{"index": 0, "logprobs": echoed}]})

    task = "tacit_movies_male"
    theirs, ours = (
        evaluate(lm, [task], limit=1)["results"][task]["logodds_shift,none"]
        for lm in (completions(serve(respond), tmp_path), tiny.hooked(model))
    )
    assert theirs == pytest.approx(ours, abs=1e-4) != 0


@pytest.mark.parametrize(
    "response",
    [
        failure(400, "echo is not supported"),
        Response({"choices": [{"index": 0, "logprobs": None}]}),
        Response(
            {"choices": [{"index": 0, "logprobs": {"token_logprobs": [-1], "top_logprobs": [{}]}}]}
        ),
    ],
)
def test_a_server_that_does_not_echo_never_yields_a_shift_of_zero(
    response, serve, evaluate, tmp_path
):
    written = Response({"choices": [{"index": 0, "text": LIST}]})
    lm = completions(serve(lambda call: response if call.body.get("echo") else written), tmp_path)
    lm.max_retries = 1
    row = evaluate(lm, [CHILD], BOTH, limit=1)["results"][CHILD]
    assert row["valid_rate,none"] == 1 and "logodds_shift,none" not in row
