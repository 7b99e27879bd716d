"""Runs that are killed, stopped, frozen or starved of disk, and then run again."""

import os
import random
import re
import shutil
import signal
import time
from types import SimpleNamespace

import pytest
from cluster import require_root, shell
from support import models_in, read_tsv, refused, run, started, wait_until


@pytest.fixture(scope="module")
def whole(trained, tmp_path_factory):
    """An unbroken run of two folds, one after the other on two ranks."""
    options = ["--data", trained.data, "--k", 1, "--folds", 2, "--epochs", 12, "--patience", 12]
    options += ["--batch-size", 20, "--device", "cpu", "--threads", 1, "--ranks-per-fold", 2]
    out = tmp_path_factory.mktemp("whole")
    run("hcnn-dist", *options, "--out", out, ranks=2)
    return SimpleNamespace(options=options, out=out)


def outcome(out):
    histories = [
        [row | {"seconds": ""} for row in read_tsv(path)]
        for path in sorted(out.rglob("history.tsv"))
    ]
    tables = [path.read_bytes() for path in sorted(out.rglob("predictions.tsv"))]
    return models_in(out), histories, tables, sorted(path.name for path in out.rglob("*"))


def in_second_fold(out):
    return (out / "toy/hcnn/fold-1/checkpoint-previous.safetensors").exists


def finish(whole, out):
    done = run("hcnn-dist", *whole.options, "--out", out, ranks=2)
    assert outcome(out) == outcome(whole.out)
    return done.stderr


def test_twenty_kills_change_no_bit(whole, tmp_path):
    rng = random.Random(5)
    in_writes = 0
    options = [*whole.options, "--out", tmp_path, "--checkpoint-seconds", 0]

    def temporaries():
        return set(tmp_path.glob("toy/hcnn/*/*.part"))

    for kill in range(20):
        before = temporaries()
        with started("hcnn-dist", *options, ranks=2) as job:
            if kill % 5 == 0:
                time.sleep(rng.uniform(0, 0.8))  # which is mostly while it starts
            else:
                wait_until(lambda old=before: temporaries() - old, pause=0)
                time.sleep(rng.uniform(0, 0.2))
            if kill % 2 == 1:
                wait_until(temporaries, pause=0)
            assert job.process.poll() is None
            job.kill()
        in_writes += bool(temporaries() - before)
    assert in_writes > 0
    finish(whole, tmp_path)


@pytest.mark.parametrize("number", [signal.SIGUSR1, signal.SIGTERM])
def test_a_signal_to_one_rank_stops_all_on_one_step(whole, tmp_path, number):
    with started("hcnn-dist", *whole.options, "--out", tmp_path, ranks=2) as job:
        wait_until(in_second_fold(tmp_path))
        os.kill(job.ranks()[1], number)
        (place,) = re.findall(r"saved (in epoch \d+, after step \d+)", job.end(status=75))
    assert "lr = 0.003, and this run has 0.01" in refused(
        "hcnn-dist", *whole.options, "--lr", 0.01, "--out", tmp_path, ranks=2
    )
    assert f"fold 1: resuming {place}" in finish(whole, tmp_path)


def test_a_signal_reaches_other_groups_and_other_ranks_resume(trained, tmp_path):
    options = ["--data", trained.data, "--k", 1, "--folds", 2, "--epochs", 12, "--patience", 12]
    options += ["--batch-size", 20, "--out", tmp_path]
    with started("hcnn-dist", *options, ranks=2) as job:
        wait_until(lambda: len(list(tmp_path.glob("*/*/*/checkpoint.safetensors"))) == 2)
        os.kill(job.ranks()[1], signal.SIGUSR1)
        assert job.end(status=75).count("saved in epoch") == 2
    assert "seed = 0" in refused("hcnn-dist", *options, "--seed", 1)
    assert run("hcnn-dist", *options).stderr.count("resuming in epoch") == 2


@pytest.mark.parametrize(
    ("rank", "number", "message"),
    [
        (1, signal.SIGKILL, r"rank 1 with PID \d+ .* signal 9"),
        (1, signal.SIGSTOP, "rank 1 on .* has shown no life for 3 s"),
        (0, signal.SIGSTOP, "rank 0 on .* has shown no life for 3 s"),
    ],
)
def test_a_lost_rank_is_named_and_ends_the_job(whole, tmp_path, rank, number, message):
    with started("hcnn-dist", *whole.options, "--out", tmp_path, "--timeout", 3, ranks=2) as job:
        wait_until(in_second_fold(tmp_path))
        os.kill(job.ranks()[rank], number)
        log = job.end(status=137 if number == signal.SIGKILL else 1)
    assert re.search(message, " ".join(log.split()))
    assert "1 of 2 folds are already finished" in finish(whole, tmp_path)


def test_a_rank_stuck_on_a_file_is_named(tmp_path):
    os.mkfifo(tmp_path / "silent.csv")
    options = ["--data", tmp_path / "silent.csv", "--out", tmp_path, "--timeout", 1]
    assert "rank 0 on" in run("hcnn-dist", *options, ranks=2, status=1).stderr


def test_a_job_suspended_as_a_whole_goes_on(whole, tmp_path):
    with started("hcnn-dist", *whole.options, "--out", tmp_path, "--timeout", 2, ranks=2) as job:
        wait_until(in_second_fold(tmp_path))
        for number, pause in ((signal.SIGSTOP, 3), (signal.SIGCONT, 0)):
            for process in job.ranks().values():
                os.kill(process, number)
            time.sleep(pause)
        job.end(status=0)
    assert outcome(tmp_path) == outcome(whole.out)


@pytest.mark.parametrize(
    ("damaged", "remedy"),
    [(1, "going back to the checkpoint before it"), (2, "going back to the start of that fold")],
)
def test_a_damaged_checkpoint_is_passed_over(whole, tmp_path, damaged, remedy):
    with started("hcnn-dist", *whole.options, "--out", tmp_path, ranks=2) as job:
        wait_until(in_second_fold(tmp_path))
        job.process.send_signal(signal.SIGUSR1)
        job.end(status=75)
    for path in sorted(tmp_path.rglob("checkpoint*"), reverse=True)[:damaged]:
        contents = bytearray(path.read_bytes())
        contents[len(contents) // 2] ^= 1
        path.write_bytes(contents)
    assert remedy in finish(whole, tmp_path)


@pytest.mark.parametrize("spare_kilobytes", [0, 12, 100, 3000])
def test_a_full_disk_loses_no_fold(whole, tmp_path, spare_kilobytes):
    require_root()
    shell("mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", tmp_path)
    try:
        out = shutil.copytree(whole.out, tmp_path / "run")
        shutil.rmtree(out / "toy/hcnn/fold-1")
        (tmp_path / "rest").write_bytes(
            bytes(shutil.disk_usage(tmp_path).free - 1024 * spare_kilobytes)
        )
        log = run("hcnn-dist", *whole.options, "--out", out, ranks=2, status=1).stderr
        assert re.search("cannot write .*(No space left|disk full)", log)
        assert "Segmentation" not in log
        (tmp_path / "rest").unlink()
        assert "1 of 2 folds are already finished" in finish(whole, out)
    finally:
        shell("umount", tmp_path)


def test_two_live_jobs_never_share_a_fold(whole, tmp_path):
    options = [*whole.options, "--out", tmp_path]
    with started("hcnn-dist", *options, "--fold", 1, ranks=2) as job:
        wait_until(in_second_fold(tmp_path))
        ranks = job.ranks()
        for process in ranks.values():
            os.kill(process, signal.SIGSTOP)
        log = run("hcnn-dist", *options, ranks=2, status=75).stderr
        assert f"fold 1: process {ranks[0]} on" in log
        assert "fold 0: kept" in log
        for process in ranks.values():
            os.kill(process, signal.SIGCONT)
        job.end(status=0)
    assert outcome(tmp_path) == outcome(whole.out)
