import os
import subprocess
from pathlib import Path

import pytest
from support import BIN, run

PROJECT = """\
cmake_minimum_required(VERSION 3.26)
project(mine CXX)
find_package(hcnn 0.1 REQUIRED)
add_executable(mine mine.cpp)
target_link_libraries(mine PRIVATE hcnn::infer)
"""

PROGRAM = """\
#include <hcnn/infer/predictor.hpp>
#include <iostream>
int main(int, char** argv) { std::cout << hcnn::Predictor(argv[1], {}).predict(argv[2]).row(0)[0]; }
"""


def shell(script, folder, **variables):
    done = subprocess.run(
        ["bash", "-euc", script],
        cwd=folder,
        env=os.environ | {name: str(value) for name, value in variables.items()},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_an_installed_tree_works_after_a_move(trained, tmp_path):
    lines = (BIN.parent / "CMakeCache.txt").read_text().splitlines()
    cache = {line.split(":")[0]: line.split("=", 1)[-1] for line in lines}
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    (tmp_path / "mine.cpp").write_text(PROGRAM)
    passed_on = [
        "CMAKE_C_COMPILER",
        "CMAKE_CXX_COMPILER",
        "CMAKE_CUDA_COMPILER",
        "CMAKE_CUDA_HOST_COMPILER",
    ]
    passed_on += [
        "CMAKE_PREFIX_PATH",
        "CMAKE_MAKE_PROGRAM",
        "CMAKE_GENERATOR",
        "CMAKE_EXE_LINKER_FLAGS",
    ]
    (tmp_path / "cache.cmake").write_text(
        "".join(f'set({key} "{cache[key]}" CACHE STRING "")\n' for key in passed_on if key in cache)
    )
    script = """
        "$CMAKE" --install "$BUILD" --prefix first >&2
        mv first "second place"
        source "second place/activate"
        [[ $(command -v hcnn) == "$PWD/second place/bin/hcnn" ]]
        hcnn-preprocess encode "$DATA" --k 1 -o toy.h5
        mpirun -np 2 hcnn-dist --data toy.h5 --fold 0 --epochs 1 --out run >&2
        hcnn-submit train --data toy.h5 --out run --dry-run | grep -q 'second place/bin/../share'
        hcnn predict run - <<<ACGTACGTACGTACGT | tail -1 | cut -f3
        "$CMAKE" -B b -C cache.cmake -Dhcnn_ROOT="$PWD/second place" >&2
        "$CMAKE" --build b >&2
        b/mine run ACGTACGTACGTACGT
    """
    output = shell(
        script, tmp_path, CMAKE=cache["CMAKE_COMMAND"], BUILD=BIN.parent, DATA=trained.data
    )
    by_command, by_library = map(float, output.split())
    assert by_library == pytest.approx(by_command, abs=1e-3)
    source = str(Path(__file__).resolve().parents[2])
    assert not [
        path for path in tmp_path.glob("second place/lib/cmake/*/*") if source in path.read_text()
    ]


@pytest.mark.parametrize(
    ("program", "library"), [("hcnn-preprocess", "HDF5"), ("hcnn-dist", "MPI"), ("hcnn", "GPUs")]
)
def test_version_and_every_help(program, library):
    assert f"\n{library}: " in run(program, "--version").stdout
    listing = run(program, "--help").stdout.split("\n\n")[2]
    for command in (line.split()[0] for line in listing.splitlines()):
        assert "Examples:\n  " in run(program, command, "--help").stdout
