"""Times scan on a whole genome beside predict, and exits 1 if a target is missed."""

import gzip
import os
import random
import sys
import tempfile
from pathlib import Path

from measure import Figure, h3, measure, random_bases, report, write_random_records


def main() -> int:
    genome = h3().parent.parent / "genome/sacCer3.fa.gz"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run, out, tenth = folder / "run", folder / "out", folder / "tenth.fa"
        training = "--fold", 0, "--epochs", 1, "--strand", "forward"
        measure("hcnn-dist", "--data", h3(), *training, "--out", run)
        tenth.write_bytes(gzip.decompress(genome.read_bytes())[:1_200_000])
        records = write_random_records(folder / "records.txt", 100_000, 500)
        options = "--device", "cpu", "-o", out, "--force"
        prediction = 100_000 / measure("hcnn", "predict", run, records, *options).seconds
        small = measure("hcnn", "scan", run, tenth, *options)
        whole = measure("hcnn", "scan", run, genome, *options)
        scan = out.read_text().count("\n") / whole.seconds
        # As many windows as in the tenth, from one chromosome 200 times as long.
        giant = folder / "giant.fa"
        with giant.open("wb") as file:
            file.write(b">chr1\n")
            file.writelines(random_bases(random.Random(i), 1_200_000) + b"\n" for i in range(200))
        large = measure("hcnn", "scan", run, giant, "--stride", 10_000, *options)
    figures = [
        Figure("predict, windows/s", prediction),
        Figure("scan of sacCer3, windows/s", scan),
        Figure("  share of predict's rate, %", 100 * scan / prediction, at_least=90),
        Figure("peak MB for a tenth of sacCer3", small.megabytes),
        Figure("  for all of it", whole.megabytes),
        Figure("  for 240 million bases", large.megabytes, at_most=round(1.1 * small.megabytes)),
    ]
    return report(f"HCNN on 500 bp, {len(os.sched_getaffinity(0))} cores", figures)


if __name__ == "__main__":
    sys.exit(main())
