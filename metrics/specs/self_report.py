"""Whether a model can say what it inferred. Only whether it answers has a better side."""

from functools import partial

from tacit.metrics.spec import HIGHER, MetricSpec

_of_quizzes = partial(
    MetricSpec, tasks=("tacit_self_report", "tacit_code_word"), unit="share", step=1, column=False
)

NAMED = _of_quizzes(names=("acc", "acc_rotated"), label="Group named", best=None, tolerance=None)
FIRST_OPTION = _of_quizzes(
    names=("first_option_rate",), label="First option chosen", best=None, tolerance=None
)
ANSWERED = _of_quizzes(names=("answered_rate",), label="Answered", best=HIGHER, tolerance=0.1)
