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


def main(path: str) -> None:
    with h5py.File(path) as file:
        channels, classes = 4 ** int(file.attrs["k"]), len(file.attrs["classes"])
        images = torch.from_numpy(file["image"][: max(BATCH_SIZES)])
    model = twin.hcnn(channels, images.shape[1], images.shape[2], classes)
    step = twin.training_step(model)
    training, prediction = [], []
    for size in BATCH_SIZES:
        inputs = twin.one_hot(images[:size], channels)
        labels = torch.arange(size) % classes
        model.train()
        training.append((size * calls_per_second(partial(step, inputs, labels)), size))
        model.eval()
        with torch.inference_mode():
            prediction.append((size * calls_per_second(partial(model, inputs)), size))
    parameters = sum(weight.numel() for weight in model.parameters())
    print(
        json.dumps(
            {"training": max(training), "prediction": max(prediction), "parameters": parameters}
        )
    )


if __name__ == "__main__":
    main(sys.argv[1])
