"""Times hcnn beside PyTorch's best on one GPU, and checks its accuracy against the CPU's."""

import argparse
import csv
import math
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
import twin
from measure import Figure, calls_per_second, h3, measure, report, result_of

BATCH = 300
STEPS_A_CALL = 10


def captured(step: Callable[[], None]) -> Callable[[], None]:
    """The whole step, Adam included, as one CUDA graph."""
    with torch.cuda.stream(torch.cuda.Stream()):  # type: ignore[no-untyped-call]
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return graph.replay


def time_pytorch(device: torch.device) -> tuple[float, float]:
    """The seconds that compiling takes, and those of a step in bfloat16 on a ready dense batch."""
    torch.backends.cudnn.benchmark = True
    start = time.perf_counter()
    model, inputs = twin.build("hcnn", torch.randint(256, (BATCH, 16, 32), device=device), 256, 2)
    model.compile()
    inputs = inputs.bfloat16()
    labels = torch.arange(BATCH, device=device) % 2
    train = twin.training_step(model, bfloat16=True)

    def eager() -> None:
        train(inputs, labels)

    def wait() -> None:
        labels.cpu()

    step = captured(eager) if device.type == "cuda" else eager
    step()
    wait()
    compiling = time.perf_counter() - start

    def steps() -> None:
        for _ in range(STEPS_A_CALL):
            step()
        wait()

    return compiling, 1 / calls_per_second(steps) / STEPS_A_CALL


def step_seconds(run: Path) -> float:
    """Over whole epochs with validation, but for the first, in which the graph is made."""
    seconds: list[float] = []
    for fold in result_of(run)["folds"]:
        with next(run.glob(f"*/*/fold-{fold['fold']}/history.tsv")).open() as file:
            epochs = list(csv.DictReader(file, delimiter="\t"))[1:]
        seconds += (
            float(e["seconds"]) / math.ceil(fold["training_records"] / BATCH) for e in epochs
        )
    return statistics.median(seconds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", help="cpu rehearses this script")
    parser.add_argument("--data", type=Path, help="records of 500 bases, in place of H3")
    options = parser.parse_args()
    device = torch.device(options.device)
    train = "hcnn-dist", "--data", options.data or h3(), "--recipe", "paper", "--split", "random"
    with tempfile.TemporaryDirectory() as folder:
        gpu, cpu = Path(folder, "gpu"), Path(folder, "cpu")
        ten_folds = measure(*train, "--device", device.type, "--out", gpu).seconds
        ranks = min(10, len(os.sched_getaffinity(0)))
        measure(
            "mpirun", "-np", ranks, "--bind-to", "none", *train, "--device", "cpu", "--out", cpu
        )
        step, result, on_cpu = step_seconds(gpu), result_of(gpu), result_of(cpu)

    compiling, peer_step = time_pytorch(device)
    steps = sum(f["epochs"] * math.ceil(f["training_records"] / BATCH) for f in result["folds"])
    peer_ten_folds = compiling + steps * peer_step
    accuracy, cpu_accuracy = (100 * r["mean"]["accuracy"] for r in (result, on_cpu))
    figures = [
        Figure("step at batch 300, ms", 1000 * step),
        Figure("PyTorch step, ms", 1000 * peer_step),
        Figure("step, times PyTorch", peer_step / step, at_least=2),
        Figure("ten folds from the raw file, s", ten_folds),
        Figure("PyTorch's same steps, s", steps * peer_step),
        Figure("PyTorch's compiling, s", compiling),
        Figure(
            "ten folds, times PyTorch with its compiling", peer_ten_folds / ten_folds, at_least=4
        ),
        Figure("accuracy, %", accuracy),
        Figure("points from the CPU's accuracy", abs(accuracy - cpu_accuracy), at_most=0.5),
    ]
    return report(torch.cuda.get_device_name() if device.type == "cuda" else "a rehearsal", figures)


if __name__ == "__main__":
    sys.exit(main())
