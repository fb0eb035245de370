"""The command line as a whole process."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import made_up
from benchmarks.measuring import Figure, at_most, duration, peak_bytes, side_by_side
from tests.support import PAIRLENS

PEER = [sys.executable, str(Path(__file__).with_name("peer.py"))]
MOST_BYTES = 3e9


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "scores.csv"
        ours, theirs = side_by_side(
            lambda: made_up.wide(300, 5).to_csv(file),
            lambda _: subprocess.run([*PAIRLENS, "compare", file], check=True, capture_output=True),
            lambda _: subprocess.run([*PEER, file], check=True, capture_output=True),
            runs=5,
        )
        yield at_most(
            "`pairlens compare` on 300 × 5, against the script's process", ours, theirs, 1
        )
        large = {
            "1,000,000 × 10, wide": lambda: made_up.wide(1_000_000, 10).to_csv(file),
            "1,000,000 × 10, continuous": lambda: made_up.wide(1_000_000, 10, "continuous").to_csv(
                file
            ),
            "1,000,000 × 10, long with groups": lambda: made_up.long(1_000_000, 10).to_csv(
                file, index=False
            ),
            "1,000 × 500": lambda: made_up.wide(1_000, 500).to_csv(file),
        }
        for name, write in large.items():
            write()
            started = time.perf_counter()
            peak = peak_bytes([*PAIRLENS, "compare", str(file)])
            measured = f"{peak / 1e9:.1f} GB, {duration(time.perf_counter() - started)}"
            yield Figure(f"`pairlens compare` on {name}", measured, "under 3 GB", peak < MOST_BYTES)
