#include "hcnn/train/svm.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/tensor.h>

#include <numeric>

#include "hcnn/nn/svm.hpp"
#include "hcnn/train/validation.hpp"
#include "train/svm_solver.hpp"

namespace hcnn {
namespace {

using at::Tensor;

constexpr std::int64_t kMostWindows = 50'000;
constexpr std::int64_t kMostClasses = 32;
constexpr std::int64_t kMostValues = 500'000'000;
constexpr std::int64_t kMostFeatures = 1024;
// A fit takes time in the square of its size, so settings are compared on a sample of this many.
constexpr std::int64_t kSearchWindows = 3000;

struct Setting {
  std::int64_t features = 0;
  double cost = 0;
};

// The training windows in random order, with their features standardised and ranked.
class Points {
 public:
  Points(const nn::Spec& spec, const TrainingData& data, const TrainingJob& job,
         at::Device device) {
    std::vector<Sample> samples = data.samples_of(job.fold.training);
    Random(Purpose::shuffle, {job.seed.seed, job.seed.job}).shuffle(samples);
    for (const Sample& sample : samples) labels_.push_back(sample.label);
    weights_ = loss_weights(samples, spec.classes.size(), job.settings.balanced);
    values_ = nn::svm_features(data.images(windows_of(samples, device)).cpu(), spec.encoding);
    mean_ = values_.mean(0);
    const Tensor deviation = values_.sub_(mean_).std(0, /*unbiased=*/false);
    scale_ = deviation.reciprocal().masked_fill(deviation < 1e-6, 0);
    values_.mul_(scale_);
    // The share of a feature's variance that lies between classes ranks as the F statistic does.
    const Tensor classes = at::tensor(labels_).to(at::kLong);
    const Tensor sums = values_.new_zeros({std::ssize(spec.classes), values_.size(1)})
                            .index_add_(0, classes, values_);
    const Tensor sizes = classes.bincount({}, sums.size(0)).clamp_min(1).unsqueeze(1);
    ranking_ = (sums.square() / sizes).sum(0).argsort(/*stable=*/true, 0, /*descending=*/true);
  }

  [[nodiscard]] std::int64_t size() const { return values_.size(0); }

  // The network that a fit on the first `count` points gives, at a temperature of 1.
  [[nodiscard]] std::unique_ptr<nn::Network> fit(nn::Spec spec, const nn::Device& device,
                                                 Setting setting, std::int64_t count) const {
    const Tensor index = ranking_.slice(0, 0, setting.features);
    const double root_of_gamma = 1 / std::sqrt(setting.features);
    const Tensor points = values_.slice(0, 0, count).index_select(1, index).mul_(root_of_gamma);
    const SvmSolution solution = solve_svm(
        std::span(points.const_data_ptr<float>(), points.numel()), std::span(labels_).first(count),
        static_cast<int>(spec.classes.size()), setting.cost, weights_);
    spec.architecture.features = static_cast<int>(setting.features);
    spec.architecture.support_vectors = static_cast<int>(solution.support.size());
    auto network = std::make_unique<nn::Network>(spec, device);
    const auto fill = [&](const char* name, const Tensor& values) {
      network->parameters().named(name).view(-1).copy_(values.flatten());
    };
    fill("feature_index", index);
    fill("feature_mean", mean_.index_select(0, index));
    fill("feature_scale", scale_.index_select(0, index) * root_of_gamma);
    fill("support_vectors", points.index_select(0, at::tensor(solution.support)));
    fill("coefficients", at::tensor(solution.coefficients));
    fill("offsets", at::tensor(solution.offsets));
    fill("temperature", at::tensor(1.0F));
    return network;
  }

 private:
  Tensor values_, mean_, scale_, ranking_;
  std::vector<std::int32_t> labels_;
  std::vector<float> weights_;
};

}  // namespace

void require_svm_size(const Encoding& encoding, std::int64_t windows, std::int64_t classes) {
  const std::int64_t most = std::min(kMostWindows, kMostValues / nn::svm_feature_count(encoding));
  if (windows <= most && classes <= kMostClasses) return;
  refuse(
      "the kernel SVM serves {} windows and {} classes at most, and these are {} and {}: its time "
      "grows with the square of each; take a sample, or another --model",
      most, kMostClasses, windows, classes);
}

Fitted fit_svm(const nn::Spec& spec, const nn::Device& device, const TrainingData& data,
               const TrainingJob& job, Progress& progress) {
  const at::NoGradGuard no_gradients;
  const Stopwatch stopwatch;
  const Points points(spec, data, job, device.where);
  const auto solo = solo_communicator();
  const auto validated = [&](const nn::Network& network) {
    return validate(network, data, job.fold.validation,
                    {.balanced = job.settings.balanced, .calibrated = true}, *solo);
  };

  Setting best;
  double best_accuracy = -1;
  const std::int64_t all = std::min(nn::svm_feature_count(spec.encoding), kMostFeatures);
  for (const std::int64_t features : {divide_up(all, 4), divide_up(all, 2), all}) {
    // Weights raise the cost of a rare class, whose few records would then be learned by heart.
    for (const double cost :
         job.settings.balanced ? std::vector{1.0 / 16, 0.25, 1.0} : std::vector{1.0, 4.0}) {
      const double accuracy = validated(*points.fit(spec, device, {features, cost},
                                                    std::min(points.size(), kSearchWindows)))
                                  .accuracy;
      if (accuracy > best_accuracy)
        std::tie(best, best_accuracy) = std::pair(Setting{features, cost}, accuracy);
    }
  }
  progress.say(std::format("{}: fitting {} windows with C = {} and {} features", job.name,
                           points.size(), best.cost, best.features));
  auto network = points.fit(spec, device, best, points.size());

  const Validation kept = validated(*network);
  network->parameters().named("temperature").fill_(kept.temperature);
  const Epoch epoch{1, NAN, kept.loss, kept.accuracy, stopwatch.seconds()};
  return {std::move(network),
          {.epochs = {epoch}, .best_epoch = 1, .windows_in_epoch = points.size()}};
}

}  // namespace hcnn
