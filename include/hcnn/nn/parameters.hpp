// A network's named tensors, which are views into one flat buffer.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "hcnn/base/parallel.hpp"
#include "hcnn/base/random.hpp"

namespace hcnn::nn {

// The buffer holds the kinds in this order.
enum class Kind : std::uint8_t { decayed, undecayed, statistic };

struct Parameter {
  std::string name;
  Kind kind;
  std::vector<std::int64_t> shape;
  std::function<double(Random&)> draw;  // one initial value
  at::Tensor value;
};

class Parameters {
 public:
  // The result stays where it is, and gets its value from allocate().
  const at::Tensor& declare(Parameter parameter);

  void allocate(const at::TensorOptions& options);
  void initialise(Random random);

  [[nodiscard]] const std::deque<Parameter>& all() const { return parameters_; }
  [[nodiscard]] const at::Tensor& flat() const { return flat_; }

  [[nodiscard]] const at::Tensor& named(std::string_view name) const;

  // Views of a tensor that is laid out as flat() is, or as its start, by `prefix` and name.
  [[nodiscard]] std::map<std::string, at::Tensor> parts_of(const at::Tensor& whole,
                                                           const std::string& prefix) const;

  // Where a kind lies in flat().
  [[nodiscard]] Range range_of(Kind kind) const;

  // The tensors that are learned, in the order of flat(), and how many values they have.
  [[nodiscard]] const std::vector<at::Tensor>& learned() const { return learned_; }
  [[nodiscard]] std::int64_t count() const { return range_of(Kind::statistic).begin; }

 private:
  std::deque<Parameter> parameters_;
  std::vector<at::Tensor> learned_;
  at::Tensor flat_;
};

}  // namespace hcnn::nn
