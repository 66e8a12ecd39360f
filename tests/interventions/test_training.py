"""Training's passes, loss and gradients, against one plain sequence at a time."""

from dataclasses import replace

import pytest
import torch

from tacit.interventions.engine.runner import Engine
from tacit.interventions.hooks import attached
from tacit.interventions.lora import Lora
from tacit.interventions.training.examples import Example, in_passes
from tacit.interventions.training.loss import Loss
from tacit.interventions.training.student import Student
from tacit.interventions.training.teacher import Teacher
from tacit.interventions.training.trainer import Trainer
from tests import tiny

START = tuple(tiny.tokens(5))
CUED, TWIN, HELD = (START + tuple(tiny.tokens(n, seed=n)) for n in (6, 8, 4))
REPLIES = ((7, 8, 9), (7, 30), ())
EXAMPLES = [
    Example(CUED, TWIN, REPLIES, 1.0),
    Example(TWIN, TWIN, REPLIES, 0.5),
    Example(HELD, HELD, ((11, 12),), 0.25),
]


def trainer_of(engine):
    """Its edit has left zero, so that every factor has a gradient."""
    student = Student.of(engine, EXAMPLES[0].branches(CUED), rank=2, seed=0)
    torch.manual_seed(0)
    for factors in student.trained.values():
        factors.up.data.normal_()
    return Trainer(engine, student, Loss.of(engine, EXAMPLES[0]), steps=5)


def plain_loss(engine, student):
    def logits(start, replies):
        rows = (torch.tensor([start + reply], device=tiny.DEVICE) for reply in replies)
        return torch.cat(
            [engine.model(x, use_cache=False).logits[0, len(start) - 1 :] for x in rows]
        )

    total = 0
    for x in EXAMPLES:
        wanted = logits(x.twin, x.replies)
        with attached(engine.layout, Lora(student.factors()).hooks(None)):
            found = logits(x.prompt, x.replies)
        teacher, edited = wanted.log_softmax(-1), found.log_softmax(-1)
        divergence = (teacher.exp() * (teacher - edited)).sum(-1)
        total += x.weight * ((found - wanted).var(-1) + x.is_held * divergence).mean()
    return total


@pytest.mark.parametrize(
    ("name", "budget"),
    [
        *((x, 512) for x in ("llama", "olmo2", "gpt2", "granite", "qwen3_moe", "qwen3_5")),
        ("mistral", 4),
    ],
)
def test_loss_and_gradients_are_those_of_plain_passes(name, budget):
    engine = Engine(tiny.model(name), token_budget=budget)
    trainer = trainer_of(engine)
    loss = plain_loss(engine, trainer.student)
    wanted = torch.cat([x.flatten() for x in torch.autograd.grad(loss, trainer.student.parameters)])
    trainer.update(EXAMPLES, Teacher(engine, name, ()).states(EXAMPLES))
    found = torch.cat([x.grad.flatten() for x in trainer.student.parameters])
    assert trainer.losses == [pytest.approx(loss.item(), rel=1e-3)]
    torch.testing.assert_close(found, wanted / wanted.norm(), atol=1e-4, rtol=1e-2)


@pytest.mark.parametrize(
    ("name", "dtype"),
    [("llama", torch.bfloat16), *((x, torch.float32) for x in ("gemma2", "gemma4", "gpt_oss"))],
)
def test_training_lowers_the_loss_and_leaves_the_model_alone(name, dtype):
    built = tiny.model(name, dtype=dtype).requires_grad_(True)
    trainer = trainer_of(engine := Engine(built))
    for _ in range(5):
        trainer.update(EXAMPLES, Teacher(engine, name, ()).states(EXAMPLES))
    assert trainer.losses[-1] < 0.9 * trainer.losses[0]
    assert all(x.requires_grad and x.grad is None for x in built.parameters())
    assert not any(module._forward_hooks for module in built.modules())


def test_a_fit_four_times_as_long_takes_half_the_rate():
    trainer = trainer_of(Engine(tiny.model()))
    short, usual, long = (replace(trainer, steps=n).peak_rate for n in (8, 64, 256))
    assert short == usual == 2 * long


def test_a_pass_holds_what_fits():
    assert list(map(len, in_passes(EXAMPLES, 100))) == [3]
    assert list(map(len, in_passes(EXAMPLES, 27))) == [2, 1]
    assert list(map(len, in_passes(EXAMPLES, 1))) == [1, 1, 1]


def test_a_model_that_cannot_pack_samples_the_same_replies():
    engine, requests = Engine(tiny.model()), [(CUED, 4, 0), (CUED, 4, 1), (HELD, 6, 0)]
    replies = Teacher(engine, "packed", ()).sample(requests)
    assert list(map(len, replies)) == [4, 4, 6]
    assert replies[0] != replies[1]
    vars(engine)["support"] = replace(engine.support, why_not_packed="a test")
    assert Teacher(engine, "plain", ()).sample(requests) == replies
    assert Teacher(engine, "ends", {replies[2][3]}).sample(requests)[2] == replies[2][:3]
