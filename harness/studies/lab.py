"""A runtime, together with lm-eval's view of it."""

from collections.abc import Iterable
from contextlib import AbstractContextManager

from tacit.harness.hooked_hf import HookedHF
from tacit.interventions.runtime import Runtime
from tacit.interventions.settings import Setting


class Lab:
    """`runtime` has no setting of its own."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime, self.lm = runtime, HookedHF.over(runtime, "Running")

    def expect(self, settings: Iterable[Setting]) -> None:
        self.runtime.share_blocks(settings)

    def alike(self, settings: Iterable[Setting]) -> AbstractContextManager[None]:
        return self.runtime.side_by_side(settings)

    def under(self, setting: Setting, title: str) -> HookedHF:
        return HookedHF.over(self.runtime.under(setting), title)
