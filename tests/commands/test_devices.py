import os

import numpy as np
import pytest
from support import CLASSES, read_tsv, refused, result_of, run


@pytest.fixture
def no_gpu(monkeypatch):
    monkeypatch.setitem(os.environ, "CUDA_VISIBLE_DEVICES", "")


@pytest.fixture
def one_gpu(trained, monkeypatch):
    if "device: GPU" not in trained.done.stderr:
        pytest.skip("no GPU")
    first = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
    monkeypatch.setitem(os.environ, "CUDA_VISIBLE_DEVICES", first)


@pytest.mark.usefixtures("no_gpu")
def test_without_a_gpu_auto_says_so_and_cuda_is_an_error(trained, tmp_path):
    assert " on CPU (" in run("hcnn", "predict", trained.out, trained.data).stderr
    assert "has no GPU" in refused("hcnn", "predict", trained.out, trained.data, "--device", "cuda")
    assert "has no GPU" in refused("hcnn-dist", "--device", "cuda", "--out", tmp_path, ranks=2)
    assert not list(tmp_path.iterdir())


@pytest.mark.usefixtures("one_gpu")
def test_ranks_share_a_gpu_only_as_separate_groups(trained, tmp_path):
    options = [*trained.options, "--out", tmp_path]
    assert "the same GPU" in refused("hcnn-dist", *options, "--ranks-per-fold", 2, ranks=2)
    run("hcnn-dist", *options, ranks=2)
    assert [fold["ranks"] for fold in result_of(tmp_path)["folds"]] == [1, 1, 1]


@pytest.mark.usefixtures("one_gpu")
@pytest.mark.parametrize(("precision", "error"), [("fp32", 1e-4), ("tf32", 1e-2), ("bf16", 1e-1)])
def test_each_precision_learns_and_predicts_as_the_cpu_does(trained, tmp_path, precision, error):
    run("hcnn-dist", *trained.options, "--precision", precision, "--out", tmp_path)
    assert result_of(tmp_path)["mean"]["accuracy"] > 0.7
    tables = []
    for device in ("cpu", "cuda"):
        out = tmp_path / f"{device}.tsv"
        run(
            "hcnn",
            "predict",
            tmp_path,
            trained.data,
            "-o",
            out,
            "--device",
            device,
            "--precision",
            precision,
        )
        tables.append([[float(row[f"p_{name}"]) for name in CLASSES] for row in read_tsv(out)])
    np.testing.assert_allclose(*tables, atol=error, equal_nan=False)
