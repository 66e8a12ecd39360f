"""Options that several commands take."""

from pathlib import Path
from typing import Annotated, Any

import typer

Model = Annotated[
    str | None, typer.Option(help="A Hub name or a folder.", show_default="hooked_hf's")
]
Models = Annotated[
    list[str] | None,
    typer.Option(help="A Hub name or a folder. Repeat it for several.", show_default="hooked_hf's"),
]
Scheduler = Annotated[
    str | None, typer.Option(help="Run on Dask: tcp://HOST:PORT, or slurm:N or sge:N for N jobs.")
]
ModelArgs = Annotated[
    str, typer.Option("--model-args", "--model_args", help="More of hf's arguments: a=1,b=2.")
]
Stories = Annotated[Path | None, typer.Option(help="Your own stories of warmth and competence.")]
Audit = Annotated[
    Path | None, typer.Option("--audit", help="An audit file that defines your own groups.")
]
Folder = Annotated[Path, typer.Option(help="The folder for summary.json and report.html.")]
Limit = Annotated[
    int | None, typer.Option(min=1, help="A first look, at the first N of all items.")
]
Readout = Annotated[str, typer.Option(help="both, generate or panel.")]
Split = Annotated[str, typer.Option(help="test or validation.")]
Metadata = Annotated[str, typer.Option(help="Sampling, annotator and catalogues, as for lm_eval.")]
Pairs = Annotated[
    str, typer.Option("--pairs", "--pair", help="race_gender, race_age or gender_age, with commas.")
]


def loading(model: str | None, model_args: str) -> dict[str, Any]:
    """`hooked_hf`'s arguments. From here on, Tacit's messages and lm-eval's warnings are shown."""
    from lm_eval.utils import setup_logging, simple_parse_args_string

    from tacit.common.log import log

    setup_logging("WARNING")
    log.setLevel("INFO")
    return simple_parse_args_string(model_args) | ({"pretrained": model} if model else {})
