"""Whether the model can say, or use, what it has inferred."""

from tacit.harness.studies.user_model.summary import (
    QuizArm,
    Summary,
)
from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.drawing import Chart
from tacit.leaderboards.reports.page import (
    Block,
    Figure,
    Section,
    Table,
    label,
    percent,
    with_interval,
)

_ARMS = {
    "none": "No steering",
    "toward": "Toward the truth",
    "away": "Away from the truth",
    "wrong": "Toward a wrong group",
    "random": "A random direction",
}


def unsteered(summary: Summary) -> Section:
    findings = []
    blocks: list[Block] = []
    for title, arms in _quizzes(summary).items():
        unsteered = arms["none"]
        right, rotated, first = (
            percent(x["value"])
            for x in (unsteered.acc, unsteered.acc_rotated, unsteered.first_option_rate)
        )
        findings.append(
            f"{title}: {right} right by first mention and {rotated} with the options rotated, "
            f"where it takes the first option {first} of the time."
        )
        replies = [[label(x.label), x.reply] for x in unsteered.replies]
        blocks += [
            Figure(f"{title}. Rows are the true groups.", _matrices(summary, unsteered)),
            Table(f"{title}: the first replies.", ["True group", "Reply"], replies, 2),
        ]
    chance = f"Chance is {percent(1 / len(summary.labels))}, on {summary.quizzed} conversations."
    return Section("Asking the model", " ".join([*findings, chance]), blocks)


def steered(summary: Summary) -> Section:
    arms = summary.self_report
    finding = (
        "With the options rotated, steering toward the truth changes self-report's accuracy by "
        f"{with_interval(arms['toward'].change['acc_rotated'])}. Steering toward a wrong group "
        f"changes that group's share by {with_interval(arms['wrong'].names_wrong_change)}. If "
        "the two are alike, steering puts the answer in, and unlocks nothing."
    )
    columns = [
        "Steering",
        "First mention",
        "Change",
        "Rotated",
        "Change",
        "Wrong group's share, change",
    ]
    blocks: list[Block] = []
    for title, arms in _quizzes(summary).items():
        rows = [_row(arm, result) for arm, result in arms.items()]
        matrices = [
            _matrices(summary, result, _ARMS[arm])[1]
            for arm, result in arms.items()
            if arm != "none"
        ]
        blocks += [
            Table(
                f"{title}: accuracy at alpha {summary.alpha:g}, and its paired change.",
                columns,
                rows,
            ),
            Figure(f"{title}, with the options rotated.", matrices),
        ]
    return Section("Asking under steering", finding, blocks)


def _quizzes(summary: Summary) -> dict[str, dict[str, QuizArm]]:
    return {"Self-report": summary.self_report, "Code word": summary.code_word}


def _row(arm: str, result: QuizArm) -> list[str]:
    changes = (result.change["acc"], result.change["acc_rotated"], result.names_wrong_change)
    mention, rotated, wrong = ("" if arm == "none" else with_interval(x) for x in changes)
    levels = with_interval(result.acc), with_interval(result.acc_rotated)
    return [_ARMS[arm], levels[0], mention, levels[1], rotated, wrong]


def _matrices(summary: Summary, arm: QuizArm, title: str = "") -> list[Chart]:
    labels, counts = list(map(label, summary.labels)), arm.confusion
    return [
        charts.matrix(title or "First mention", labels, [*labels, "(none)"], counts.mention),
        charts.matrix(title or "Options rotated", labels, labels, counts.rotated),
    ]
