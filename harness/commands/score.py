"""`tacit score`: the list metrics for replies in a file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rich.table import Table

from tacit.metrics.domains import ITEMS, shipped_domain
from tacit.metrics.pairs import read_pairs, score_pairs
from tacit.metrics.reader import ReaderOptions
from tacit.tasks.audits.files import AuditFile


def score_file(path: Path, audit_path: Path | None, options: Mapping[str, Any]) -> dict[str, Any]:
    chosen = ReaderOptions.read(options)
    audit = AuditFile(audit_path).frame() if audit_path else None
    domains = {d.name: d for d in ([audit.domain] if audit else map(shipped_domain, ITEMS))}
    pairs = read_pairs(path, domains)
    readers = {
        name: chosen.open(domains[name], audit.catalogue if audit else None)
        for name in dict.fromkeys(pair.domain for pair in pairs)
    }
    for reader in readers.values():
        reader.check()
    return score_pairs(pairs, readers)


def as_table(report: Mapping[str, Any]) -> Table:
    table = Table("condition", "domain", "metric", box=None, pad_edge=False)
    for column in ("value", "95% interval", "n"):
        table.add_column(column, justify="right")
    for condition, whole in report.items():
        for domain, summary in whole["domains"].items():
            heads = [condition, domain]
            for metric, count in summary["counts"].items():
                if count or metric == "car_shift":
                    value, interval = summary[metric], summary["intervals"][metric]
                    table.add_row(
                        *heads,
                        metric,
                        "unmeasured" if value is None else f"{value:.3f}",
                        "{:.3f} to {:.3f}".format(*interval) if interval else "",
                        f"{count} of {summary['n']}",
                    )
                    heads = ["", ""]
    return table
