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


# How many times PyTorch's rate each network must train at, on H3.
TRAINING_TARGETS = {"hcnn": 3.5, "seq-hcnn": 3, "seq-cnn": 3, "lstm": 1}


def compare(model: str, data: Path, k: int, folder: Path) -> list[Figure]:
    dataset, run, table = folder / "data.h5", folder / "run", folder / "predictions.tsv"
    curve = "hilbert" if model == "hcnn" else "line"
    encoding = measure("hcnn-preprocess", "encode", data, "--k", k, "--curve", curve, "-o", dataset)
    options = [
        "--model",
        model,
        "--recipe",
        "paper",
        "--split",
        "random",
        "--fold",
        0,
        "--epochs",
        2,
    ]
    training = measure("hcnn-dist", "--data", dataset, "--out", run, "--device", "cpu", *options)
    result = result_of(run)
    training_rate = result["folds"][0]["train_sequences_per_second"]
    prediction = measure("hcnn", "predict", run, data, "-o", table, "--device", "cpu")
    prediction_rate = (len(table.read_text().splitlines()) - 1) / prediction.seconds

    command = sys.executable, Path(__file__).with_name("peer.py"), model, dataset
    peer = json.loads(measure(*command, environment={"GLIBC_TUNABLES": TUNED_ALLOCATOR}).output)
    if peer["parameters"] != result["parameters"]:
        sys.exit(f"The twin has {peer['parameters']} parameters, and hcnn {result['parameters']}.")
    return [
        Figure("encoding, s", encoding.seconds, at_most=1),
        Figure("encoding, peak MB", encoding.megabytes),
        Figure("training, seq/s", training_rate),
        Figure(f"PyTorch training at batch {peer['training'][1]}, seq/s", peer["training"][0]),
        Figure(
            "training, times PyTorch",
            training_rate / peer["training"][0],
            at_least=TRAINING_TARGETS[model],
        ),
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
    parser.add_argument("--model", nargs="+", choices=TRAINING_TARGETS, default=TRAINING_TARGETS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        data = (
            write_random_records(folder / "random.txt", *options.random) if options.random else h3()
        )
        missed = 0
        for model in options.model:
            title = f"{model} on {data.name}, k = {options.k}, {len(os.sched_getaffinity(0))} cores"
            figures = compare(model, data, options.k, folder / model)
            missed |= report(title, figures, with_targets=not options.random)
        return missed


if __name__ == "__main__":
    sys.exit(main())
