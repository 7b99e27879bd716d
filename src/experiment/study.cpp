#include "experiment/study.hpp"

#include "hcnn/base/names.hpp"
#include "hcnn/dataset/paper.hpp"
#include "hcnn/experiment/recipe.hpp"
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

Learner learner_of(const RunSettings& settings, const Source& source, nn::Model model,
                   Curve curve) {
  const Dataset& dataset = source.dataset;
  Encoding encoding = settings.encoding.over(dataset.encoding);
  const DataSize size{count_windows(dataset, {.k = 1, .length = encoding.length}), encoding.length};
  encoding.k =
      settings.encoding.k.value_or(settings.reproduces && model != nn::Model::dilated
                                       ? papers_k(source, model)
                                       : chosen_k(settings.recipe, model, size, encoding.k));
  encoding = nn::encoding_for(model, {encoding.k, curve, encoding.length});
  validate(encoding);
  Learner learner{.spec = {model, settings.architecture, encoding, dataset.classes},
                  .training = completed(settings.training, settings.recipe, model, size),
                  .windows = count_windows(dataset, encoding)};
  if (model == nn::Model::svm)
    require_svm_size(encoding, learner.windows, std::ssize(dataset.classes));
  return learner;
}

Study study_of(const RunSettings& settings, const Source& source, const std::set<nn::Model>& models,
               Curve curve) {
  const bool named_by_curve = settings.reproduces && curve != Curve::hilbert;
  Study study{.source = &source,
              .settings = resolved(settings, source.dataset),
              .name = joined(names_in(models), "+") + (named_by_curve ? '-' + name_of(curve) : "")};
  for (const nn::Model model : models)
    study.learners.push_back(learner_of(study.settings, source, model, curve));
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
  if (Switch& balance = settings.training.balance; balance == Switch::automatic) {
    const bool needed = settings.recipe == Recipe::tuned && is_unbalanced(class_sizes(dataset));
    balance = needed ? Switch::on : Switch::off;
  }
  return settings;
}

std::vector<Study> plan_studies(const RunSettings& settings, const std::vector<Source>& sources) {
  std::vector<std::set<nn::Model>> teams{settings.models};
  if (settings.ensemble == 1) {
    teams.clear();
    for (const nn::Model model : settings.models) teams.push_back({model});
  }
  std::vector<Study> studies;
  for (const Source& source : sources) {
    for (const std::set<nn::Model>& models : teams) {
      std::set curves{settings.encoding.over(source.dataset.encoding).curve};
      if (settings.reproduces)
        curves =
            models.contains(nn::Model::hcnn) ? settings.compared_curves : std::set{Curve::hilbert};
      for (const Curve curve : curves)
        source.blamed([&] { studies.push_back(study_of(settings, source, models, curve)); });
    }
  }
  return studies;
}

double fold_cost(const Learner& learner) {
  const auto windows = static_cast<double>(learner.windows);
  const double seen = windows * learner.training.epochs.value_or(1);
  const double kmers = learner.spec.encoding.kmers();
  switch (learner.spec.model) {
    case nn::Model::seq_hcnn:
      return seen * kmers * 1.2;
    case nn::Model::seq_cnn:
      return seen * kmers * 0.1;
    case nn::Model::lstm:
      return seen * (learner.spec.encoding.k == 1 ? kmers : 100) * 5;
    case nn::Model::svm:
      return windows * windows / 4;
    case nn::Model::dilated:
      return seen * std::max(kmers, 400.0) / 10;
    default:
      return seen * kmers;
  }
}

}  // namespace hcnn
