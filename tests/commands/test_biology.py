"""scan, variants and explain, with a model of the simulated example."""

import random
import xml.etree.ElementTree as ElementTree

import pytest
from support import read_tsv, refused, run

LEFT, RIGHT = "TGACGTCATC", "GGCCAATCGG"
WIDTH = 128


def dna(rng, length):
    return "".join(rng.choices("ACGT", k=length))


def with_both_motifs(rng):
    return dna(rng, 4) + LEFT + dna(rng, 100) + RIGHT + dna(rng, 4)


IN_MOTIFS = {*range(5, 15), *range(115, 125)}  # from 1


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    out = tmp_path_factory.mktemp("simulated")
    run("hcnn-dist", "--fold", 0, "--out", out)
    return out


def fasta(path, sequences):
    path.write_text("".join(f">{name}\n{bases}\n" for name, bases in sequences.items()))
    return path


def p_both(model, tmp_path, sequences):
    table = tmp_path / "predicted.tsv"
    data = fasta(tmp_path / "windows.fa", dict(enumerate(sequences)))
    run("hcnn", "predict", model, data, "-o", table, "--force")
    return [float(row["p_both"]) for row in read_tsv(table)]


def window(bases, centre):
    start = max(0, min(centre - WIDTH // 2, len(bases) - WIDTH))
    return bases[start : start + WIDTH]


@pytest.mark.parametrize("stride", [7, 300])
def test_scan_tiles_the_genome_and_agrees_with_predict(model, tmp_path, stride):
    rng = random.Random(1)
    genome = {"chrB": dna(rng, 700) + "N" * 900 + dna(rng, 403), "none": "", "chrA": dna(rng, 50)}
    path = tmp_path / "genome.fa"
    path.write_text(
        "".join(
            f">{name} x\n"
            + "".join(bases[i : i + 60].lower() + "\n" for i in range(0, len(bases), 60))
            for name, bases in genome.items()
        )
    )
    options = [model, path, "--class", "both", "--stride", stride]
    lines = [line.split("\t") for line in run("hcnn", "scan", *options).stdout.splitlines()]
    bins = {
        (name, start, end): window(bases, (start + end) // 2)
        for name, bases in genome.items()
        for start in range(0, len(bases), stride)
        for end in [min(start + stride, len(bases))]
    }
    bins = {place: bases for place, bases in bins.items() if len(bases.strip("N")) >= 4}
    assert [(name, int(start), int(end)) for name, start, end, _ in lines] == list(bins)
    expected = p_both(model, tmp_path, bins.values())
    assert [float(line[3]) for line in lines] == pytest.approx(expected, abs=1e-4)

    (tmp_path / "some.bed").write_text("B\t1990\t2100\nB\t20\t310\nB\t100\t105\n")
    some = run("hcnn", "scan", *options, "--regions", tmp_path / "some.bed").stdout.splitlines()
    assert [line.split("\t")[:3] for line in some] == [
        line[:3]
        for line in lines
        if line[0] == "chrB" and (int(line[2]) > 1990 or (int(line[2]) > 20 and int(line[1]) < 310))
    ]
    (tmp_path / "some.bed").write_text("C\t1\t2\n")
    assert "line 1" in refused("hcnn", "scan", *options, "--regions", tmp_path / "some.bed")


def scored(model, tmp_path, genome, lines):
    vcf, table = tmp_path / "in.vcf", tmp_path / "effects.tsv"
    vcf.write_text(
        "##fileformat=VCFv4.2\n#CHROM\tPOS\n" + "".join("\t".join(x.split()) + "\n" for x in lines)
    )
    run("hcnn", "variants", model, vcf, "--genome", fasta(tmp_path / "g.fa", genome), "-o", table)
    return read_tsv(table)


def test_variants_agree_with_predict_and_bad_ones_are_marked(model, tmp_path):
    bases = dna(random.Random(2), 600)
    edits = [(300, 1, "N"), (2, 1, "G"), (300, 1, "AACGT"), (200, 9, "C"), (590, 6, "T")]
    lines = [f"1 {at + 1} . {bases[at : at + size].lower()} {alt}" for at, size, alt in edits]
    other = "C" if bases[0] == "A" else "A"
    lines += [f"1 1 x {bases[0]} T,<DEL>,*,G]1:9]", f"1 1 . {other} T", "1 601 . A T", "2 1 . A T"]
    lines += [f"1 300 . {bases[299]} {'A' * 90}"]
    rows = scored(model, tmp_path, {"chr1": bases}, lines)
    assert [row["status"] for row in rows] == [
        *["ok"] * 6,
        *["symbolic"] * 3,
        *["ref_mismatch"] * 2,
        "unknown_chromosome",
        "partial",
    ]
    assert {row["delta_both"] for row in rows[6:12]} == {"NA"}
    before = p_both(model, tmp_path, [window(bases, at) for at, _, _ in edits])
    after = p_both(
        model,
        tmp_path,
        [window(bases[:at] + alt + bases[at + size :], at) for at, size, alt in edits],
    )
    for row, old, new in zip(rows, before, after, strict=False):
        found = [float(row[key + "both"]) for key in ("ref_p_", "alt_p_", "delta_")]
        assert found == pytest.approx([old, new, new - old], abs=1e-4)


def test_a_variant_that_breaks_a_motif_stands_out(model, tmp_path):
    bases = with_both_motifs(random.Random(3))
    other = str.maketrans("ACGT", "CATG")
    lines = [
        f"c {at + 1} . {bases[at : at + 4]} {bases[at : at + 4].translate(other)}"
        for at in (7, 117, *range(24, 100, 4))
    ]
    changes = [float(row["delta_both"]) for row in scored(model, tmp_path, {"c": bases}, lines)]
    assert max(changes[:2]) < -0.5
    assert max(changes[:2]) < -10 * max(map(abs, changes[2:]))


def test_explain_puts_its_weight_on_the_motifs(model, tmp_path):
    rng = random.Random(4)
    records = {f"../<r{i}>&": with_both_motifs(rng) for i in range(6)}
    out = tmp_path / "why"
    run("hcnn", "explain", model, fasta(tmp_path / "in.fa", records), "-o", out, "--pictures", 2)
    for method in ("mutagenesis", "gradient"):
        rows = read_tsv(out / f"{method}.tsv")
        assert "".join(row["base"] for row in rows) == "".join(records.values())
        weights = [0.0] * (WIDTH + 1)
        for row in rows:
            weights[int(row["position"])] += float(row["importance"])
        heaviest = sorted(range(WIDTH + 1), key=lambda place: -weights[place])
        assert set(heaviest[:10]) <= IN_MOTIFS
        assert sum(weights[place] for place in IN_MOTIFS) > 0.5 * sum(map(abs, weights))
    pictures = sorted(out.glob("*.svg"))
    assert len(pictures) == 8
    assert all(
        "../<r" in "".join(ElementTree.parse(path).getroot().itertext()) for path in pictures
    )


def test_mutagenesis_of_a_long_record_agrees_with_predict(model, tmp_path):
    bases = with_both_motifs(random.Random(5)) + "ACGTN" * 8
    options = ["-o", tmp_path, "--class", "both", "--method", "mutagenesis"]
    run("hcnn", "explain", model, fasta(tmp_path / "in.fa", {"long": bases}), *options)
    rows = read_tsv(tmp_path / "mutagenesis.tsv")
    mutants = [bases[:i] + base + bases[i + 1 :] for i in range(len(bases)) for base in "ACGT"]
    found = [float(row["p_" + base]) for row in rows for base in "ACGT"]
    assert found == pytest.approx(p_both(model, tmp_path, mutants), abs=1e-4)
