import gzip
import json

import h5py
import numpy as np
import pytest
from support import make_records, real_data, refused, run, write_csv


def hilbert_cells(count):
    """(row, column) by a turtle that follows the curve's rewriting rules."""
    moves = "A"
    for _ in range(4):
        moves = moves.translate({ord("A"): "+BF-AFA-FB+", ord("B"): "-AF+BFB+FA-"})
    place, heading, cells = 0j, 1 + 0j, [(0, 0)]
    for move in moves:
        heading *= {"+": 1j, "-": -1j}.get(move, 1)
        if move == "F":
            place += heading
            cells.append((int(place.imag), int(place.real)))
    return cells[:count]


def inspect(path):
    return json.loads(run("hcnn-preprocess", "inspect", path, "--json").stdout)


def test_h5py_reads_the_dataset(tmp_path):
    records = make_records(50, seed=1, lengths=(130, 100))
    records[3] = ("odd", "ACGTNACGTA", "even")
    data = write_csv(tmp_path / "in.csv", records)
    run("hcnn-preprocess", "encode", data, "-o", tmp_path / "out.h5", "--k", 3)

    with h5py.File(tmp_path / "out.h5") as file:
        assert (file.attrs["format_version"], file.attrs["k"]) == (1, 3)
        assert file.attrs["curve"] == b"hilbert"
        assert all(a.chunks and a.fletcher32 and a.compression == "gzip" for a in file.values())
        classes = [name.decode() for name in file.attrs["classes"]]
        assert [classes[i] for i in file["label"]] == [label for _, _, label in records]
        assert bytes(file["sequences"][:]).decode() == "".join(bases for _, bases, _ in records)
        images = file["image"][:]

    expected = np.full((50, 16, 8), 64)
    for image, (_, bases, _) in zip(expected, records, strict=True):
        digits = bases.translate(str.maketrans("ACGT", "0123"))
        for i, cell in enumerate(hilbert_cells(len(bases) - 2)):
            if "N" not in digits[i : i + 3]:
                image[cell] = int(digits[i : i + 3], 4)
    np.testing.assert_array_equal(images, expected)


def test_formats_and_threads_give_one_file(tmp_path):
    records = make_records(40, seed=2)
    three_lines = "".join(f">{name}\n{bases}\n{label}\n" for name, bases, label in records)
    halves = three_lines[:999].encode(), three_lines[999:].encode()
    (tmp_path / "a.txt.gz").write_bytes(b"".join(map(gzip.compress, halves)))
    (tmp_path / "b.txt").write_text("".join(f"{c},  {n},   {b}\n" for n, b, c in records))
    write_csv(tmp_path / "c.csv", records)
    inputs = sorted(tmp_path.iterdir())
    run("hcnn-preprocess", "encode", "--each", *inputs, "-o", tmp_path / "out")
    run(
        "hcnn-preprocess",
        "encode",
        "-",
        "-o",
        tmp_path / "out/d.h5",
        "--threads",
        5,
        input=three_lines,
    )
    assert len({(tmp_path / "out" / f"{name}.h5").read_bytes() for name in "abcd"}) == 1


def test_another_dataset_is_not_overwritten(tmp_path):
    data = write_csv(tmp_path / "in.csv", make_records(30, seed=3))
    encode = ["hcnn-preprocess", "encode", data, "-o", tmp_path / "out.h5"]
    run(*encode)
    run(*encode)
    assert "--force" in refused(*encode, "--k", 2)
    assert inspect(tmp_path / "out.h5")["k"] == 4
    run(*encode, "--k", 2, "--force")
    assert inspect(tmp_path / "out.h5")["k"] == 2


def test_a_newer_or_edited_dataset_is_refused(tmp_path):
    data = write_csv(tmp_path / "in.csv", make_records(30, seed=3))
    path = tmp_path / "out.h5"
    run("hcnn-preprocess", "encode", data, "-o", path)
    with h5py.File(path, "r+") as file:
        file["image"][0, 0, 0] = 999
    assert "/image" in refused("hcnn-preprocess", "inspect", path)
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = 99
    assert "upgrade" in refused("hcnn-preprocess", "inspect", path)


@pytest.mark.parametrize(
    ("name", "k", "classes", "shape"),
    [
        ("H3.txt.gz", 4, {"0": 7298, "1": 7667}, [16, 32]),
        ("splice.txt", 1, {"EI": 767, "IE": 768, "N": 1655}, [8, 8]),
    ],
)
def test_the_papers_files(tmp_path, name, k, classes, shape):
    run("hcnn-preprocess", "encode", real_data(f"paper/{name}"), "-o", tmp_path / "d.h5", "--k", k)
    facts = inspect(tmp_path / "d.h5")
    assert facts["records"] == sum(classes.values())
    assert (facts["classes"], facts["image_shape"]) == (classes, shape)
