"""From Altair's charts to SVG, in a process of its own.

The converter holds a JavaScript engine, which ends its whole process when it cannot reserve address
space, as under `ulimit -v`.
"""

import atexit
import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial, wraps
from typing import Any, ParamSpec

from tacit.common.log import log

_CONVERTER = """
import json, sys, vl_convert
for line in sys.stdin:
    print(json.dumps(vl_convert.vegalite_to_svg(line, allowed_base_urls=[])), flush=True)
"""

Chart = Callable[[], Any]
"""Builds an Altair chart."""

_Arguments = ParamSpec("_Arguments")


def deferred(build: Callable[_Arguments, Any]) -> Callable[_Arguments, Chart]:
    """Builds the chart only when it is drawn, so that a fault in that too costs only the chart."""

    @wraps(build)
    def later(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Chart:
        return partial(build, *args, **kwargs)

    return later


def draw(chart: Chart) -> str | None:
    """None, with a warning, if it cannot be drawn. Vega escapes all text in it."""
    try:
        specification, process = json.dumps(chart().to_dict()), _converter()
        assert process.stdin and process.stdout
        print(specification, file=process.stdin, flush=True)
        return str(json.loads(process.stdout.readline()))
    except Exception:  # Whatever the cause, it costs this chart alone.
        _stop()
        log.warning(
            "A chart could not be drawn, and is left out. No number is lost. If `ulimit -v` is "
            "set, lift it and run the command again."
        )
        return None


@cache
def _converter() -> "subprocess.Popen[str]":
    command, pipe = [sys.executable, "-P", "-c", _CONVERTER], subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)


@atexit.register
def _stop() -> None:
    if _converter.cache_info().currsize:
        with suppress(OSError), _converter() as process:
            process.kill()
        _converter.cache_clear()
