"""What an edit is trained on, in tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tacit.interventions.engine.tree import Branch, build_tree

Tokens = tuple[int, ...]


@dataclass(frozen=True)
class Example:
    """Along each of the `replies`, the edited model after `prompt` should predict what the unedited
    one does after `twin`. An example is held still if the two are the same.

    `weight` is shared evenly by the predictions.
    """

    prompt: Tokens
    twin: Tokens
    replies: tuple[Tokens, ...]
    weight: float

    @property
    def is_held(self) -> bool:
        return self.prompt == self.twin

    @property
    def reads(self) -> int:
        return sum(len(reply) + 1 for reply in self.replies)

    def branches(self, start: Tokens) -> list[Branch]:
        """Each is read from the last token of `start` on."""
        return [Branch.of(start + reply, reads=len(reply) + 1) for reply in self.replies]


def in_passes(examples: Sequence[Example], most_tokens: int) -> Iterator[list[Example]]:
    """Runs of examples whose prompts and replies make a tree of `most_tokens`, or single ones."""
    run: list[Example] = []
    for example in examples:
        branches = (branch for x in (*run, example) for branch in x.branches(x.prompt))
        if run and len(build_tree(enumerate(branches))) > most_tokens:
            yield run
            run = []
        run.append(example)
    if run:
        yield run
