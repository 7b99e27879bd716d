"""Times hcnn beside PyTorch on the same cores, and exits 1 if a target is missed."""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from measure import Figure, h3, measure, report, result_of, write_random_records

# glibc then keeps large blocks and puts them in huge pages, as hcnn's own allocator does.
TUNED_ALLOCATOR = (
    "glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=100000000000:glibc.malloc.hugetlb=1"
)


def compare(data: Path, k: int, folder: Path) -> list[Figure]:
    dataset, run, table = folder / "data.h5", folder / "run", folder / "predictions.tsv"
    encoding = measure("hcnn-preprocess", "encode", data, "--k", k, "-o", dataset)
    options = ["--recipe", "paper", "--split", "random", "--fold", 0, "--epochs", 3]
    training = measure("hcnn-dist", "--data", dataset, "--out", run, "--device", "cpu", *options)
    result = result_of(run)
    training_rate = result["folds"][0]["train_sequences_per_second"]
    prediction = measure("hcnn", "predict", run, data, "-o", table, "--device", "cpu")
    prediction_rate = (len(table.read_text().splitlines()) - 1) / prediction.seconds

    command = sys.executable, Path(__file__).with_name("peer.py"), dataset
    peer = json.loads(measure(*command, environment={"GLIBC_TUNABLES": TUNED_ALLOCATOR}).output)
    if peer["parameters"] != result["parameters"]:
        sys.exit(f"The twin has {peer['parameters']} parameters, and hcnn {result['parameters']}.")
    return [
        Figure("encoding, s", encoding.seconds, at_most=1),
        Figure("encoding, peak MB", encoding.megabytes),
        Figure("training, seq/s", training_rate),
        Figure(f"PyTorch training at batch {peer['training'][1]}, seq/s", peer["training"][0]),
        Figure("training, times PyTorch", training_rate / peer["training"][0], at_least=3.5),
        Figure("training, peak MB", training.megabytes, at_most=1000),
        Figure("prediction file to file, seq/s", prediction_rate),
        Figure(f"PyTorch forward at batch {peer['prediction'][1]}, seq/s", peer["prediction"][0]),
        Figure("prediction, times PyTorch", prediction_rate / peer["prediction"][0]),
    ]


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
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        data = (
            write_random_records(folder / "random.txt", *options.random) if options.random else h3()
        )
        title = f"{data.name}, k = {options.k}, {len(os.sched_getaffinity(0))} cores"
        return report(title, compare(data, options.k, folder), with_targets=not options.random)


if __name__ == "__main__":
    sys.exit(main())
