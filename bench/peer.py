"""Times the PyTorch twin on a dataset file, and prints its best rates as JSON.

PyTorch is given every advantage: its batches are dense beforehand, it does no validation, and its
rate is that of the best batch size.
"""

import json
import sys
from functools import partial

import h5py  # type: ignore[import-untyped]
import torch
import twin
from measure import calls_per_second

BATCH_SIZES = (32, 64, 128, 300)


def main(name: str, path: str) -> None:
    with h5py.File(path) as file:
        channels, classes = 4 ** int(file.attrs["k"]), len(file.attrs["classes"])
        images = torch.from_numpy(file["image"][: max(BATCH_SIZES)])
    model, inputs = twin.build(name, images, channels, classes)
    step = twin.training_step(model)
    training, prediction = [], []
    for size in BATCH_SIZES:
        batch, labels = inputs[:size], torch.arange(size) % classes
        model.train()
        training.append((size * calls_per_second(partial(step, batch, labels)), size))
        model.eval()
        with torch.inference_mode():
            prediction.append((size * calls_per_second(partial(model, batch)), size))
    parameters = twin.parameter_count(model)
    print(
        json.dumps(
            {"training": max(training), "prediction": max(prediction), "parameters": parameters}
        )
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
