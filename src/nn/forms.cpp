#include "hcnn/nn/forms.hpp"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/full.h>
#include <ATen/ops/randint.h>
#include <ATen/ops/randn.h>
#include <torch/csrc/autograd/autograd.h>

#include <format>

namespace hcnn::nn {
namespace {

Tensors results_of(const Trial& trial, Form form, at::Device device) {
  Tensors inputs;
  Tensors differentiated;
  for (const Tensor& value : trial.inputs) {
    Tensor& input = inputs.emplace_back(value.to(device));
    if (!value.is_floating_point()) continue;
    input = input.to(form == Form::plain ? at::kDouble : at::kFloat).detach().requires_grad_();
    differentiated.push_back(input);
  }
  Tensors results = trial.operation({.form = form}, inputs);
  if (!results.front().requires_grad()) return results;
  const Tensor weights = at::randn(results.front().sizes(), at::detail::createCPUGenerator());
  weights.slice(0, trial.live).zero_();
  const Tensors gradients =
      torch::autograd::grad({results.front().mul(weights.to(device)).sum()}, differentiated);
  results.insert(results.end(), gradients.begin(), gradients.end());
  return results;
}

}  // namespace

void require_agreement(const Trial& trial, at::Device device, double tolerance) {
  const Tensors plain = results_of(trial, Form::plain, at::kCPU);
  const Tensors tuned = results_of(trial, Form::tuned, device);
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const auto norm = plain[i].norm().item<double>();
    const double error = tuned.at(i).sizes() == plain[i].sizes()
                             ? plain[i].sub(tuned[i].cpu()).norm().item<double>()
                             : HUGE_VAL;
    if (error <= tolerance * norm) continue;
    throw std::runtime_error(
        std::format("the tuned {} on {} disagrees with its plain form (result {} is off by {:.3g} "
                    "in {:.3g}); use --device cpu, and report this fault",
                    trial.name, device.str(), i, error, norm));
  }
}

void check_kernels(at::Device device) {
  constexpr int kRows = 9;
  constexpr int kLive = 8;
  const at::Generator random = at::detail::createCPUGenerator();
  const auto solo = solo_communicator();
  const auto normal = [&](at::IntArrayRef shape) { return at::randn(shape, random); };
  std::vector<Trial> trials{
      {"first convolution",
       [](const Pass& pass, const Tensors& in) { return Tensors{sparse_conv(pass, in[0], in[1])}; },
       {at::randint(17, {kRows, 16, 32}, random, at::kShort), normal({7, 7, 16, 8})}},
      {"pool",
       [](const Pass& pass, const Tensors& in) { return Tensors{pool(pass, in[0], {2, 2})}; },
       {normal({kRows, 5, 8, 32})}},
      {"dropout",
       [&](const Pass& pass, const Tensors& in) {
         return Tensors{dropout({.form = pass.form, .group = solo.get(), .dropout_keys = in[1]},
                                in[0], 0.5, 1)};
       },
       {normal({kRows, 100}), at::randint(1 << 30, {kRows}, random, at::kLong)}},
  };
  const auto normalise = [&](const Pass& pass, const Tensors& in) {
    const NormTensors norm{in[1], in[2], in[1].new_zeros(in[1].sizes()),
                           in[1].new_ones(in[1].sizes())};
    const Tensor y = batch_norm({.form = pass.form, .group = solo.get(), .live = in[4]}, in[0],
                                norm, Activation::elu, in[3]);
    const Tensor predicted = batch_norm(pass, in[0].detach(), norm, Activation::none);
    return Tensors{y, predicted, norm.running_mean, norm.running_variance};
  };
  for (const int channels : {4, 64}) {
    trials.push_back(
        {"batch norm",
         normalise,
         {normal({kRows, 8, 16, channels}).add(1), normal({channels}), normal({channels}),
          normal({kRows, 8, 16, channels}), at::full({1}, kLive, at::kLong)},
         kLive});
  }
  for (const Trial& trial : trials) require_agreement(trial, device, 1e-4);
}

}  // namespace hcnn::nn
