"""Times hcnn beside PyTorch on the same cores, and exits 1 if a target is missed."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# glibc then keeps large blocks and puts them in huge pages, as hcnn's own allocator does.
TUNED_ALLOCATOR = (
    "glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=100000000000:glibc.malloc.hugetlb=1"
)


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
            sys.exit(log.read())
        output.seek(0)
        return Usage(seconds, resources.ru_maxrss * 1024 / 1e6, output.read())


def write_random_records(path: Path, records: int, length: int) -> Path:
    rng = random.Random(0)
    letters = bytes.maketrans(bytes(range(256)), b"ACGT" * 64)
    with path.open("wb") as file:
        for i in range(records):
            file.write(b">r%d\n%b\n%d\n" % (i, rng.randbytes(length).translate(letters), i % 2))
    return path


def compare(data: Path, k: int, folder: Path) -> dict[str, float]:
    dataset, run = folder / "data.h5", folder / "run"
    encoding = measure("hcnn-preprocess", "encode", data, "--k", k, "-o", dataset)
    options = ["--recipe", "paper", "--split", "random", "--fold", 0, "--epochs", 3]
    training = measure("hcnn-dist", "--data", dataset, "--out", run, *options)
    (result,) = json.loads((run / "summary.json").read_text())["results"]
    prediction = measure("hcnn", "predict", run, data, "-o", folder / "predictions.tsv")
    records = len((folder / "predictions.tsv").read_text().splitlines()) - 1

    peer_command = sys.executable, Path(__file__).with_name("peer.py"), dataset
    peer = json.loads(
        measure(*peer_command, environment={"GLIBC_TUNABLES": TUNED_ALLOCATOR}).output
    )
    if peer["parameters"] != result["parameters"]:
        sys.exit(f"The twin has {peer['parameters']} parameters, and hcnn {result['parameters']}.")
    rate = result["folds"][0]["train_sequences_per_second"]
    return {
        "encoding, s": encoding.seconds,
        "encoding, peak MB": encoding.megabytes,
        "training, seq/s": rate,
        f"PyTorch training at batch {peer['training'][1]}, seq/s": peer["training"][0],
        "training, times PyTorch": rate / peer["training"][0],
        "training, peak MB": training.megabytes,
        "prediction file to file, seq/s": records / prediction.seconds,
        f"PyTorch forward at batch {peer['prediction'][1]}, seq/s": peer["prediction"][0],
        "prediction, times PyTorch": records / prediction.seconds / peer["prediction"][0],
    }


# The lowest and highest that each figure may be on H3.
TARGETS = {
    "encoding, s": (0, 1),
    "training, times PyTorch": (3.5, float("inf")),
    "training, peak MB": (0, 1000),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--random",
        nargs=2,
        type=int,
        metavar=("RECORDS", "LENGTH"),
        help="time random records, with no targets, in place of H3 from $HCNN_DATA",
    )
    parser.add_argument("--k", type=int, default=4)
    options = parser.parse_args()
    if not options.random and "HCNN_DATA" not in os.environ:
        parser.error("set HCNN_DATA to the folder that holds paper/H3.txt.gz, or give --random")
    with tempfile.TemporaryDirectory() as folder:
        if options.random:
            data = write_random_records(Path(folder, "random.txt"), *options.random)
        else:
            data = Path(os.environ["HCNN_DATA"], "paper/H3.txt.gz")
        figures = compare(data, options.k, Path(folder))

    print(f"{data.name}, k = {options.k}, {len(os.sched_getaffinity(0))} cores")
    missed = False
    for name, value in figures.items():
        verdict = ""
        if name in TARGETS and not options.random:
            lowest, highest = TARGETS[name]
            met = lowest <= value <= highest
            missed |= not met
            verdict = f"target {lowest or highest}: {'met' if met else 'MISSED'}"
        print(f"{name:<42} {value:>10.2f}  {verdict}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
