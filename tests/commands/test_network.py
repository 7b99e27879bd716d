"""Ranks on two hosts, which share files and talk only by TCP."""

import os

import pytest
from cluster import host, require_root, shell
from support import BIN, read_tsv, result_of, run


def test_two_hosts_train_as_one_rank_does(trained, tmp_path):
    require_root()
    options = ["--data", trained.data, "--k", 1, "--fold", 0, "--epochs", 1, "--lr", 1e-4]
    options += ["--device", "cpu"]
    with host("near") as (_, near), host("far") as (far_id, far):
        shell(*near, "ip", "link", "add", "wire", "type", "veth", "peer", "wire", "netns", far_id)
        for number, prefix in enumerate((near, far), 1):
            shell(*prefix, "ip", "address", "add", f"192.0.2.{number}/24", "dev", "wire")
            shell(*prefix, "ip", "link", "set", "wire", "up")
        agent = tmp_path / "agent"
        agent.write_text(f'#!/bin/sh\nshift\nexec {" ".join(far)} sh -c "$*"\n')
        agent.chmod(0o755)
        mpirun = [os.environ["HCNN_MPIRUN"], "--host", "192.0.2.1:1,192.0.2.2:2", "-n", 3]
        mpirun += ["--map-by", "node", "--prtemca", "plm_ssh_agent", agent]
        over_tcp = os.environ | {"OMPI_MCA_btl": "self,tcp"}
        shell(*near, *mpirun, BIN / "hcnn-dist", *options, "-o", tmp_path / "three", env=over_tcp)
        counters = shell(*far, "cat", "/proc/net/dev").split("wire:")[1].split()
    run("hcnn-dist", *options, "-o", tmp_path / "one")

    result = result_of(tmp_path / "three")
    assert result["folds"][0]["ranks"] == 3
    assert int(counters[0]) > 4 * result["parameters"]  # bytes received
    three, one = (
        [float(row["p_even"]) for row in read_tsv(tmp_path / n / "toy/hcnn/fold-0/predictions.tsv")]
        for n in ("three", "one")
    )
    assert three == pytest.approx(one, abs=1e-4)
