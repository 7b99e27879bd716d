import shutil
import tomllib
from types import SimpleNamespace

import pytest
from support import models_in, read_tsv, refused, result_of, run

SPACE = """\ufeff# Half of the trials diverge.\r
lr = { choice = [0.003, 1e30] }\r
dropout = { uniform = [0, 0.5] }\r
k = { integer = [1, 2] }\r
[weight-decay]\r
log-uniform = [1e-5, 1e-2]\r
"""


@pytest.fixture(scope="module")
def searched(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    (folder / "space.toml").write_text(SPACE)
    common = ["--epochs", 2, "--batch-size", 50, "--threads", 1, "--device", "cpu"]
    options = ["search", "--data", trained.data, "--space", folder / "space.toml", *common]
    run("hcnn-dist", *options, "--trials", 6, "--out", folder / "run", ranks=2)
    return SimpleNamespace(options=options, out=folder / "run", rows=trials_in(folder / "run"))


def trials_in(out):
    return [row | {"train_seconds": ""} for row in read_tsv(out / "trials.tsv")]


def test_the_best_on_validation_alone_is_tested(searched):
    assert {(row["lr"], row["status"]) for row in searched.rows} == {
        ("0.003", "finished"),
        ("1e+30", "failed"),
    }
    best = max(
        (row for row in searched.rows if row["status"] == "finished"),
        key=lambda row: (float(row["validation_accuracy"]), -float(row["validation_loss"])),
    )
    assert best["rank"] == "1"
    assert result_of(searched.out)["folds"][0]["trial"] == int(best["trial"])
    assert len(list(searched.out.rglob("predictions.tsv"))) == len(models_in(searched.out)) == 1
    assert not [
        path for path in searched.out.glob("*/*/trial-*/*.json") if '"test"' in path.read_text()
    ]
    assert tomllib.loads((searched.out / "best.toml").read_text())["dropout"] == float(
        best["dropout"]
    )
    page = (searched.out / "report.html").read_text()
    assert all(f"<title>{name}</title>" in page for name in ("lr", "dropout", "k", "weight-decay"))
    run("hcnn", "report", searched.out)
    assert (searched.out / "report.html").read_text() == page


def test_best_toml_trains_the_winner_again(searched, tmp_path):
    options = ["--fold", 0, "--threads", 1, "--device", "cpu", "--out", tmp_path]
    run("hcnn-dist", "--config", searched.out / "best.toml", *options)
    (ours,), (theirs,) = (folder.rglob("predictions.tsv") for folder in (tmp_path, searched.out))
    assert ours.read_text() == theirs.read_text()


def test_trials_run_in_any_order_and_a_search_can_be_extended(searched, tmp_path):
    options = [*searched.options, "--out", tmp_path]
    run("hcnn-dist", *options, "--trials", 4, "--trial", 3, 1)
    assert not (tmp_path / "best.toml").exists()
    run("hcnn-dist", *options, "--trials", 4)
    assert "Missing trials: 4-5." in run("hcnn-dist", *options, "--trials", 6, "--aggregate").stdout
    config = ["--config", tmp_path / "config.toml", "--threads", 1, "--device", "cpu"]
    log = run("hcnn-dist", "search", *config, "--out", tmp_path).stderr
    assert "4 of 6 trials are already finished" in log
    assert trials_in(tmp_path) == searched.rows
    assert models_in(tmp_path) == models_in(searched.out)


def test_a_folder_holds_one_search(searched, trained, tmp_path):
    out = shutil.copytree(searched.out, tmp_path / "run")
    assert "seed = 0" in refused("hcnn-dist", *searched.options, "--seed", 1, "-o", out)
    assert 'lr = {"choice"' in refused("hcnn-dist", *searched.options, "--lr", 0.1, "-o", out)
    assert "holds a search" in refused("hcnn-dist", "--config", out / "best.toml", "-o", out)
    assert "not a search" in refused("hcnn-dist", *searched.options, "-o", trained.out)


def test_the_default_space_leaves_out_what_is_given(trained, tmp_path):
    options = ["--data", trained.data, "--k", 1, "--epochs", 1, "--pooling", "max"]
    run("hcnn-dist", "search", *options, "--trials", 2, "--out", tmp_path)
    assert {"lr", "conv1-kernel"} < set(trials_in(tmp_path)[0])
    assert "pooling" not in trials_in(tmp_path)[0]
    assert tomllib.loads((tmp_path / "best.toml").read_text())["pooling"] == "max"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("lr = [1, 2]", "write 'lr' as"),
        ("lr = { normal = [1, 2] }", "'normal' is not one of"),
        ("lr = { log-uniform = [0, 1] }", "above 0"),
        ("lr = { uniform = [2, 1] }", "the lower first"),
        ("lr = { uniform = [nan, 1] }", "two numbers"),
        ("lr = { choice = [] }", "a list"),
        ("seed = { integer = [0, 9] }", "'seed' cannot be searched"),
        ("dropout = { uniform = [0, 1.5] }", "1.5"),
        ("batch-size = { uniform = [8, 64] }", "does not take these uniform values"),
        ("pooling = { choice = ['mean'] }", "mean"),
        ("lr = {", "not TOML"),
    ],
)
def test_a_bad_space_is_refused_with_its_line(tmp_path, line, cause):
    (tmp_path / "space.toml").write_text(f"# title\n{line}\n")
    options = ["--space", tmp_path / "space.toml", "--out", tmp_path / "run"]
    message = refused("hcnn-dist", "search", *options)
    assert "space.toml, line 2" in message
    assert cause in message
    assert not (tmp_path / "run").exists()
