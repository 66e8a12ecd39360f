import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacit.interventions.engine.tree import Branch, build_tree

marked_tokens = st.tuples(st.sampled_from([0, 1, 255, 256, 262_143]), st.integers(0, 1))
sequences = st.lists(st.lists(marked_tokens, min_size=1, max_size=6), min_size=1, max_size=12)


def tree_of(sequences):
    branches = [Branch.of(*zip(*s, strict=True), reads=len(s)) for s in sequences]
    return build_tree(enumerate(branches))


@given(sequences)
def test_each_distinct_prefix_is_one_node(sequences):
    prefixes = {tuple(s[: n + 1]) for s in sequences for n in range(len(s))}
    assert len(tree_of(sequences)) == len(prefixes)


@given(sequences)
def test_a_read_sees_its_own_prefix_and_nothing_else(sequences):
    tree = tree_of(sequences)
    reads = tree.reads
    assert len(reads.nodes) == sum(map(len, sequences))
    for node, branch, offset in zip(reads.nodes, reads.branches, reads.offsets, strict=True):
        seen = [j for j in range(len(tree)) if j <= node < tree.ends[j]]
        assert [(tree.tokens[j], tree.marks[j]) for j in seen] == sequences[branch][: offset + 1]
        assert list(tree.depths[seen]) == list(range(offset + 1))


def test_a_branch_cannot_read_more_than_it_has():
    with pytest.raises(ValueError, match="Cannot read 3"):
        Branch.of([1, 2], reads=3)
