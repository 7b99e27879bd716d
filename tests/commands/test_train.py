import os
import pty
import shutil
import subprocess
import tomllib

import numpy as np
import pytest
from sklearn import metrics
from support import BIN, CLASSES, models_in, read_tsv, real_data, refused, result_of, run, stretches


def test_eight_ranks_learn_the_simulated_example(tmp_path):
    done = run("hcnn-dist", ranks=8, cwd=tmp_path, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    assert "simulated example" in done.stderr
    result = result_of(tmp_path / "runs/simulated")
    assert [fold["ranks"] for fold in result["folds"]] == [1] * 8 + [4] * 2
    assert result["mean"]["accuracy"] > 0.9


def test_scores_are_those_of_scikit_learn(trained):
    result = result_of(trained.out)
    for folder, fold in zip(trained.folds, result["folds"], strict=True):
        rows = read_tsv(folder / "predictions.tsv")
        truth, predicted = ([row[key] for row in rows] for key in ("label", "predicted"))
        scores = np.array([[float(row[f"p_{name}"]) for name in CLASSES] for row in rows])
        is_class = np.array([[label == name for name in CLASSES] for label in truth])
        assert fold["test"] == pytest.approx(
            {
                "n": len(rows),
                "accuracy": metrics.accuracy_score(truth, predicted),
                "precision": metrics.precision_score(truth, predicted, average="macro"),
                "recall": metrics.recall_score(truth, predicted, average="macro"),
                "f1": metrics.f1_score(truth, predicted, average="macro"),
                "mcc": metrics.matthews_corrcoef(truth, predicted),
                "auc": metrics.roc_auc_score(is_class, scores),
                "ap": metrics.average_precision_score(is_class, scores),
            }
        )
        assert len(read_tsv(folder / "history.tsv")) == fold["epochs"]
    accuracies = [fold["test"]["accuracy"] for fold in result["folds"]]
    assert result["mean"]["accuracy"] == pytest.approx(np.mean(accuracies))
    assert result["std"]["accuracy"] == pytest.approx(np.std(accuracies, ddof=1))
    assert result["mean"]["accuracy"] > 0.7


def test_every_record_is_tested_once(trained):
    tested = [row["id"] for fold in trained.folds for row in read_tsv(fold / "predictions.tsv")]
    assert sorted(tested) == sorted(name for name, _, _ in trained.records)


def test_one_rank_speaks_in_plain_lines(trained):
    assert trained.done.stdout.count("\nmean") == 1
    assert trained.done.stderr.count("600 records in 3 classes") == 1
    assert "\x1b" not in trained.done.stderr


def test_a_terminal_gets_a_bar_through_mpirun(tmp_path):
    ours, theirs = pty.openpty()
    command = [
        os.environ["HCNN_MPIRUN"],
        "-n",
        "1",
        BIN / "hcnn-dist",
        "--fold",
        "0",
        "--device",
        "cpu",
        "--epochs",
        "3",
    ]
    subprocess.run(
        command, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=theirs, timeout=300, check=True
    )
    assert b"seq/s, at most" in os.read(ours, 65536)


def test_the_saved_config_gives_the_same_bits(trained, tmp_path):
    run("hcnn-dist", "--config", trained.out / "config.toml", "--out", tmp_path, ranks=2)
    assert models_in(tmp_path) == models_in(trained.out)


def test_options_win_over_the_config_and_unknown_keys_are_refused(trained, tmp_path):
    config = trained.out / "config.toml"
    run("hcnn-dist", "train", "--config", config, "--epochs", 1, "--fold", 2, "--out", tmp_path)
    written = tomllib.loads((tmp_path / "config.toml").read_text())
    assert (written["epochs"], written["batch-size"]) == (1, 50)
    (tmp_path / "typo.toml").write_text("epocs = 3\n")
    assert "epocs" in refused("hcnn-dist", "--config", tmp_path / "typo.toml", ranks=2)


def test_a_second_run_does_only_what_is_missing(trained, tmp_path):
    out = shutil.copytree(trained.out, tmp_path / "run")
    shutil.rmtree(out / "toy/hcnn/fold-1")
    done = run("hcnn-dist", *trained.options, "--out", out)
    assert "fold 1 epoch" in done.stderr
    assert "fold 0 epoch" not in done.stderr
    assert len(result_of(out)["folds"]) == 3


def test_finished_work_is_not_overwritten(trained, tmp_path):
    before = models_in(trained.out)
    message = refused("hcnn-dist", *trained.options, "--seed", 1, "--out", trained.out, ranks=2)
    assert "seed = 0, and this run has 1" in message
    assert "other data" in refused("hcnn-dist", *trained.options[2:], "--out", trained.out)
    assert models_in(trained.out) == before
    (tmp_path / "config.toml").write_text("epochs = 1\n")
    assert "would overwrite" in refused("hcnn-dist", *trained.options, "--out", tmp_path)


def test_a_dataset_file_trains_as_its_input_does_whatever_its_k(trained, tmp_path):
    run("hcnn-preprocess", "encode", trained.data, "-o", tmp_path / "toy.h5", "--k", 3)
    run(
        "hcnn-dist",
        *trained.options[2:],
        "--data",
        tmp_path / "toy.h5",
        "--out",
        tmp_path / "run",
        ranks=2,
    )
    assert models_in(tmp_path / "run") == models_in(trained.out)


@pytest.mark.parametrize("split", ["overlap-free", "random"])
def test_leakage_on_splice_by_text_search(tmp_path, split):
    data = real_data("paper/splice.txt")
    rows = [[cell.strip() for cell in line.split(",")] for line in data.read_text().splitlines()]
    numbered = tmp_path / "splice.txt"
    numbered.write_text("".join(f"{row[0]},{i},{row[2]}\n" for i, row in enumerate(rows)))
    out = tmp_path / "run"
    run("hcnn-dist", "--data", numbered, "--k", 1, "--split", split, "--fold", 0, "--out", out)

    tested = {int(row["id"]) for row in read_tsv(out / "splice/hcnn/fold-0/predictions.tsv")}
    rest = set().union(*(stretches(row[2]) for i, row in enumerate(rows) if i not in tested))
    share = sum(bool(stretches(rows[i][2]) & rest) for i in tested) / len(tested)
    result = result_of(out)
    assert result["mean"]["accuracy"] > 0.85
    if split == "random":
        # `rest` holds the validation records too.
        assert 0.8 * share < result["leakage"]["test_overlap_fraction"] <= share
    else:
        assert share == result["leakage"]["test_overlap_fraction"] == 0
