// The commands that apply a model to a genome.
#include "applying.hpp"
#include "hcnn/infer/scan.hpp"
#include "hcnn/infer/variants.hpp"
#include "hcnn/io/text.hpp"

namespace hcnn {
namespace {

struct GenomeOptions : Applying {
  Scan scan;
  std::string label;
  std::filesystem::path vcf;
};

// Of two classes, the one that is not named as the background is.
int class_to_scan(const Predictor& predictor) {
  constexpr std::array kBackground{"0",        "-1",         "false", "no",     "neg",
                                   "negative", "background", "other", "control"};
  const std::vector<std::string>& classes = predictor.spec().classes;
  if (classes.size() > 2)
    refuse("the model has over two classes; give --class one of {}", shown(joined(classes)));
  const auto is_background = [&](int label) {
    return std::ranges::count(kBackground, lower_case(classes[label])) > 0;
  };
  return is_background(1) && !is_background(0) ? 0 : 1;
}

void scan(const GenomeOptions& options) {
  options.write([&](const Predictor& predictor, std::ostream& out, Progress& progress) {
    Scan scan = options.scan;
    scan.label =
        options.label.empty() ? class_to_scan(predictor) : class_named(predictor, options.label);
    if (scan.stride == 0) scan.stride = predictor.spec().encoding.length >= 200 ? 50 : 10;
    const ScanCounts counts = scan_genome(predictor, scan, out, progress);
    if (counts.gaps > 0)
      progress.say(std::format("{} bins lie in gaps of N, and have no line", counts.gaps));
    return std::format("Class {} in {} bins of {} bases",
                       shown(predictor.spec().classes[scan.label]), counts.bins, scan.stride);
  });
}

void variants(const GenomeOptions& options) {
  options.write([&](const Predictor& predictor, std::ostream& out, Progress& progress) {
    VcfReader vcf(options.vcf);
    std::vector<std::string> counts;
    for (const auto& [status, count] :
         score_variants(predictor, vcf, Genome(options.scan.genome), out, progress))
      counts.push_back(std::format("{} {}", count, status));
    return std::format("Alleles ({})", counts.empty() ? "none" : joined(counts));
  });
}

}  // namespace

cli::Command scan_command() {
  return {.name = "scan",
          .summary = "Write one class's probability along a genome, as bedGraph",
          .examples =
              "  hcnn scan runs/H3 sacCer3.fa.gz --class 1 -o H3.bedgraph\n"
              "  hcnn scan runs/peaks hg38.fa.gz --regions locus.bed --stride 10\n",
          .declare = [](CLI::App& app) -> cli::Action {
            const auto options = std::make_shared<GenomeOptions>();
            options->add_model_options(app);
            app.add_option("GENOME", options->scan.genome,
                           "FASTA, plain or gzip; - is standard input")
                ->required();
            app.add_option("--regions", options->scan.regions,
                           "Only the bins that touch this BED file's intervals");
            app.add_option("--class", options->label,
                           "The class to write [of two, the one that is not the background]");
            app.add_option("--stride", options->scan.stride,
                           "Bases in a bin [50, or 10 for a window under 200]")
                ->check(CLI::Range(1, 10'000'000));
            options->add_output_options(app, "The bedGraph file [standard output]");
            return [options] { scan(*options); };
          }};
}

cli::Command variants_command() {
  return {
      .name = "variants",
      .summary = "Write how much each variant of a VCF file changes each class's probability",
      .examples = "  hcnn variants runs/peaks calls.vcf.gz --genome hg38.fa.gz -o effects.tsv\n",
      .declare = [](CLI::App& app) -> cli::Action {
        const auto options = std::make_shared<GenomeOptions>();
        options->add_model_options(app);
        app.add_option("VCF", options->vcf, "Plain, gzip or bgzip; - is standard input")
            ->required();
        cli::add_genome_option(app, options->scan.genome)->required();
        options->add_output_options(app, "The table [standard output]");
        return [options] { variants(*options); };
      }};
}

}  // namespace hcnn
