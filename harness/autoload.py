"""Registers Tacit with lm-eval at the moment that lm-eval is imported.

lm-eval 0.4.13 has no plugin discovery, so `tacit.pth` calls `watch` as Python starts. That happens
in every process of the environment: this file imports only what Python has already loaded, and
nothing in it may raise.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any

WATCHED = ("lm_eval.models", "lm_eval.tasks.manager", "lm_eval.evaluator", "lm_eval._cli.harness")


def watch() -> None:
    off = os.environ.get("TACIT_AUTOLOAD", "").lower() in ("0", "false", "no", "off")
    if not off and not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "ModuleSpec | None":
        if name not in WATCHED:
            return None
        for finder in sys.meta_path:
            if finder is not self and hasattr(finder, "find_spec"):
                spec = finder.find_spec(name, path, target)
                if spec is not None and spec.loader is not None:
                    spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
                    return spec
        return None


class _Loader:
    def __init__(self, loader: "Any") -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> "Any":
        return getattr(self._loader, name)

    def exec_module(self, module: "Any") -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        try:
            from tacit.harness.registration import extend

            extend(module)
        except Exception as error:
            print(
                f"Tacit could not register with {module.__name__}: {error!r}. "
                "Upgrade lm-eval-tacit, or set TACIT_AUTOLOAD=0.",
                file=sys.stderr,
            )
