"""Running the programs as a user does, and reading what they write."""

import csv
import json
import os
import random
import subprocess
from pathlib import Path

import pytest

BIN = Path(os.environ["HCNN_BIN"])


def run(program, *arguments, ranks=None, status=0, **options):
    launcher = [os.environ["HCNN_MPIRUN"], "-n", str(ranks)] if ranks else []
    command = [*launcher, BIN / program, *map(str, arguments)]
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=300, check=False, **options
    )
    assert done.returncode == status, done.stderr
    return done


def refused(program, *arguments, ranks=None):
    """The one error message of a command that must exit 2."""
    done = run(program, *arguments, ranks=ranks, status=2)
    errors = [line for line in done.stderr.splitlines() if "error:" in line]
    assert len(errors) == 1, done.stderr
    return errors[0]


def real_data(name):
    if not os.environ.get("HCNN_DATA"):
        pytest.skip("HCNN_DATA is not set")
    return Path(os.environ["HCNN_DATA"]) / name


def read_tsv(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def result_of(folder):
    (result,) = json.loads((folder / "summary.json").read_text())["results"]
    return result


def reverse_complement(bases):
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))


def stretches(bases):
    both = (bases, reverse_complement(bases))
    return {strand[i : i + 50] for strand in both for i in range(len(bases) - 49)}


CLASSES = {"<gc>": [1, 2, 2, 1], "at rich": [2, 1, 1, 2], "even": [1, 1, 1, 1]}


def make_records(count, seed, lengths=(60,)):
    """(name, bases, label) in three classes that differ in composition."""
    rng = random.Random(seed)
    labels = rng.choices(list(CLASSES), k=count)
    return [
        (f"r{i}", "".join(rng.choices("ACGT", CLASSES[label], k=rng.choice(lengths))), label)
        for i, label in enumerate(labels)
    ]


def write_csv(path, records):
    path.write_text("id,sequence,label\n" + "".join(",".join(row) + "\n" for row in records))
    return path
