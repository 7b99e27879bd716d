"""Running the programs as a user does, and reading what they write."""

import csv
import json
import os
import random
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

BIN = Path(os.environ["HCNN_BIN"])


def command_of(program, arguments, ranks):
    launcher = [os.environ["HCNN_MPIRUN"], "-n", str(ranks)] if ranks else []
    return [*launcher, BIN / program, *map(str, arguments)]


def run(program, *arguments, ranks=None, status=0, **options):
    command = command_of(program, arguments, ranks)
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


def wait_until(condition, seconds=120, pause=0.01):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(pause)


class Job:
    """An mpirun that is going on."""

    def __init__(self, process, log):
        self.process, self.log = process, log

    def children(self):
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(child) for path in lists for child in path.read_text().split()]

    def ranks(self):
        """Process ids, by rank."""
        return {
            int(entry.split(b"=")[1]): child
            for child in self.children()
            for entry in Path(f"/proc/{child}/environ").read_bytes().split(b"\0")
            if entry.startswith(b"OMPI_COMM_WORLD_RANK=")
        }

    def end(self, status):
        self.process.wait(60)
        self.log.seek(0)
        text = self.log.read()
        assert self.process.returncode == status, text
        return text

    def kill(self):
        if self.process.poll() is not None:
            return
        self.process.send_signal(signal.SIGSTOP)
        for child in self.children():
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)
        self.process.kill()
        self.process.wait()


@contextmanager
def started(program, *arguments, ranks):
    with tempfile.TemporaryFile("w+") as log:
        job = Job(
            subprocess.Popen(command_of(program, arguments, ranks), stdout=log, stderr=log), log
        )
        try:
            yield job
        finally:
            job.kill()


def models_in(folder):
    return [path.read_bytes() for path in sorted(folder.rglob("model.safetensors"))]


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
