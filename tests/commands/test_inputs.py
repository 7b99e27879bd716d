"""Files as users bring them, through encode, training and predict."""

import gzip
import itertools
import json
import random

import h5py
import pytest
from support import (
    make_records,
    read_tsv,
    real_data,
    refused,
    result_of,
    reverse_complement,
    run,
    write_csv,
)

QUICK = ["--fold", 0, "--epochs", 1, "--model", "seq-cnn"]


def predicted(model, data, *options, **settings):
    rows = run("hcnn", "predict", model, data, *options, **settings).stdout.splitlines()
    return [row.split("\t") for row in rows[1:]]


def stored(path, name):
    with h5py.File(path) as file:
        values, ends = file[name + "s"][:].tobytes().decode(), file[name + "_offsets"][:]
    return [values[start:end] for start, end in itertools.pairwise(ends)]


@pytest.mark.parametrize(
    ("inputs", "counts"),
    [
        ("formats/label_in_header.fna", [200]),
        ("formats/crlf.csv", [200]),
        ("formats/gene_families.tsv.gz", [820]),
        ("--class p=formats/bacillus_promoter.fa o=formats/bacillus_other.fa", [373, 1000]),
        ("--class n=formats/nucleosome.bed --class l=formats/linker.bed", [4000, 500]),
        (
            "--train splits/H3/train.csv.gz --validation splits/H3/dev.csv.gz "
            "--test splits/H3/test.csv.gz",
            [11971, 1497, 1497],
        ),
        (
            "--train splits/prom_core_all/train.csv.gz "
            "--validation splits/prom_core_all/dev.csv.gz "
            "--test splits/prom_core_all/test.csv.gz",
            [47356, 5920, 5920],
        ),
    ],
    ids=lambda value: value.split("/")[1].split()[0] if isinstance(value, str) else "",
)
def test_real_files_get_a_row_a_record(tmp_path, inputs, counts):
    here = {"cwd": real_data("")}
    genome = ["--genome", real_data("genome/sacCer3.fa.gz")] if ".bed" in inputs else []
    run("hcnn-preprocess", "encode", *inputs.split(), *genome, "-o", tmp_path / "d.h5", **here)
    run("hcnn-dist", "--data", tmp_path / "d.h5", *QUICK, "--out", tmp_path / "run")
    files = [word.split("=")[-1] for word in inputs.split() if "/" in word]
    assert [len(predicted(tmp_path / "run", file, *genome, **here)) for file in files] == counts
    result = result_of(tmp_path / "run")
    assert result["settings"]["records"] == sum(counts)
    if "--test" in inputs:
        (fold,) = result["folds"]
        assert result["split"] == "given"
        assert [fold["training_records"], fold["validation_records"], fold["test"]["n"]] == counts


def wrapped(text):
    return "\n".join(text[i : i + 20] for i in range(0, len(text), 20))


SAVED = {
    "fasta": lambda n, s, c: f">{n}|{c}\n{wrapped(s.lower())}\n\n",
    "rna with CR": lambda n, s, c: f">{n} label={c}\r{s.replace('T', 'U')} \r",
    "fastq": lambda n, s, c: f"@{n}\n{s}\n+\n{'@' * len(s)}\n",
    "wrapped fastq": lambda n, s, c: f"@{n}\r\n{wrapped(s)}\r\n+{n}\r\n{wrapped('+' * len(s))}\r\n",
    "bare": lambda n, s, c: s + "\n",
    "no header": lambda n, s, c: f' "{s}" ;{n};{c}\r\n;;\r\n',
    "repeated names": lambda n, s, c: f">same\n{s}\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_saved_another_way_gives_the_same_predictions(trained, tmp_path, form):
    records = trained.records[:60]
    clean = predicted(trained.out, write_csv(tmp_path / "clean.csv", records))
    text = ("\ufeffMy own records\n" + "".join(SAVED[form](*record) for record in records)).encode()
    # As bgzip writes it: several members, and an empty last one.
    (tmp_path / "saved").write_bytes(b"".join(map(gzip.compress, (text[:999], text[999:], b""))))
    with (tmp_path / "saved").open() as stdin:
        saved = predicted(trained.out, "-", stdin=stdin)
    assert [row[1:5] for row in saved] == [row[1:5] for row in clean]


@pytest.fixture(scope="module")
def genome(tmp_path_factory):
    """Five chromosomes whose GC content swings along them."""
    rng = random.Random(3)
    chromosomes = {
        f"chr{number}": "".join(
            "".join(rng.choices("ACGT", [3, gc, gc, 3], k=500))
            for gc in rng.choices((1, 3, 6), k=80)
        )
        for number in range(1, 6)
    }
    path = tmp_path_factory.mktemp("genome") / "genome.fa"
    path.write_text("".join(f">{name} x\n{wrapped(text)}\n" for name, text in chromosomes.items()))
    return path, chromosomes


def test_windows_are_cut_around_summits_and_moved_inward(genome, tmp_path):
    path, chromosomes = genome
    (tmp_path / "a.narrowPeak").write_text(
        "track name=a\n1\t1000\t1900\tp\t0\t.\t0\t0\t0\t100\nchr2\t500\t520\tq\t0\t-\t0\t0\t0\t-1\n"
    )
    (tmp_path / "b.bed").write_text("chr3 39990 40020\r\nChr4 0 10\r\n")
    classes = ["--class", f"a={tmp_path}/a.narrowPeak", f"b={tmp_path}/b.bed"]
    options = [*classes, "--genome", path, "--length", 100, "-o", tmp_path / "d.h5"]
    log = run("hcnn-preprocess", "encode", *options).stderr
    assert "1 intervals run past the end of a chromosome, and 2 windows were moved" in log
    assert stored(tmp_path / "d.h5", "sequence") == [
        chromosomes["chr1"][1050:1150],
        reverse_complement(chromosomes["chr2"][460:560]),
        chromosomes["chr3"][-100:],
        chromosomes["chr4"][:100],
    ]
    for line, cause in (
        ("chrII 1 9", "Roman"),
        ("chr9 1 9", "no chromosome"),
        ("1 40000 40009", "past"),
    ):
        (tmp_path / "b.bed").write_text(f"1 5 9\n{line}\n")
        message = refused("hcnn-preprocess", "encode", *options)
        assert "b.bed, line 2" in message
        assert cause in message
    assert "--genome" in refused("hcnn-preprocess", "encode", *classes, "-o", tmp_path / "e.h5")


def test_negatives_match_in_gc_and_folds_hold_out_chromosomes(genome, tmp_path):
    path, chromosomes = genome

    def gc(bases):
        return (bases.count("G") + bases.count("C")) / len(bases)

    peaks = [
        (name, start, start + 60 + start % 80)
        for name, text in chromosomes.items()
        for start in range(100, 39000, 333)
        if gc(text[start : start + 100]) > 0.6
    ]
    (tmp_path / "peaks.bed").write_text("".join("{}\t{}\t{}\n".format(*peak) for peak in peaks))
    data = tmp_path / "d.h5"
    run(
        "hcnn-preprocess",
        "encode",
        tmp_path / "peaks.bed",
        "--genome",
        path,
        "--negatives",
        "-o",
        data,
    )
    facts = json.loads(run("hcnn-preprocess", "inspect", data, "--json").stdout)
    assert facts["classes"] == {"negative": len(peaks), "positive": len(peaks)}
    assert facts["shortest_record"] == facts["longest_record"]
    names, sequences = stored(data, "name"), stored(data, "sequence")
    positives, negatives = sequences[: len(peaks)], sequences[len(peaks) :]
    assert sorted(map(gc, negatives)) == pytest.approx(sorted(map(gc, positives)), abs=0.06)
    for name, bases in zip(names[len(peaks) :], negatives, strict=True):
        chromosome, start, end = name.replace(":", "-").split("-")
        assert bases == chromosomes[chromosome][int(start) : int(end)]
        assert not [
            p for p in peaks if p[0] == chromosome and p[1] < int(end) and int(start) < p[2]
        ]

    options = ["--data", data, "--split", "chromosome", *QUICK[2:], "--out", tmp_path / "run"]
    assert "5 chromosomes are fewer" in refused("hcnn-dist", *options)
    run("hcnn-dist", *options, "--folds", 5)
    tested = [
        {row["id"].split(":")[0] for row in read_tsv(table)}
        for table in tmp_path.rglob("predictions.tsv")
    ]
    assert sorted(map(list, tested)) == [[name] for name in chromosomes]


def test_a_given_split_draws_validation_from_training_if_it_has_none(tmp_path):
    records = make_records(300, seed=4)
    train, test = (
        write_csv(tmp_path / "a.csv", records[:250]),
        write_csv(tmp_path / "b.csv", records[250:]),
    )
    run("hcnn-preprocess", "encode", "--train", train, "--test", test, "-o", tmp_path / "d.h5")
    options = ["--data", tmp_path / "d.h5", *QUICK[2:], "--out", tmp_path / "run"]
    assert "only --fold 0" in refused("hcnn-dist", *options, "--fold", 1)
    run("hcnn-dist", *options)
    (table,) = tmp_path.rglob("predictions.tsv")
    assert [row["id"] for row in read_tsv(table)] == [name for name, _, _ in records[250:]]
    again = run("hcnn-dist", "--config", tmp_path / "run/config.toml", "--out", tmp_path / "run")
    assert "1 of 1 folds are already finished" in again.stderr


@pytest.mark.parametrize("model", ["hcnn", "svm"])
def test_a_rare_class_is_found(tmp_path, model):
    rng = random.Random(6)
    records = [
        (
            f"r{i}",
            "".join(rng.choices("ACGT", [2, 3, 3, 2] if rare else None, k=60)),
            str(int(rare)),
        )
        for i, rare in enumerate([True, *[False] * 19] * 200)
    ]
    data = write_csv(tmp_path / "rare.csv", records)
    options = ["--model", model, "--k", 1, "--folds", 4, "--fold", 0, "--out", tmp_path / "run"]
    assert "rare classes are weighted" in run("hcnn-dist", "--data", data, *options).stderr
    # The best possible is 0.78, and naming the common class gives 0.5.
    assert result_of(tmp_path / "run")["mean"]["recall"] > 0.62
