import json
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file
from sklearn.svm import SVC
from support import CLASSES, make_records, read_tsv, refused, result_of, run, write_csv

QUICK = ["--folds", 3, "--fold", 0, "--epochs", 3, "--batch-size", 25, "--precision", "fp32"]


def probabilities(rows):
    return np.array([[float(row[f"p_{name}"]) for name in CLASSES] for row in rows])


@pytest.mark.parametrize(
    "options",
    [
        "--model seq-hcnn --k 2",
        "--model seq-cnn --k 2",
        "--model lstm --k 1",
        "--model lstm --k 2",
        "--model dilated",
        "--model dilated --k 2 --channels 20 --blocks 7",
        "--model svm --k 1",
        "--model svm --k 3",
        "--k 1 --curve diag-snake --pooling max --activation leaky-relu --dropout 0.1 "
        "--conv1-kernel 4 --conv1-channels 10 --conv2-kernel 3 --conv2-channels 32",
    ],
)
def test_a_model_learns_on_two_ranks_and_predicts_the_same_once_saved(trained, tmp_path, options):
    run("hcnn-dist", "--data", trained.data, *QUICK, *options.split(), "--out", tmp_path, ranks=2)
    assert result_of(tmp_path)["mean"]["accuracy"] > 0.55
    tested = read_tsv(next(tmp_path.rglob("predictions.tsv")))
    run(
        "hcnn", "predict", tmp_path, trained.data, "-o", tmp_path / "all.tsv", "--precision", "fp32"
    )
    by_id = {row["id"]: row for row in read_tsv(tmp_path / "all.tsv")}
    again = probabilities(by_id[row["id"]] for row in tested)
    np.testing.assert_allclose(again, probabilities(tested), atol=1e-4, equal_nan=False)


def test_the_options_reach_the_model_file(trained, tmp_path):
    options = "--conv1-kernel 3 --conv1-channels 8 --activation relu --curve snake --k 2"
    run("hcnn-dist", "--data", trained.data, *QUICK, *options.split(), "--out", tmp_path)
    with safe_open(next(tmp_path.rglob("model.safetensors")), "np") as file:
        assert file.get_tensor("conv1.weight").shape == (3, 3, 16, 8)
        assert json.loads(file.metadata()["architecture"])["activation"] == "relu"
        assert json.loads(file.metadata()["encoding"])["curve"] == "snake"


def test_the_svm_decides_as_scikit_learn_does(tmp_path):
    records = make_records(450, seed=4)
    data = write_csv(tmp_path / "toy.csv", records)
    log = run(
        "hcnn-dist", "--data", data, "--model", "svm", "--k", 2, *QUICK, "--out", tmp_path / "run"
    ).stderr
    model = load_file(next(tmp_path.rglob("model.safetensors")))
    words = [a + b for a in "ACGT" for b in "ACGT"] + list("ACGT")
    counts = np.array(
        [[sum(bases.startswith(w, i) for i in range(59)) for w in words] for _, bases, _ in records]
    )
    points = (counts[:, model["feature_index"].astype(int)] - model["feature_mean"]) * model[
        "feature_scale"
    ]

    # A fit on the support vectors alone has the same solution.
    labels = model["coefficients"].sum(2).argmax(1)
    cost = float(log.split("C = ")[1].split()[0])
    peer = SVC(C=cost, gamma=1).fit(model["support_vectors"], labels)
    tested = read_tsv(next(tmp_path.rglob("predictions.tsv")))
    expected = peer.predict(points[[int(row["id"][1:]) for row in tested]])
    assert np.mean(probabilities(tested).argmax(1) == expected) > 0.98


def test_the_svm_refuses_too_much_at_once(tmp_path):
    data = write_csv(tmp_path / "big.csv", make_records(50_001, seed=5, lengths=(20,)))
    assert "serves 50000 windows" in refused(
        "hcnn-dist", "--data", data, "--model", "hcnn", "svm", "--out", tmp_path / "run"
    )
    assert not (tmp_path / "run").exists()


def test_inspect_draws_each_kmer_where_the_curve_puts_it(tmp_path):
    data = write_csv(tmp_path / "in.csv", [("x", "AAAAA", "a"), ("<b>&", "ACGNT", "b")])
    run("hcnn-preprocess", "encode", data, "-o", tmp_path / "d.h5", "--k", 2, "--curve", "reshape")
    run(
        "hcnn-preprocess",
        "inspect",
        tmp_path / "d.h5",
        "--record",
        "<b>&",
        "--svg",
        tmp_path / "r.svg",
    )
    svg = ET.parse(tmp_path / "r.svg")
    assert svg.findtext("{*}text").startswith("<b>&, class b")
    cells = {
        r.findtext("{*}title"): (int(r.get("y")), int(r.get("x")))
        for r in svg.iterfind("{*}rect[{*}title]")
    }
    in_order = [cells[title] for title in ("AC at 1", "CG at 2", "GN at 3", "NT at 4")]
    assert in_order == sorted(set(in_order))
