#include "hcnn/train/stepper.hpp"

#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/tensor.h>
#include <torch/csrc/autograd/autograd.h>

#include "hcnn/nn/gpu.hpp"

namespace hcnn {

using at::Tensor;

Stepper::Stepper(nn::Network& network, nn::Images images, const TrainSettings& settings,
                 Communicator& group, const std::vector<float>& class_weights)
    : network_(&network),
      images_(std::move(images)),
      weight_decay_(settings.weight_decay),
      group_(&group) {
  const Tensor& flat = network.parameters().flat();
  const std::int64_t count = network.parameters().count();
  if (!class_weights.empty()) class_weights_ = at::tensor(class_weights).to(flat.device());
  cursor_ = flat.new_zeros({1}, flat.options().dtype(at::kLong));
  loss_sum_ = flat.new_zeros({}, flat.options().dtype(at::kDouble));
  gradient_ = flat.new_zeros({count + 1});
  learning_rate_ = flat.new_full({}, settings.learning_rate);
  adam_steps_ = flat.new_zeros({});
  adam_mean_ = flat.new_zeros({count});
  adam_square_ = flat.new_zeros({count});
}

std::int64_t Stepper::load(const Plan& plan, std::int64_t steps_taken, double loss_sum) {
  const Tensor table = at::from_blob(const_cast<std::int64_t*>(plan.table.data()),
                                     {plan.steps, plan.line_size()}, at::kLong);
  if (!plan_.defined()) plan_ = cursor_.new_empty(table.sizes());
  plan_.copy_(table);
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

// No value is read on the host here, and no tensor that outlives the step is replaced.
void Stepper::enqueue_step() {
  const Tensor line = plan_.index_select(0, cursor_).squeeze(0);
  const auto field = [&](int index) { return line.narrow(0, index * rows_, rows_); };
  const nn::Pass pass{
      .group = group_, .live = line.narrow(0, 3 * rows_, 1), .dropout_keys = field(2)};

  const Tensor logits = network_->logits(pass, images_(field(0)));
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
  adam_steps_.add_(1);
  for (const nn::Kind kind : {nn::Kind::decayed, nn::Kind::undecayed}) {
    const Range range = network_->parameters().range_of(kind);
    if (range.size() == 0) continue;
    const auto part = [&](const Tensor& whole) { return whole.slice(0, range.begin, range.end); };
    at::_fused_adam_({part(network_->parameters().flat())}, {part(gradient_)}, {part(adam_mean_)},
                     {part(adam_square_)}, {}, {adam_steps_}, learning_rate_, kBeta1, kBeta2,
                     kind == nn::Kind::decayed ? weight_decay_ : 0, kEpsilon, /*amsgrad=*/false,
                     /*maximize=*/false);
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
