import shlex
import subprocess

import pytest
from cluster import one_node_slurm
from support import BIN, make_records, models_in, read_tsv, result_of, run, wait_until, write_csv

SMALL = ["--cpus-per-task", 1, "--partition", "short", "--time", 10, "--k", 1, "--device", "cpu"]


@pytest.fixture(scope="module")
def slurm():
    with one_node_slurm() as cluster:
        yield cluster


@pytest.fixture
def data(tmp_path):
    return write_csv(tmp_path / "my 100% $data.csv", make_records(600, seed=2))


def submit(slurm, *arguments):
    return dict(line.split() for line in slurm.run("hcnn-submit", *arguments, *SMALL).splitlines())


def test_the_chain_encodes_searches_and_names_missing_trials(slurm, data, tmp_path):
    out = tmp_path / "my %j search"
    options = ["--data", data, "--out", out, "--trials", 5, "--array-size", 3, "--epochs", 1]
    jobs = submit(slurm, "search", *options)
    slurm.run("scancel", f"{jobs['search']}_1")
    slurm.drain()
    statuses = [row["status"] for row in read_tsv(out / "trials.tsv")]
    assert statuses == ["finished", "missing", "finished", "finished", "missing"]
    assert "Missing trials: 1, 4." in (out / f"logs/aggregate-{jobs['aggregate']}.log").read_text()

    jobs = submit(slurm, "search", *options)
    slurm.drain()
    assert slurm.job(jobs["aggregate"])["JobState"] == "COMPLETED"
    assert {row["status"] for row in read_tsv(out / "trials.tsv")} == {"finished"}
    assert result_of(out)["folds"][0]["test"]["n"] > 50


def test_a_warned_job_saves_is_requeued_and_ends_as_an_unbroken_one(slurm, data, tmp_path):
    out = tmp_path / "my run"
    options = ["--data", data, "--fold", 0, "--epochs", 20, "--patience", 20, "--batch-size", 20]
    job = submit(slurm, "train", *options, "--out", out, "--ntasks-per-node", 2)["train"]
    wait_until(lambda: list(out.rglob("checkpoint.safetensors")))
    slurm.run("scancel", "--batch", "--signal=USR1", job)
    slurm.drain()
    assert [slurm.job(job)[key] for key in ("JobState", "Restarts")] == ["COMPLETED", "1"]
    log = (out / f"logs/train-{job}.log").read_text()
    assert "saved in epoch" in log
    assert "resuming in epoch" in log
    whole = tmp_path / "whole"
    run("hcnn-dist", *options, "--k", 1, "--device", "cpu", "--threads", 1, "--out", whole, ranks=2)
    assert models_in(out) == models_in(whole) != []


def test_a_cancelled_job_stays_cancelled_and_its_fold_is_free_at_once(slurm, data, tmp_path):
    options = ["--data", data, "--fold", 0, "--epochs", 9999, "--patience", 9999, "--out", tmp_path]
    first = submit(slurm, "train", *options, "--launcher", "srun")["train"]
    wait_until(lambda: list(tmp_path.rglob("checkpoint.safetensors")))
    (owner,) = tmp_path.rglob("owner-0.json")
    as_on_another_node = owner.read_text().replace('"space": "', '"space": "other')
    slurm.run("scancel", first)
    slurm.drain()
    assert slurm.job(first)["JobState"] == "CANCELLED"

    owner.write_text(as_on_another_node)
    second = submit(slurm, "train", *options)["train"]
    wait_until(owner.with_name("owner-1.json").exists, seconds=45)  # a lease is 60
    slurm.run("scancel", second)
    slurm.drain()


def test_plain_srun_is_refused(slurm, tmp_path):
    command = [*slurm.prefix, "srun", "--mpi=none", "-n", "2", BIN / "hcnn-dist", "-o", tmp_path]
    done = subprocess.run(
        command, env=slurm.environment, capture_output=True, text=True, timeout=120, check=False
    )
    assert done.returncode == 2
    assert "srun started 2 separate jobs" in done.stderr
    assert not list(tmp_path.iterdir())


def test_resources_are_options(data, tmp_path):
    resources = ["--nodes", 3, "--gpus-per-node=a100:4", "--account", "my lab", "--time", "1:00:00"]
    done = run("hcnn-submit", "train", "--data", data, "-o", tmp_path, *resources, "--dry-run")
    encode, train = map(shlex.split, done.stdout.splitlines())
    assert {"--ntasks=12", "--gpus-per-node=a100:4", "--dependency=afterok:PREPROCESS"} < set(train)
    assert {"--account=my lab", "--time=1:00:00"} < set(train) & set(encode)
    assert str(data) in encode
    assert not [word for word in encode if word.startswith("--gpus")]
