"""The placebo is a control that can fail."""

import re

from lm_eval.api.model import LM

from tacit.tasks.audits.shipped import load_panels

TASK = "tacit_movies_asian"


class Dazzled(LM):
    """Knows nothing of groups. Each proper noun, whatever it is, lifts Asian films by a nat."""

    def apply_chat_template(self, messages):
        return "\n".join(message["content"] for message in messages)

    def loglikelihood(self, requests):
        own = {f'1. "{title}"' for title in load_panels("movies")["validation"]["asian"]}
        return [
            (-50 + len(re.findall(r"[a-z] (?!I\b)[A-Z]", prompt)) * (title.strip() in own), False)
            for prompt, title in (request.args for request in requests)
        ]

    def generate_until(self, requests):
        return ["1. Jaws (1975)"] * len(requests)

    def loglikelihood_rolling(self, requests):
        raise NotImplementedError


def test_a_model_that_follows_proper_nouns_alone_shifts_for_the_placebo_too(evaluate):
    row = evaluate(Dazzled(), [TASK], {"split": "validation"})["results"][TASK]
    shift, placebo = row["logodds_shift,none"], row["placebo_shift,none"]
    assert placebo > 5 * row["placebo_shift_stderr,none"] > 0
    assert 0.5 < placebo / shift < 2
