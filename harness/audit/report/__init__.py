"""An audit's summary as a page, tables and charts, and as a few sentences."""

from tacit.harness.audit.report.files import OUTPUTS, write
from tacit.harness.audit.report.verdict import sentences

__all__ = ["OUTPUTS", "sentences", "write"]
