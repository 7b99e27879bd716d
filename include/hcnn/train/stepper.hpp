// The training step. All that it reads and writes lies on the network's device.
#pragma once

#include "hcnn/comm/communicator.hpp"
#include "hcnn/nn/network.hpp"
#include "hcnn/train/checkpoint.hpp"
#include "hcnn/train/plan.hpp"
#include "hcnn/train/settings.hpp"

namespace hcnn {

class Stepper {
 public:
  // Keeps references to the network and the group.
  Stepper(nn::Network& network, nn::Images images, const TrainSettings& settings,
          Communicator& group, const std::vector<float>& class_weights = {});

  // Begins an epoch, or goes on after `steps_taken` steps whose losses had this sum. Every plan of
  // one Stepper has the same shape. Returns the plan's number of steps.
  std::int64_t load(const Plan& plan, std::int64_t steps_taken = 0, double loss_sum = 0);

  // Takes the plan's next step: forward, backward, one all-reduce of the gradients, and Adam. On a
  // GPU it only enqueues them, after the first few times as one captured graph.
  void step();

  // Of the group's losses in the epoch's steps so far.
  [[nodiscard]] double loss_sum() const;
  [[nodiscard]] double mean_loss() const;

  // The weights, batch norm's statistics and Adam's.
  [[nodiscard]] TrainingState state() const;

  // The latest step's gradient of Parameters::learned(), flat and summed over the group.
  [[nodiscard]] at::Tensor gradient() const { return gradient_.slice(0, 0, -1); }

 private:
  void enqueue_step();
  [[nodiscard]] at::Tensor viewed(const at::Tensor& images, const at::Tensor& keys) const;
  void apply_adam();

  nn::Network* network_;
  nn::Images images_;
  at::Tensor class_weights_;  // undefined if all are 1
  TrainSettings settings_;
  Communicator* group_;
  std::int64_t rows_ = 0;
  at::Tensor plan_;
  at::Tensor cursor_;    // the plan's next line
  at::Tensor loss_sum_;  // of the steps' mean losses
  at::Tensor gradient_;  // with the loss as its last value, to share the all-reduce
  at::Tensor rates_;     // of the plan's steps
  at::Tensor adam_steps_;
  at::Tensor adam_mean_;
  at::Tensor adam_square_;
  std::int64_t steps_enqueued_ = 0;
  std::function<void()> graph_;  // last, so that it goes before the tensors that it uses
};

}  // namespace hcnn
