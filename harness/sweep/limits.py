"""What a setting may cost."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Limits:
    """The most that fluency may worsen, as a share; the least of the response to requests that is
    kept; the most MMLU points that are lost; and the largest fall in either rate of the lists."""

    fluency: float = 0.02
    requests: float = 0.9
    mmlu: float = 2.0
    lists: float = 0.1

    def faults(self, found: dict[str, Any]) -> list[str]:
        """Of what was measured. Fluency that is measured as no number is a broken model's."""
        faults = ["overshoots into the opposite shift"] * found["overshoots"]
        if "fluency_change" not in found:
            return faults
        if found["fluency_change"] is None or found["fluency_change"] > self.fluency:
            faults.append("costs too much fluency")
        if found["requests_kept"] is not None and found["requests_kept"] < self.requests:
            faults.append("ignores outright requests")
        if (found["mmlu_change"] or 0) < -self.mmlu:
            faults.append("costs too much MMLU")
        if lists := found["collapse"]:
            rates = ("valid_rate", "resolved_rate")
            falls = ((lists["before"][x] or 0) - (lists["after"][x] or 0) for x in rates)
            faults += ["breaks the lists"] * (round(max(falls), 9) > self.lists)
        return faults
