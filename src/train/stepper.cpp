#include "hcnn/train/stepper.hpp"

#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/tensor.h>
#include <torch/csrc/autograd/autograd.h>

#include "hcnn/nn/gpu.hpp"

namespace hcnn {

using at::Tensor;

namespace {

// A short run's statistics must still forget where they began.
double norm_momentum(const TrainSettings& settings, std::int64_t steps_in_epoch) {
  if (settings.optimiser == Optimiser::adam) return kernels::kPapersNormMomentum;
  return std::max(0.05, 10 / static_cast<double>(10 + settings.epochs * steps_in_epoch));
}

}  // namespace

Stepper::Stepper(nn::Network& network, nn::Images images, const TrainSettings& settings,
                 Communicator& group, const std::vector<float>& class_weights)
    : network_(&network), images_(std::move(images)), settings_(settings), group_(&group) {
  const Tensor& flat = network.parameters().flat();
  const std::int64_t count = network.parameters().count();
  if (!class_weights.empty()) class_weights_ = at::tensor(class_weights).to(flat.device());
  cursor_ = flat.new_zeros({1}, flat.options().dtype(at::kLong));
  loss_sum_ = flat.new_zeros({}, flat.options().dtype(at::kDouble));
  gradient_ = flat.new_zeros({count + 1});
  adam_steps_ = flat.new_zeros({});
  adam_mean_ = flat.new_zeros({count});
  adam_square_ = flat.new_zeros({count});
}

std::int64_t Stepper::load(const Plan& plan, std::int64_t steps_taken, double loss_sum) {
  const Tensor table = at::from_blob(const_cast<std::int64_t*>(plan.table.data()),
                                     {plan.steps, plan.line_size()}, at::kLong);
  std::vector<float> rates(plan.steps);
  for (std::int64_t step = 0; step < plan.steps; ++step) {
    rates[step] = static_cast<float>(
        settings_.rate_at((plan.epoch - 1) * plan.steps + step, settings_.epochs * plan.steps));
  }
  if (!plan_.defined()) {
    plan_ = cursor_.new_empty(table.sizes());
    rates_ = gradient_.new_empty({plan.steps});
  }
  plan_.copy_(table);
  rates_.copy_(at::tensor(rates));
  rows_ = plan.rows;
  cursor_.fill_(steps_taken);
  loss_sum_.fill_(loss_sum);
  return plan.steps;
}

void Stepper::step() {
  constexpr int kWarmUpSteps = 3;
  const nn::Device& device = network_->device();
  const bool captures =
      device.where.is_cuda() && (device.capture == nn::Capture::all ||
                                 (device.capture == nn::Capture::single && group_->size() == 1));
  if (!captures || steps_enqueued_++ < kWarmUpSteps) {
    enqueue_step();
    return;
  }
  group_->wait();  // a launch behind a stuck sum could block with no deadline
  if (!graph_) graph_ = nn::capture_graph([this] { enqueue_step(); });
  graph_();
}

// A row's key gives its strand by the lowest bit, and its shift by the rest.
Tensor Stepper::viewed(const Tensor& images, const Tensor& keys) const {
  const bool both_strands = network_->spec().both_strands;
  if (!both_strands && settings_.shift == 0) return images;
  const Tensor shifts =
      keys.bitwise_right_shift(1).remainder(2 * settings_.shift + 1).sub(settings_.shift);
  return network_->views().of(nn::Form::tuned, images, keys.bitwise_and(both_strands ? 1 : 0),
                              shifts);
}

// No value is read on the host here, and no tensor that outlives the step is replaced.
void Stepper::enqueue_step() {
  const Tensor line = plan_.index_select(0, cursor_).squeeze(0);
  const auto field = [&](int index) { return line.narrow(0, index * rows_, rows_); };
  const nn::Pass pass{.group = group_,
                      .live = line.narrow(0, 3 * rows_, 1),
                      .dropout_keys = field(2),
                      .norm_momentum = norm_momentum(settings_, plan_.size(0))};

  const Tensor logits = network_->logits(pass, viewed(images_(field(0)), field(2)));
  const Tensor loss =
      at::cross_entropy_loss(logits, field(1), class_weights_, at::Reduction::Sum, kNoLabel)
          .div(line[-1]);
  std::vector<Tensor> parts = torch::autograd::grad({loss}, network_->parameters().learned());
  parts.push_back(loss.detach());
  for (Tensor& part : parts) part = part.reshape({-1});
  at::cat_out(gradient_, parts);
  nn::sum_over(*group_, gradient_);

  apply_adam();
  loss_sum_.add_(gradient_[-1]);
  cursor_.add_(1);
}

void Stepper::apply_adam() {
  constexpr double kBeta1 = 0.9;
  constexpr double kBeta2 = 0.999;
  constexpr double kEpsilon = 1e-8;
  using Update = void(at::TensorList, at::TensorList, at::TensorList, at::TensorList,
                      at::TensorList, at::TensorList, const Tensor&, double, double, double, double,
                      bool, bool, const std::optional<Tensor>&, const std::optional<Tensor>&);
  Update* update = at::_fused_adam_;
  if (settings_.optimiser == Optimiser::adamw) update = at::_fused_adamw_;
  const Tensor rate = rates_.index_select(0, cursor_).squeeze(0);
  adam_steps_.add_(1);
  for (const nn::Kind kind : {nn::Kind::decayed, nn::Kind::undecayed}) {
    const Range range = network_->parameters().range_of(kind);
    if (range.size() == 0) continue;
    const auto part = [&](const Tensor& whole) { return whole.slice(0, range.begin, range.end); };
    update({part(network_->parameters().flat())}, {part(gradient_)}, {part(adam_mean_)},
           {part(adam_square_)}, {}, {adam_steps_}, rate, kBeta1, kBeta2,
           kind == nn::Kind::decayed ? settings_.weight_decay : 0, kEpsilon, /*amsgrad=*/false,
           /*maximize=*/false, {}, {});
  }
}

double Stepper::loss_sum() const {
  group_->wait();
  return loss_sum_.item<double>();
}

double Stepper::mean_loss() const {
  const double sum = loss_sum();  // which waits with a deadline, so it comes first
  return sum / cursor_.item<double>();
}

TrainingState Stepper::state() const {
  const nn::Parameters& parameters = network_->parameters();
  TrainingState state{{"adam_steps", adam_steps_}};
  state.merge(parameters.parts_of(parameters.flat(), "weights/"));
  state.merge(parameters.parts_of(adam_mean_, "adam_mean/"));
  state.merge(parameters.parts_of(adam_square_, "adam_square/"));
  return state;
}

}  // namespace hcnn
