#include "train/svm_solver.hpp"

#include <svm.h>

#include <algorithm>
#include <memory>

namespace hcnn {
namespace {

// libsvm keeps, for a vector of class i, a coefficient for its duel with each other class j. A
// positive sum favours the lower of the two, in its own order of classes.
SvmSolution solution_of(const svm_model& model, std::int64_t classes) {
  constexpr float kAbsent = 100;  // the margin of any class over one that was not trained on
  SvmSolution solution{.coefficients = std::vector<float>(model.l * classes * classes),
                       .offsets = std::vector<float>(classes * classes, -kAbsent)};
  const auto set_duel = [&](float* table, int i, int j, double for_lower) {
    const auto value = static_cast<float>(i < j ? for_lower : -for_lower);
    table[model.label[i] * classes + model.label[j]] = value;
    table[model.label[j] * classes + model.label[i]] = -value;
  };
  for (int i = 0; i < model.nr_class; ++i)
    std::fill_n(&solution.offsets[model.label[i] * classes], classes, kAbsent);
  for (int i = 0, pair = 0, vector = 0; i < model.nr_class; ++i) {
    for (int j = i + 1; j < model.nr_class; ++j)
      set_duel(solution.offsets.data(), i, j, -model.rho[pair++]);
    for (const int end = vector + model.nSV[i]; vector < end; ++vector) {
      solution.support.push_back(model.sv_indices[vector] - 1);
      for (int j = 0; j < model.nr_class; ++j) {
        if (j != i)
          set_duel(&solution.coefficients[vector * classes * classes], i, j,
                   model.sv_coef[j < i ? j : j - 1][vector]);
      }
    }
  }
  return solution;
}

}  // namespace

SvmSolution solve_svm(std::span<const float> points, std::span<const std::int32_t> labels,
                      int classes, double cost, std::span<const float> class_weights) {
  const auto features = static_cast<int>(points.size() / labels.size());
  std::vector<svm_node> nodes;
  nodes.reserve(points.size() + labels.size());
  std::vector<svm_node*> rows;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    rows.push_back(nodes.data() + nodes.size());
    for (int i = 0; i < features; ++i) nodes.push_back({i + 1, points[row * features + i]});
    nodes.push_back({-1, 0});
  }
  std::vector<double> targets(labels.begin(), labels.end());
  const svm_problem problem{static_cast<int>(labels.size()), targets.data(), rows.data()};
  // libsvm warns of a weight for a class that it is not given.
  std::vector<int> weighted;
  std::vector<double> weights;
  for (int label = 0; label < std::ssize(class_weights); ++label) {
    if (std::ranges::count(labels, label) == 0) continue;
    weighted.push_back(label);
    weights.push_back(class_weights[label]);
  }
  const svm_parameter parameter{.svm_type = C_SVC,
                                .kernel_type = RBF,
                                .gamma = 1,
                                .cache_size = 500 /* MB */,
                                .eps = 1e-3,
                                .C = cost,
                                .nr_weight = static_cast<int>(weights.size()),
                                .weight_label = weighted.data(),
                                .weight = weights.data(),
                                .shrinking = 1};
  svm_set_print_string_function([](const char* /*text*/) {});
  const auto destroy = [](svm_model* model) { svm_free_and_destroy_model(&model); };
  const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&problem, &parameter),
                                                            destroy);
  return solution_of(*model, classes);
}

}  // namespace hcnn
