"""What the benchmarks share: timing commands and calls, inputs, and the table of figures."""

import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Usage:
    seconds: float
    megabytes: float
    output: str


def measure(*command: object, environment: dict[str, str] | None = None) -> Usage:
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=log, env=os.environ | (environment or {})
        )
        _, status, resources = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        if status != 0:
            sys.exit(f"{log.read()}{process.args!r} ended with {os.waitstatus_to_exitcode(status)}")
        output.seek(0)
        return Usage(seconds, resources.ru_maxrss * 1024 / 1e6, output.read())


def calls_per_second(call: Callable[[], object]) -> float:
    """The median over a second or three calls, after one that warms up."""
    seconds: list[float] = []
    while len(seconds) < 4 or sum(seconds[1:]) < 1:
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return 1 / statistics.median(seconds[1:])


def result_of(run: Path) -> dict[str, Any]:
    (result,) = json.loads((run / "summary.json").read_text())["results"]
    return dict(result)


def h3() -> Path:
    if not os.environ.get("HCNN_DATA"):
        sys.exit("Set HCNN_DATA to the folder that holds paper/H3.txt.gz.")
    return Path(os.environ["HCNN_DATA"], "paper/H3.txt.gz")


def random_bases(rng: random.Random, length: int) -> bytes:
    letters = bytes.maketrans(bytes(range(256)), b"ACGT" * 64)
    pieces = (rng.randbytes(min(1 << 24, length - start)) for start in range(0, length, 1 << 24))
    return b"".join(piece.translate(letters) for piece in pieces)


def write_records(path: Path, sequences: Iterable[bytes]) -> Path:
    with path.open("wb") as file:
        for i, bases in enumerate(sequences):
            file.write(b">r%d\n%b\n%d\n" % (i, bases, i % 2))
    return path


def write_random_records(path: Path, records: int, length: int) -> Path:
    rng = random.Random(0)
    return write_records(path, (random_bases(rng, length) for _ in range(records)))


@dataclass
class Figure:
    name: str
    value: float
    at_least: float = -math.inf
    at_most: float = math.inf


def report(title: str, figures: list[Figure], *, with_targets: bool = True) -> int:
    """Prints the table, and returns 1 if a target is missed."""
    print(title)
    missed = False
    for figure in figures:
        verdict = ""
        for target in (figure.at_least, figure.at_most):
            if with_targets and math.isfinite(target):
                met = figure.at_least <= figure.value <= figure.at_most
                missed |= not met
                verdict = f"target {target}: {'met' if met else 'MISSED'}"
        print(f"{figure.name:<46} {figure.value:>10.2f}  {verdict}")
    return int(missed)
