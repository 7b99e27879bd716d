"""What released versions stored still opens. tests/released holds examples."""

import shutil
from pathlib import Path

import pytest
from support import read_tsv, result_of, run

RELEASED = Path(__file__).parent.parent / "released"


@pytest.mark.parametrize("fold", ["run-1/tiny/hcnn/fold-0", "model-2"])
def test_a_model_predicts_a_dataset_as_it_did(tmp_path, fold):
    options = ["-o", tmp_path / "now.tsv", "--device", "cpu"]
    run("hcnn", "predict", RELEASED / fold, RELEASED / "run-1/tiny/dataset.h5", *options)
    now = {row["id"]: float(row["p_even"]) for row in read_tsv(tmp_path / "now.tsv")}
    then = {
        row["id"]: float(row["p_even"]) for row in read_tsv(RELEASED / fold / "predictions.tsv")
    }
    assert {name: now[name] for name in then} == pytest.approx(then, abs=1e-5)


def test_a_run_folder_goes_on(tmp_path):
    out = shutil.copytree(RELEASED / "run-1", tmp_path / "run")
    run("hcnn", "report", out)
    first = result_of(out)["folds"][0]
    options = ["--config", out / "config.toml", "--out", out]
    assert "optimiser" in run("hcnn-dist", *options, cwd=RELEASED, status=2).stderr
    options += ["--optimiser", "adam", "--strand", "forward", "--shift", 0, "--calibrate", "off"]
    done = run("hcnn-dist", *options, "--balance", "off", cwd=RELEASED)
    assert "1 of 2 folds are already finished" in done.stderr
    assert result_of(out)["folds"][0] == first
