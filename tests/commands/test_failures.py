"""Under mpirun, bad input gives one message and a failing rank ends the job."""

import gzip

import pytest
from support import refused, run

GOOD = "".join(f">r{i}\nACGTACGTAC{'ACGT'[i % 4] * i}\n{i % 2}\n" for i in range(40)).encode()
PACKED = gzip.compress(GOOD)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (None, "cannot be opened"),
        (b"", "is empty"),
        (PACKED[:-20], "truncated"),
        (PACKED + b"\0\0" + PACKED[2:], "corrupt"),
        (GOOD[:-2], "line 118: record 'r39' has no label"),
        (GOOD.replace(b"CGG\n", b"CGZ\n", 1), "line 8: 'Z' at base 12"),
        (GOOD.replace(b"\n1\n", b"\n0\n"), "one class"),
        (GOOD[: GOOD.index(b">r7")], "7 records are fewer than the 10 folds"),
        (GOOD + b">short\nACG\n0\n", "line 121: record 'short' has 3 bases"),
        (b"\x89HDF\r\n\x1a\n" + bytes(99), "is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_data(tmp_path, contents, cause):
    data = tmp_path / "input.txt"
    if contents is not None:
        data.write_bytes(contents)
    message = refused("hcnn-dist", "--data", data, "--out", tmp_path / "run", ranks=3)
    assert str(data) in message
    assert cause in message
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    "option", ["--lr=nan", "--fold=10", "--k=7", "--split=odd", "--ranks-per-fold=2", "--nonsense"]
)
def test_bad_options(tmp_path, option):
    assert option.split("=")[0] in refused("hcnn-dist", option, "--out", tmp_path, ranks=3)


def test_a_loss_that_is_not_finite_stops_the_run(tmp_path):
    done = run("hcnn-dist", "--lr", 1e30, "--fold", 0, "--out", tmp_path, ranks=2, status=1)
    assert done.stderr.count("the loss is not finite") == 1
    assert not list(tmp_path.rglob("model.safetensors"))


def test_one_ranks_failure_ends_the_job(trained, tmp_path):
    (tmp_path / "toy/hcnn").mkdir(parents=True)
    (tmp_path / "toy/hcnn/fold-1").write_text("a file where a folder must go")
    message = refused("hcnn-dist", *trained.options, "--out", tmp_path, ranks=3)
    assert "rank 1" in message
    assert "fold-1" in message
