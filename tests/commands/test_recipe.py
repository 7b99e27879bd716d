"""What the tuned recipe chooses, calibration, and ensembles."""

import json
import random
import shutil
import tomllib
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors import safe_open
from support import models_in, read_tsv, refused, result_of, reverse_complement, run, write_csv

MOTIF = "TTGACCGA"


def planted(count, *, anywhere):
    """Class 1 has the motif, but a tenth of the labels are then swapped."""
    rng = random.Random(1)
    records = []
    for i in range(count):
        bases = "".join(rng.choices("ACGT", k=80))
        if i % 2:
            at = rng.randrange(72) if anywhere else 30
            motif = reverse_complement(MOTIF) if anywhere and rng.random() < 0.5 else MOTIF
            bases = bases[:at] + motif + bases[at + 8 :]
        records.append((f"r{i}", bases, str((i + (rng.random() < 0.1)) % 2)))
    return records


def predicted(model, folder, records, column="p_1"):
    data = write_csv(folder / "new.csv", records)
    run("hcnn", "predict", model, data, "-o", folder / "new.tsv", "--force", "--precision", "fp32")
    return {row["id"]: float(row[column]) for row in read_tsv(folder / "new.tsv")}


@pytest.mark.parametrize("anywhere", [True, False])
def test_the_defaults_suit_the_data_and_are_calibrated(tmp_path, anywhere):
    records = planted(4000, anywhere=anywhere)
    options = ["--data", write_csv(tmp_path / "d.csv", records), "--model", "dilated"]
    out = tmp_path / "run"
    done = run("hcnn-dist", *options, "--folds", 4, "--fold", 0, "--epochs", 10, "--out", out)
    chosen = "both strands, with shifts of up to 5" if anywhere else "the given strand, with no"
    assert chosen in done.stderr
    assert chosen in done.stdout
    assert result_of(out)["mean"]["accuracy"] > 0.86

    rows = read_tsv(out / "d/dilated/fold-0/predictions.tsv")
    stated = np.mean([float(row["p_" + row["predicted"]]) for row in rows])
    assert stated == pytest.approx(result_of(out)["mean"]["accuracy"], abs=0.04)
    assert "Calibration: off by" in (out / "report.html").read_text()

    forward = predicted(out, tmp_path, records[:50])
    turned = [(name, reverse_complement(bases), label) for name, bases, label in records[:50]]
    assert (predicted(out, tmp_path, turned) == pytest.approx(forward, abs=1e-5)) == anywhere

    # Both ways of explaining point at the motif, on whichever strand it lies.
    name, bases, _ = next(record for record in records if MOTIF in record[1])
    one = write_csv(tmp_path / "one.csv", [(name, bases, "1")])
    run("hcnn", "explain", out, one, "--class", 1, "-o", tmp_path / "why")
    for method in ("mutagenesis", "gradient"):
        weights = [float(row["importance"]) for row in read_tsv(tmp_path / f"why/{method}.tsv")]
        assert 0 <= np.argmax(weights) - bases.index(MOTIF) < 8


def test_options_win_over_the_rules(trained, tmp_path):
    options = ["--data", trained.data, "--fold", 0, "--epochs", 1, "--strand", "forward"]
    run("hcnn-dist", *options, "--shift", 2, "--calibrate", "off", "--out", tmp_path)
    (fold,) = result_of(tmp_path)["folds"]
    assert (fold["both_strands"], fold["shift"], result_of(tmp_path)["settings"]["k"]) == (0, 2, 3)
    assert tomllib.loads((tmp_path / "config.toml").read_text())["batch-size"] == 32
    with safe_open(next(tmp_path.rglob("model.safetensors")), "np") as file:
        assert json.loads(file.metadata()["temperature"]) == 1
    again = run("hcnn-dist", "--config", tmp_path / "config.toml", "--fold", 0, "--out", tmp_path)
    assert "already finished" in again.stderr


@pytest.fixture(scope="module")
def ensemble(trained, tmp_path_factory):
    out = tmp_path_factory.mktemp("ensemble")
    options = ["--data", trained.data, "--model", "hcnn", "dilated", "--ensemble", 3, "--fold", 0]
    options += ["--epochs", 2, "--threads", 1, "--ranks-per-fold", 1, "--device", "cpu"]
    run("hcnn-dist", *options, "--out", out, ranks=2)
    return SimpleNamespace(options=options, out=out, fold=out / "toy/hcnn+dilated/fold-0")


def test_an_ensemble_is_the_mean_of_its_members(ensemble, trained, tmp_path):
    members = [
        predicted(ensemble.fold / f"member-{i}", tmp_path, trained.records, "p_even")
        for i in range(3)
    ]
    assert members[0] != members[2]
    table = {row["id"]: float(row["p_even"]) for row in read_tsv(ensemble.fold / "predictions.tsv")}
    mean = {name: np.mean([member[name] for member in members]) for name in table}
    whole = predicted(ensemble.out, tmp_path, trained.records, "p_even")
    assert table == pytest.approx(mean, abs=1e-5)
    assert table == pytest.approx({name: whole[name] for name in table}, abs=1e-5)
    results = [json.loads(path.read_text()) for path in ensemble.fold.glob("*/result.json")]
    assert result_of(ensemble.out)["parameters"] == sum(result["parameters"] for result in results)
    assert not [result for result in results if "test" in result]


def test_mutagenesis_by_a_mixed_ensemble_agrees_with_predict(ensemble, tmp_path):
    bases = "".join(random.Random(1).choices("ACGT", k=119))  # two windows for k = 1, three for 3
    options = ["--class", "even", "-o", tmp_path]
    run(
        "hcnn", "explain", ensemble.out, write_csv(tmp_path / "a.csv", [("a", bases, "")]), *options
    )
    mutants = [(str(i), bases[:i] + "G" + bases[i + 1 :], "") for i in range(len(bases))]
    expected = list(predicted(ensemble.out, tmp_path, mutants, "p_even").values())
    found = [float(row["p_G"]) for row in read_tsv(tmp_path / "mutagenesis.tsv")]
    assert found == pytest.approx(expected, abs=1e-4)


def test_an_ensemble_goes_on_from_its_finished_members(ensemble, tmp_path):
    out = shutil.copytree(ensemble.out, tmp_path / "run")
    fold = out / ensemble.fold.relative_to(ensemble.out)
    shutil.rmtree(fold / "member-1")
    (fold / "result.json").unlink()
    assert "seed = 0" in refused("hcnn-dist", *ensemble.options, "--seed", 1, "--out", out)
    assert "2 of 3 members" in run("hcnn-dist", *ensemble.options, "--out", out).stderr
    assert models_in(out) == models_in(ensemble.out)
    assert result_of(out)["mean"] == result_of(ensemble.out)["mean"]


def test_too_few_members_are_refused(tmp_path):
    options = ["--model", "hcnn", "lstm", "dilated", "--ensemble", 2, "--out", tmp_path]
    assert "more members" in refused("hcnn-dist", *options)
    assert "single models" in refused("hcnn-dist", "search", "--ensemble", 2, "--out", tmp_path)
