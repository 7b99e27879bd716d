"""A small cluster on this machine, in network namespaces that reach nothing else."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from support import BIN, wait_until


def require_root():
    if os.geteuid() != 0:
        pytest.skip("needs root")


def shell(*command, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=120, check=False, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def daemon(*command, **options):
    process = subprocess.Popen(list(map(str, command)), **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait(30)


@contextmanager
def host(name):
    """Yields the id of a process on a new host, and the prefix that runs a command there."""
    script = f"hostname {name} && ip link set lo up && echo up && exec sleep 3600"
    command = "unshare", "--net", "--uts", "sh", "-c", script
    with daemon(*command, stdout=subprocess.PIPE) as holder, holder.stdout:
        assert holder.stdout.readline() == b"up\n"
        yield holder.pid, ["nsenter", f"--target={holder.pid}", "--net", "--uts"]


def slurm_settings(folder, node):
    return {
        "ClusterName": "mock",
        "SlurmctldHost": f"{node}(127.0.0.1)",
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "SlurmUser": "root",
        # A requeued job waits until its credential has expired.
        "AuthInfo": f"socket={folder}/munge,cred_expire=10",
        "StateSaveLocation": folder,
        "SlurmdSpoolDir": folder / "spool",
        "SlurmctldPidFile": folder / "controller.pid",
        "SlurmdPidFile": folder / "node.pid",
        "ProctrackType": "proctrack/linuxproc",
        "SelectType": "select/cons_tres",
        "SelectTypeParameters": "CR_CPU",
        "SlurmdParameters": "config_overrides",
        "SchedulerParameters": "batch_sched_delay=0,sched_interval=1",
        "MailProg": "/bin/true",
        "KillWait": 5,
        "NodeName": f"{node} NodeAddr=127.0.0.1 CPUs=4",
        "PartitionName": "short Nodes=ALL Default=YES",
    }


class Slurm:
    def __init__(self, prefix, environment):
        self.prefix, self.environment = prefix, environment

    def run(self, *command):
        return shell(*self.prefix, *command, env=self.environment)

    def job(self, number):
        words = self.run("scontrol", "show", "job", "--oneliner", number).split()
        return dict(word.split("=", 1) for word in words if "=" in word)

    def drain(self):
        wait_until(lambda: not self.run("squeue", "--noheader"), seconds=240, pause=0.3)


@contextmanager
def one_node_slurm():
    require_root()
    path = f"{BIN}:{Path(os.environ['HCNN_MPIRUN']).parent}:{os.environ['PATH']}:/usr/sbin"
    if not shutil.which("slurmctld", path=path):
        pytest.skip("needs SLURM")
    node = socket.gethostname().split(".")[0]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        _, prefix = stack.enter_context(host(node))
        config = folder / "slurm.conf"
        config.write_text("".join(f"{k}={v}\n" for k, v in slurm_settings(folder, node).items()))
        slurm = Slurm(prefix, os.environ | {"SLURM_CONF": str(config), "PATH": path})
        # With 127.0.0.1 alone, the resolver takes the host to have no IPv4.
        slurm.run("ip", "address", "add", "127.0.1.1/8", "dev", "lo")
        slurm.run("mungekey", f"--keyfile={folder}/key")
        munged = ["munged", "--foreground", f"--socket={folder}/munge"]
        munged += [f"--{name}-file={folder}/{name}" for name in ("key", "pid", "seed")]
        quiet = {"env": slurm.environment, "stderr": subprocess.DEVNULL}
        stack.enter_context(daemon(*prefix, *munged, **quiet))
        wait_until((folder / "munge").exists)
        for program in ("slurmctld", "slurmd"):
            stack.enter_context(daemon(*prefix, program, "-D", **quiet))
        wait_until(lambda: slurm.run("sinfo", "--noheader", "--format=%t") == "idle\n")
        stack.callback(slurm.drain)
        stack.callback(slurm.run, "scancel", "--partition=short")
        yield slurm
