#include "experiment/study.hpp"

#include "hcnn/base/names.hpp"
#include "hcnn/dataset/paper.hpp"
#include "hcnn/train/balance.hpp"
#include "hcnn/train/svm.hpp"

namespace hcnn {
namespace {

// The paper reads splice as single bases, except with Seq-CNN.
int papers_k(const Source& source, nn::Model model) {
  const PaperDataset* const paper = find_paper_dataset(source.name);
  return paper != nullptr && paper->name == "splice" && model != nn::Model::seq_cnn ? 1 : kDefaultK;
}

// A dataset was checked against its own k, which may be smaller.
std::int64_t count_windows(const Dataset& dataset, const Encoding& encoding) {
  std::int64_t windows = 0;
  for (std::int64_t record = 0; record < dataset.records(); ++record) {
    const std::string_view bases = dataset.sequences[record];
    if (std::ssize(bases) < encoding.k) {
      require_kmer({.name = std::string(dataset.names[record]), .bases = std::string(bases)},
                   encoding.k, [&] { return std::format("number {}", record + 1); });
    }
    windows += window_count(encoding, std::ssize(bases));
  }
  return windows;
}

Study study_of(const RunSettings& settings, const Source& source, nn::Model model, Curve curve) {
  const Dataset& dataset = source.dataset;
  Encoding encoding = settings.encoding.over(dataset.encoding);
  encoding = nn::encoding_for(model, {encoding.k, curve, encoding.length});
  if (settings.reproduces) encoding.k = settings.encoding.k.value_or(papers_k(source, model));
  validate(encoding);
  const bool named_by_curve = settings.reproduces && curve != Curve::hilbert;
  Study study{.source = &source,
              .settings = resolved(settings, dataset),
              .name = name_of(model) + (named_by_curve ? '-' + name_of(curve) : ""),
              .spec = {model, settings.architecture, encoding, dataset.classes},
              .windows = count_windows(dataset, encoding)};
  if (model == nn::Model::svm)
    require_svm_size(encoding, study.windows, std::ssize(dataset.classes));
  return study;
}

}  // namespace

RunSettings resolved(RunSettings settings, const Dataset& dataset) {
  if (!settings.split) settings.split = dataset.parts.empty() ? Split::overlap_free : Split::given;
  if (settings.split == Split::given) {
    settings.folds = 1;
    if (std::ranges::any_of(settings.only_folds, [](int fold) { return fold > 0; }))
      refuse("a given split has only --fold 0; for more, choose another --split");
  }
  if (settings.balance == Switch::automatic) {
    const bool needed = settings.recipe == Recipe::tuned && is_unbalanced(class_sizes(dataset));
    settings.balance = needed ? Switch::on : Switch::off;
  }
  settings.training.balanced = settings.balance == Switch::on;
  return settings;
}

std::vector<Study> plan_studies(const RunSettings& settings, const std::vector<Source>& sources) {
  std::vector<Study> studies;
  for (const Source& source : sources) {
    for (const nn::Model model : settings.models) {
      std::set curves{settings.encoding.over(source.dataset.encoding).curve};
      if (settings.reproduces)
        curves = model == nn::Model::hcnn ? settings.compared_curves : std::set{Curve::hilbert};
      for (const Curve curve : curves)
        source.blamed([&] { studies.push_back(study_of(settings, source, model, curve)); });
    }
  }
  return studies;
}

double fold_cost(const Study& study) {
  const auto windows = static_cast<double>(study.windows);
  const double kmers = study.spec.encoding.kmers();
  switch (study.spec.model) {
    case nn::Model::seq_hcnn:
      return windows * kmers * 2.5;
    case nn::Model::seq_cnn:
      return windows * kmers * 0.2;
    case nn::Model::lstm:
      return windows * (study.spec.encoding.k == 1 ? kmers : 100) * 5;
    case nn::Model::svm:
      return windows * windows / 40;
    default:
      return windows * kmers;
  }
}

}  // namespace hcnn
