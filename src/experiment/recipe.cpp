#include "hcnn/experiment/recipe.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "hcnn/dataset/symmetry.hpp"

namespace hcnn {
namespace {

using nn::Model;

constexpr int kCoarseBins = 5;
constexpr int kFineBins = 128;

bool is_hcnn(Model model) { return model == Model::hcnn || model == Model::seq_hcnn; }

TrainChoice papers_choice() {
  const TrainSettings paper;
  return {.optimiser = paper.optimiser,
          .epochs = paper.epochs,
          .batch_size = paper.batch_size,
          .learning_rate = paper.learning_rate,
          .weight_decay = paper.weight_decay,
          .patience = paper.patience,
          .dropout = nn::Architecture().dropout,
          .shift = 0,
          .strand = Strand::forward,
          .calibrate = Switch::off};
}

// More data takes fewer passes, in larger batches.
TrainChoice tuned_choice(Model model, DataSize size) {
  const bool dilated = model == Model::dilated;
  const auto windows = static_cast<double>(size.windows);
  const double passes = (dilated ? 25 : 8) * std::cbrt(15'000 / windows);
  const unsigned batch = std::bit_floor(static_cast<unsigned>(0.6 * std::sqrt(windows)));
  return {.optimiser = Optimiser::adamw,
          .epochs = std::clamp(static_cast<int>(std::lround(passes)), 4, 100),
          .batch_size = std::clamp(static_cast<int>(batch), 32, 512),
          .learning_rate = dilated ? 0.01 : 0.003,
          .weight_decay = dilated ? 0.3 : 0.05,
          .dropout = dilated ? 0.2 : nn::Architecture().dropout,
          .calibrate = Switch::on};
}

}  // namespace

TrainChoice completed(TrainChoice choice, Recipe recipe, Model model, DataSize size) {
  // The SVM has its own way of fitting.
  TrainChoice rule =
      recipe == Recipe::paper || model == Model::svm ? papers_choice() : tuned_choice(model, size);
  const auto fill = [&](auto field) {
    if (!(choice.*field)) choice.*field = rule.*field;
  };
  fill(&TrainChoice::optimiser);
  fill(&TrainChoice::epochs);
  // The two optimisers mean different things by decay. A cycle of the rate is run to its end.
  const bool cycles = choice.optimiser == Optimiser::adamw;
  rule.weight_decay = (cycles ? tuned_choice(model, size) : papers_choice()).weight_decay;
  rule.patience = cycles ? choice.epochs : papers_choice().patience;
  fill(&TrainChoice::batch_size);
  fill(&TrainChoice::learning_rate);
  fill(&TrainChoice::weight_decay);
  fill(&TrainChoice::patience);
  fill(&TrainChoice::dropout);
  fill(&TrainChoice::shift);
  if (choice.strand == Strand::automatic) choice.strand = rule.strand;
  if (choice.calibrate == Switch::automatic) choice.calibrate = rule.calibrate;
  return choice;
}

int chosen_k(Recipe recipe, Model model, DataSize size, int datasets_k) {
  if (model == Model::dilated) return 1;
  if (recipe == Recipe::paper || !is_hcnn(model) || datasets_k != kDefaultK) return datasets_k;
  constexpr std::int64_t kBasesForDefaultK = 1'000'000;
  return size.windows * size.length < kBasesForDefaultK ? kDefaultK - 1 : kDefaultK;
}

FoldSetup set_up_fold(nn::Spec spec, const TrainChoice& choice, const Dataset& dataset,
                      std::span<const std::int32_t> training_records) {
  const int usual_shift = divide_up(spec.encoding.length, 16);
  const bool learns = spec.model != Model::svm;
  Symmetry found;
  if (learns && (!choice.shift || choice.strand == Strand::automatic))
    found = find_symmetry(dataset, spec.encoding, training_records, usual_shift);
  const int shift = learns ? choice.shift.value_or(found.position_matters ? 0 : usual_shift) : 0;
  spec.both_strands =
      learns &&
      (choice.strand == Strand::automatic ? !found.strand_matters : choice.strand == Strand::both);
  const TrainSettings paper;
  spec.architecture.dropout = choice.dropout.value_or(spec.architecture.dropout);
  if (spec.model == Model::dilated) spec.architecture.bins = shift == 0 ? kFineBins : kCoarseBins;
  return {std::move(spec),
          {.epochs = choice.epochs.value_or(paper.epochs),
           .batch_size = choice.batch_size.value_or(paper.batch_size),
           .learning_rate = choice.learning_rate.value_or(paper.learning_rate),
           .weight_decay = choice.weight_decay.value_or(paper.weight_decay),
           .gl_threshold = choice.gl_threshold,
           .patience = choice.patience.value_or(paper.patience),
           .balanced = choice.balance == Switch::on,
           .optimiser = choice.optimiser.value_or(paper.optimiser),
           .shift = shift,
           .calibrated = choice.calibrate == Switch::on}};
}

}  // namespace hcnn
