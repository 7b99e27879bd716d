"""A million records: encoding, one copy a node, and two ranks against one. Exits 1 on a miss."""

import os
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from measure import Figure, measure, random_bases, report, result_of, write_records

LENGTH = 500
SMALL, LARGE = 100_000, 1_000_000
RANKS = 8
ON_THE_CPU = ["--device", "cpu", "--threads", "1", "--fold", "0"]


def tiles(records: int, step: int) -> Iterator[bytes]:
    """Windows of a random genome, one every `step` bases, in random order."""
    rng = random.Random(0)
    genome = random_bases(rng, step * records + LENGTH)
    return (genome[i * step : i * step + LENGTH] for i in rng.sample(range(records), records))


def encoding(folder: Path, name: str, step: int) -> list[Figure]:
    usage = {}
    for records, repeats in ((SMALL, 3), (LARGE, 1)):
        text = write_records(folder / "input.txt", tiles(records, step))
        command = "hcnn-preprocess", "encode", text, "-o", folder / f"{records}.h5", "--force"
        usage[records] = sorted(
            (measure(*command) for _ in range(repeats)), key=lambda u: u.seconds
        )
    small, large = usage[SMALL][1], usage[LARGE][0]
    return [
        Figure(f"a million {name}: s", large.seconds, at_most=30),
        Figure(f"a million {name}: peak MB", large.megabytes, at_most=2000),
        Figure("  times the time of 100,000", large.seconds / small.seconds, at_most=11.5),
    ]


def size_of(addresses: str) -> int:
    start, end = addresses.split("-")
    return int(end, 16) - int(start, 16)


def megabytes_held(dataset: Path, out: Path) -> float:
    """By all ranks while they train. A page that several share is counted once."""
    command = ["mpirun", "-np", str(RANKS), "hcnn-dist", "--data", str(dataset), "--out", str(out)]
    # The recipe's batch, and so a step's memory, would grow with the dataset.
    command += [*ON_THE_CPU, "--checkpoint-seconds", "5", "--batch-size", "300"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as job:
        while not list(out.rglob("checkpoint.safetensors")):
            if job.poll() is not None:
                sys.exit(f"{' '.join(command)} ended early.")
            time.sleep(0.2)
        lists = Path(f"/proc/{job.pid}/task").glob("*/children")
        ranks = [Path("/proc", rank) for path in lists for rank in path.read_text().split()]
        private = sum(
            int(line.split()[1]) * 1024
            for rank in ranks
            for line in (rank / "smaps_rollup").read_text().splitlines()
            if line.startswith("Pss_Anon:")
        )
        # Whole, since a rank's count leaves out the pages that it has not yet read.
        shared = {
            line.split()[4]: size_of(line.split()[0])
            for rank in ranks
            for line in (rank / "maps").read_text().splitlines()
            if "memfd:" in line
        }
        job.send_signal(signal.SIGUSR1)
    return (private + sum(shared.values())) / 1e6


def one_copy(folder: Path) -> list[Figure]:
    small, large = (megabytes_held(folder / f"{n}.h5", folder / f"run-{n}") for n in (SMALL, LARGE))
    data = (LARGE - SMALL) * (LENGTH + 2 * 16 * 32) / 1e6  # the bases and the images
    return [
        Figure(f"{RANKS} ranks training on a million: MB in all", large),
        Figure("  growth from 100,000, in copies of the data", (large - small) / data, at_most=1.5),
    ]


def two_ranks(folder: Path) -> list[Figure]:
    data = write_records(folder / "few.txt", tiles(10_000, LENGTH))
    rates: dict[int, list[float]] = {1: [], 2: []}
    for turn in range(3):
        for ranks, found in rates.items():
            out = folder / f"{ranks}-ranks-{turn}"
            command = "mpirun", "-np", ranks, "hcnn-dist", "--data", data, "--out", out
            measure(*command, *ON_THE_CPU, "--recipe", "paper", "--epochs", 1)
            found.append(result_of(out)["folds"][0]["train_sequences_per_second"])
    one, two = map(statistics.median, rates.values())
    return [
        Figure("one rank of one thread, seq/s", one),
        Figure("two ranks on one fold, seq/s", two),
        Figure("  share of twice one rank, %", 100 * two / (2 * one), at_least=85),
    ]


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        figures = encoding(folder, "at 40-fold cover", 12)
        figures += encoding(folder, "that overlap by half", LENGTH // 2)
        figures += encoding(folder, "that do not overlap", LENGTH)
        figures += one_copy(folder) + two_ranks(folder)
    return report(f"{LENGTH} bp records, {len(os.sched_getaffinity(0))} cores", figures)


if __name__ == "__main__":
    sys.exit(main())
