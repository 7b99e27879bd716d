from types import SimpleNamespace

import pytest

pytest.register_assert_rewrite("support")

from support import make_records, run, write_csv  # noqa: E402


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A finished run of three folds on two ranks, in a folder with a space in its name."""
    folder = tmp_path_factory.mktemp("my runs")
    records = make_records(600, seed=1, lengths=(60,) * 8 + (45, 200))
    data = write_csv(folder / "toy.csv", records)
    out = folder / "run"
    options = ["--data", data, "--k", 1, "--folds", 3, "--epochs", 4, "--batch-size", 50]
    options += ["--deterministic", "--precision", "fp32"]
    done = run("hcnn-dist", *options, "--out", out, ranks=2)
    return SimpleNamespace(
        records=records,
        data=data,
        options=options,
        out=out,
        folds=[out / "toy" / "hcnn" / f"fold-{k}" for k in range(3)],
        done=done,
    )
