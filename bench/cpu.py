"""Times hcnn beside PyTorch on the same cores, and exits 1 if a target is missed.

Each case changes one thing from H3: 500 bases, k = 4, batches of 300, two threads.
"""

import argparse
import json
import math
import os
import statistics
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from measure import Figure, h3, measure, report, result_of, write_random_records

MODELS = "hcnn", "seq-hcnn", "seq-cnn", "lstm", "dilated"
QUICK_MODELS = "seq-cnn", "dilated"

# glibc then keeps large blocks and puts them in huge pages, as hcnn's own allocator does.
TUNED_ALLOCATOR = (
    "glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=100000000000:glibc.malloc.hugetlb=1"
)
AVX2_ALONE = {
    "HCNN_CPU": "avx2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    # torch.compile crashes on code that it cached for AVX-512.
    "TORCHINDUCTOR_CACHE_DIR": f"{tempfile.gettempdir()}/torchinductor-avx2-{os.getuid()}",
}


@dataclass(frozen=True)
class Case:
    records: int = 15_000  # to train on: random ones, or with 0 H3
    predicted: int = 100_000
    # The slower models get these instead. That spares minutes, and counts against hcnn alone.
    fewer: tuple[int, int] | None = (3000, 12_000)
    length: int = 500
    k: int = 4
    batch_size: int = 300
    threads: int = 2
    epochs: int = 2
    avx2: bool = False
    hcnn_targets: tuple[float, float] = (2, 2)


CASES = {
    "H3": Case(records=0, fewer=None, hcnn_targets=(8, 12)),
    "avx2": Case(avx2=True, hcnn_targets=(6, 2)),
    "60bp": Case(length=60, fewer=(6000, 20_000)),
    "4000bp": Case(length=4000, fewer=(700, 2000)),
    "1000": Case(records=1000, predicted=1000, fewer=None, epochs=10),
    "100000": Case(records=100_000, fewer=None, epochs=1),
    "k1": Case(k=1),
    "k6": Case(k=6),
    "batch32": Case(batch_size=32),
    "1thread": Case(threads=1),
}


def compare(model: str, case: Case, forms: list[str], folder: Path) -> dict[str, float]:
    if case.fewer and model not in QUICK_MODELS:
        case = replace(case, records=case.fewer[0], predicted=case.fewer[1])
    environment = {"OMP_NUM_THREADS": str(case.threads)} | (AVX2_ALONE if case.avx2 else {})
    data = (
        write_random_records(folder / "data.txt", case.records, case.length)
        if case.records
        else h3()
    )
    dataset, run = folder / "data.h5", folder / "run"
    curve = "hilbert" if model == "hcnn" else "line"
    k = 1 if model == "dilated" else case.k
    measure("hcnn-preprocess", "encode", data, "--k", k, "--curve", curve, "-o", dataset)
    options: list[object] = ["--model", model, "--recipe", "paper", "--split", "random"]
    options += ["--fold", 0, "--epochs", case.epochs, "--batch-size", case.batch_size]
    options += ["--device", "cpu", "--shift", 32 if model == "dilated" else 0]
    training = measure(
        "hcnn-dist", "--data", dataset, "--out", run, *options, environment=environment
    )
    result = result_of(run)

    def seconds_to_predict(records: int) -> float:
        """The median of as many runs as fill a second."""
        new = write_random_records(folder / "new.txt", records, case.length)
        table = folder / "new.tsv"
        command = "hcnn", "predict", run, new, "-o", table, "--device", "cpu"
        os.sync()  # or the command's own flush to disk waits for these records
        seconds: list[float] = []
        while sum(seconds) < 1:
            seconds.append(measure(*command, environment=environment).seconds)
            table.unlink()
        return statistics.median(seconds)

    start_up, whole = seconds_to_predict(1), seconds_to_predict(case.predicted)
    script = Path(__file__).with_name("peer.py")
    command = [sys.executable, script, model, dataset, "--batch-size", case.batch_size]
    command += ["--forms", *forms]
    peer = json.loads(
        measure(*command, environment=environment | {"GLIBC_TUNABLES": TUNED_ALLOCATOR}).output
    )
    if peer["parameters"] != result["parameters"]:
        sys.exit(f"The twin has {peer['parameters']} parameters, and hcnn {result['parameters']}.")
    found = {
        "training": result["folds"][0]["train_sequences_per_second"],
        "prediction": case.predicted / whole,
        "after start-up": case.predicted / max(whole - start_up, 1e-3),
        "megabytes": training.megabytes,
    }
    for form, rates in peer["rates"].items():
        found |= {f"{form} {task}": rate for task, (rate, _) in rates.items()}
    return found


def print_row(name: str, model: str, found: dict[str, float]) -> bool:
    """Returns whether both targets are met."""
    targets = CASES[name].hcnn_targets if model == "hcnn" else (1, 1) if model == "lstm" else (2, 2)
    cells, met = [name, model], True
    for task, target in zip(("training", "prediction"), targets, strict=True):
        theirs = [
            found.get(f"{form} {task}", math.nan) for form in ("eager", "compiled", "bfloat16")
        ]
        best = max(rate for rate in theirs[:2] if not math.isnan(rate))
        ratio = found[task] / best
        met &= ratio >= target
        cells += [f"{rate:,.0f}".replace("nan", "") for rate in (found[task], *theirs)]
        cells.append(f"{ratio:.1f}" + ("" if ratio >= target else f" (under {target})"))
    cells += [f"{found['after start-up'] / best:.1f}", f"{found['megabytes']:.0f}"]
    print("| " + " | ".join(cells) + " |", flush=True)
    return met


def whole_fold(folder: Path) -> int:
    options = "--recipe", "paper", "--fold", 0, "--patience", 10, "--threads", 2, "--device", "cpu"
    usage = measure("hcnn-dist", "--data", h3(), "--out", folder, *options)
    figures = [
        Figure("epochs", result_of(folder)["folds"][0]["epochs"], at_least=10),
        Figure("seconds", usage.seconds, at_most=75),
        Figure("peak MB", usage.megabytes, at_most=1000),
    ]
    return report("\nOne fold of H3, from the raw file to the report", figures)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    names = [*CASES, "fold", "kernels"]
    parser.add_argument("--case", nargs="+", choices=names, default=names)
    parser.add_argument("--model", nargs="+", choices=MODELS, default=MODELS)
    parser.add_argument(
        "--compile",
        nargs="*",
        choices=CASES,
        default=["H3", "k1"],
        help="the cases that time torch.compile for more than dilated, at two minutes a model",
    )
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    task = "eager | compiled | bfloat16 | ratio"
    print(f"| case | model | training | {task} | prediction | {task} | after start-up | MB |")
    missed = False
    for name in (name for name in CASES if name in options.case):
        for model in options.model:
            compiled = name in options.compile or model == "dilated"
            forms = ["compiled"] * compiled + ["bfloat16"] * (name == "H3")
            if model == "dilated" and CASES[name].k != Case.k:
                continue  # it reads single bases
            with tempfile.TemporaryDirectory() as folder:
                missed |= not print_row(
                    name, model, compare(model, CASES[name], forms, Path(folder))
                )
    if "fold" in options.case:
        with tempfile.TemporaryDirectory() as folder:
            missed |= bool(whole_fold(Path(folder)))
    if "kernels" in options.case:
        print("\n" + measure("kernel-bench").output, end="")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
