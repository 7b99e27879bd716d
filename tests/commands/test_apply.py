import json
import shutil

import numpy as np
import pytest
from safetensors import safe_open
from support import CLASSES, make_records, read_tsv, refused, result_of, run, write_csv


def predict(model, data, out):
    run("hcnn", "predict", model, data, "-o", out, "--force", "--precision", "fp32")
    rows = read_tsv(out)
    return rows, np.array([[float(row[f"p_{name}"]) for name in CLASSES] for row in rows])


def test_a_saved_model_repeats_its_folds_predictions_and_scores(trained, tmp_path):
    model = trained.folds[0] / "model.safetensors"
    table = read_tsv(trained.folds[0] / "predictions.tsv")
    tested = {row["id"] for row in table}
    data = write_csv(tmp_path / "test.csv", [r for r in trained.records if r[0] in tested])
    rows, probabilities = predict(model, data, tmp_path / "out.tsv")
    assert [(r["id"], r["label"]) for r in rows] == [(r["id"], r["label"]) for r in table]
    expected = [[float(row[f"p_{name}"]) for name in CLASSES] for row in table]
    np.testing.assert_allclose(probabilities, expected, atol=1e-5, equal_nan=False)
    scores = json.loads(
        run("hcnn", "evaluate", model, data, "--json", "--precision", "fp32").stdout
    )
    assert scores == pytest.approx(result_of(trained.out)["folds"][0]["test"], abs=1e-3)


def test_a_folder_is_the_mean_of_its_folds(trained, tmp_path):
    dataset = trained.out / "toy/dataset.h5"
    members = [predict(fold, trained.data, tmp_path / "out.tsv")[1] for fold in trained.folds]
    _, mean = predict(trained.out, dataset, tmp_path / "out.tsv")
    np.testing.assert_allclose(mean, np.mean(members, axis=0), atol=1e-6, equal_nan=False)


def test_rows_keep_their_order_and_a_long_record_is_the_mean_of_its_windows(trained, tmp_path):
    records = make_records(5000, seed=9)
    records.append(("joined", records[0][1] + records[1][1], ""))
    data = tmp_path / "new.fa"
    data.write_text("".join(f">{name}\n{bases}\n" for name, bases, _ in records))
    rows, probabilities = predict(trained.folds[0], data, tmp_path / "out.tsv")
    assert [row["id"] for row in rows] == [name for name, _, _ in records]
    assert "label" not in rows[0]
    np.testing.assert_allclose(
        probabilities[-1], probabilities[:2].mean(0), atol=1e-5, equal_nan=False
    )


@pytest.mark.parametrize("threads", [1, 2])
def test_a_file_of_many_blocks_loses_no_row_and_no_error(trained, tmp_path, threads):
    kinds = make_records(7, seed=3)
    records = [(f"r{i}", *kinds[i % 7][1:]) for i in range(2 * 8192 + 5)]
    data, out = write_csv(tmp_path / "many.csv", records), tmp_path / "out.tsv"
    options = "--threads", threads, "--precision", "fp32"
    run("hcnn", "predict", trained.folds[0], data, "-o", out, *options)
    rows = read_tsv(out)
    assert [(row["id"], row["label"]) for row in rows] == [(r[0], r[2]) for r in records]
    found = np.array([float(row["p_even"]) for row in rows])
    np.testing.assert_allclose(found, np.resize(found[:7], len(found)), atol=1e-5, equal_nan=False)

    records[8200] = ("bad", "ACGT!ACGT", "even")
    write_csv(data, records)
    lost = tmp_path / "lost.tsv"
    assert "line 8202" in refused("hcnn", "predict", trained.folds[0], data, "-o", lost, *options)
    assert not lost.exists()


def test_safetensors_reads_the_model(trained):
    with safe_open(trained.folds[0] / "model.safetensors", "np") as file:
        assert json.loads(file.metadata()["classes"]) == list(CLASSES)
        assert json.loads(file.metadata()["encoding"]) == {"k": 1, "curve": "hilbert", "length": 60}
        names = file.keys()
        count = sum(file.get_tensor(name).size for name in names if "running" not in name)
    assert count == result_of(trained.out)["parameters"]


def test_what_cannot_be_applied_is_refused(trained, tmp_path):
    model = tmp_path / "model.safetensors"
    good = (trained.folds[0] / "model.safetensors").read_bytes()
    for damaged in (b"", good[:-1], good[:-9] + bytes([good[-9] ^ 1]) + good[-8:]):
        model.write_bytes(damaged)
        assert f"{model}: is damaged" in refused("hcnn", "predict", model, trained.data)
    data = write_csv(tmp_path / "new.csv", [("a", "ACGT", "even"), ("b", "ACGT", "odd")])
    assert "line 3: the label 'odd'" in refused("hcnn", "evaluate", trained.out, data)
    before = data.read_text()
    assert "--force" in refused("hcnn", "predict", trained.out, data, "-o", data)
    assert data.read_text() == before


def test_models_of_different_datasets_are_not_averaged(trained, tmp_path):
    shutil.copytree(trained.folds[0], tmp_path / "first")
    run("hcnn-dist", "--fold", 0, "--epochs", 1, "--out", tmp_path / "second")
    assert "different datasets" in refused("hcnn", "predict", tmp_path, trained.data)
