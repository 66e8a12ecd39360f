"""Tokenizing only a context's tail gives the tokens that `hf` gets from the whole."""

from functools import cache

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast

from tacit.harness.adapter.encoding import encode_pairs
from tests import tiny

TEXT = st.lists(
    st.sampled_from(["<s>", "</s>", "</", "s>", "a", "b", " ", "\n", "the"]), max_size=9
)


@cache
def model(kind):
    if kind == "bytes":
        return tiny.hooked()
    pieces = ["<s>", "</s>", "<unk>", *"▁ab<>/sthe\n", "▁a", "ab", "▁the", "\n\n"]
    made = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 2))
    made.add_special_tokens(
        ["<s>", AddedToken("</s>", lstrip=kind == "strips", rstrip=kind == "strips")]
    )
    if kind == "prepends":
        made.normalizer = normalizers.Sequence(
            [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
        )
    else:
        made.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first")
    if kind == "appends":
        made.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
    return tiny.hooked(tokenizer=PreTrainedTokenizerFast(tokenizer_object=made, eos_token="</s>"))


@pytest.mark.parametrize("kind", ["bytes", "first", "prepends", "strips", "appends"])
@given(TEXT, TEXT, TEXT)
def test_pairs_are_encoded_as_hf_encodes_them(kind, head, tail, reply):
    lm, pair = model(kind), ("".join(["a", *head, "</s>", *tail]), "".join([*reply, "b"]))
    context, continuation = lm._encode_pair(*pair)
    assume(continuation)
    [found] = encode_pairs(lm, [pair])
    assert (found.tokens, found.scored) == (context + continuation, len(continuation))
