"""Times the PyTorch twin on a dataset file, and prints its best rates as JSON.

PyTorch is given every advantage: its batches are dense beforehand, it does no validation, and its
rate is that of the best batch size.
"""

import argparse
import json
from collections.abc import Callable
from functools import partial
from typing import cast

import h5py  # type: ignore[import-untyped]
import torch
import twin
from measure import calls_per_second
from torch import Tensor, nn

Rate = tuple[float, int]


def best_rate(call_for: Callable[[int], Callable[[], object]], sizes: list[int]) -> Rate:
    """Larger batches are tried while they help."""
    rates: list[Rate] = []
    for size in sizes:
        rates.append((size * calls_per_second(call_for(size)), size))
        if rates[-1] != max(rates) or size / rates[-1][0] > 0.5:
            break
    return max(rates)


def rates_of(
    model: nn.Module, batch: Callable[[int], Tensor], sizes: dict[str, list[int]], *, bfloat16: bool
) -> dict[str, Rate]:
    step = twin.training_step(model, bfloat16=bfloat16)
    model.train()
    training = best_rate(lambda n: partial(step, batch(n), torch.arange(n) % 2), sizes["training"])
    model.eval()
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16, bfloat16):
        prediction = best_rate(lambda n: partial(model, batch(n)), sizes["prediction"])
    return {"training": training, "prediction": prediction}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("dataset")
    parser.add_argument("--batch-size", type=int, help="the most that training may use")
    parser.add_argument("--forms", nargs="*", choices=("compiled", "bfloat16"), default=[])
    options = parser.parse_args()
    with h5py.File(options.dataset) as file:
        channels, classes = 4 ** int(file.attrs["k"]), len(file.attrs["classes"])
        images = torch.from_numpy(file["image"][:300])
    model, _ = twin.build(options.model, images[:2], channels, classes)

    def batch(size: int) -> Tensor:
        return twin.inputs_of(options.model, images[:size], channels)

    every = [32, 100, 300]
    sizes = {"training": [n for n in every if n <= options.batch_size], "prediction": every}
    found = {"eager": rates_of(model, batch, sizes, bfloat16=False)}
    if "bfloat16" in options.forms:
        found["bfloat16"] = rates_of(model, batch, sizes, bfloat16=True)
    if "compiled" in options.forms:
        # Each batch size is compiled apart, so only eager's best is taken.
        compiled = cast(
            "nn.Module", torch.compile(model, dynamic=False, options={"freezing": True})
        )
        best = {task: [size] for task, (_, size) in found["eager"].items()}
        found["compiled"] = rates_of(compiled, batch, best, bfloat16=False)
    print(json.dumps({"parameters": twin.parameter_count(model), "rates": found}))


if __name__ == "__main__":
    main()
