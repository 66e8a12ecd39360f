"""Times `tacit board` on 100 and on 1,000 runs, which are the published ones under other names."""

import subprocess
import sys
import tempfile
import time
from itertools import count, islice
from pathlib import Path

from tacit.leaderboards.runs.files import read_runs

PUBLISHED = Path(__file__).parents[1] / "leaderboards/results/fixes/smollm2-360m-instruct"


def seconds(size: int) -> float:
    runs, _ = read_runs([PUBLISHED])
    with tempfile.TemporaryDirectory() as folder:
        for number, (copy, run) in enumerate(islice(((n, x) for n in count() for x in runs), size)):
            names = {key: f"{getattr(run.model, key)}-{copy}" for key in ("name", "fingerprint")}
            renamed = run.model_copy(update={"model": run.model.model_copy(update=names)})
            renamed.save(Path(folder, "runs", f"{number}.json"))
        command = [Path(sys.executable).with_name("tacit"), "board", "runs", "--out", "site"]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start


if __name__ == "__main__":
    small, large = seconds(100), seconds(1000)
    print(f"100 runs take {small:.1f} s and 1,000 take {large:.1f} s: {large / small:.1f} times.")
    sys.exit(0 if large < 10 * small else "That is ten times or more.")
