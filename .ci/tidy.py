"""Runs clang-tidy on each file of some builds, unless it and all that it includes passed before."""

import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("HCNN_CACHE", Path.home() / ".cache/hcnn")) / "tidy"


def output_of(command: list[str], folder: str) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def fingerprint(entry: dict[str, str]) -> str:
    """Covers the project's own files. Libraries and tools count by their environments' names."""
    arguments = shlex.split(entry["command"])
    rule = output_of(
        [*arguments[: arguments.index("-o")], "-MM", entry["file"]], entry["directory"]
    )
    included = sorted(set(shlex.split(rule.replace("\\\n", " "))[1:]))
    texts = [
        Path(entry["directory"], name).read_text()
        for name in [*included, str(ROOT / ".clang-tidy")]
    ]
    settings = entry["command"].replace(str(ROOT), "") + str(shutil.which("clang-tidy"))
    return hashlib.sha256("\0".join([settings, *texts]).encode()).hexdigest()


def passes(entry: dict[str, str]) -> bool:
    mark = PASSED / fingerprint(entry)
    if not mark.exists():
        # GCC searches its environment's headers and its own omp.h unasked, and clang does not.
        compiler = shlex.split(entry["command"])[0]
        own = output_of([compiler, "-print-file-name=include"], entry["directory"]).strip()
        folders = [
            f"--extra-arg=-idirafter{f}" for f in (Path(compiler).parents[1] / "include", own)
        ]
        command = [
            "clang-tidy",
            "--quiet",
            "--extra-arg=-Wno-unknown-warning-option",
            *folders,
            "-p",
            entry["directory"],
            entry["file"],
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            print(done.stdout + done.stderr, flush=True)
            return False
        mark.touch()
    return True


def main(builds: list[str]) -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    entries: dict[str, dict[str, str]] = {}
    for build in builds:
        for entry in json.loads(Path(build, "compile_commands.json").read_text()):
            # clang cannot parse this CUDA toolkit. The kernels are checked through their CPU tests.
            if not entry["file"].endswith(".cu"):
                entries.setdefault(entry["file"], entry)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(passes, entries.values())).count(False)
    print(f"clang-tidy: {len(entries)} files, {failures} with findings")
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
