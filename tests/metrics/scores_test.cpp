#include "hcnn/metrics/scores.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "hcnn/metrics/interval.hpp"
#include "hcnn/metrics/ranking.hpp"

namespace hcnn::test {
namespace {

using Labels = std::vector<std::int32_t>;

Probabilities binary(std::initializer_list<float> positives) {
  Probabilities probabilities{.classes = 2};
  for (const float p : positives)
    probabilities.values.insert(probabilities.values.end(), {1 - p, p});
  return probabilities;
}

TEST(Scores, MatchAWorkedExampleWithTies) {
  // Two true positives, one false positive, one false negative, one true negative.
  const Scores scores = score(binary({0.875, 0.75, 0.75, 0.25, 0.25}), Labels{1, 1, 0, 1, 0});
  EXPECT_EQ(scores.n, 5);
  EXPECT_DOUBLE_EQ(scores.accuracy, 0.6);
  EXPECT_DOUBLE_EQ(scores.precision, (2.0 / 3 + 0.5) / 2);
  EXPECT_DOUBLE_EQ(scores.recall, (2.0 / 3 + 0.5) / 2);
  EXPECT_DOUBLE_EQ(scores.mcc, 1.0 / 6);
  EXPECT_DOUBLE_EQ(scores.auc, 4.0 / 6);
  EXPECT_DOUBLE_EQ(scores.ap, ((1 + 2.0 / 3 + 0.6) / 3 + 0.5) / 2);
}

TEST(Scores, OfAConstantPredictionAreChance) {
  const Scores scores = score(binary({0.5, 0.5, 0.5, 0.5}), Labels{0, 0, 0, 1});
  EXPECT_EQ(scores.accuracy, 0.75);
  EXPECT_EQ(scores.precision, 0.375);
  EXPECT_DOUBLE_EQ(scores.f1, 3.0 / 7);
  EXPECT_EQ(scores.mcc, 0);
  EXPECT_EQ(scores.auc, 0.5);
  EXPECT_EQ(scores.ap, 0.5);
}

TEST(Scores, LeaveOutAClassThatDoesNotOccur) {
  const Scores scores = score({3, {0.7, 0.1, 0.2, 0.1, 0.2, 0.7}}, Labels{0, 2});
  for (const auto& [name, metric] : kMetrics) EXPECT_EQ(scores.*metric, 1) << name;
  EXPECT_TRUE(std::isnan(score(binary({0.9, 0.8}), Labels{1, 1}).auc));
}

TEST(Scores, RefuseNan) {
  EXPECT_THROW(score(binary({NAN, 0.5}), Labels{0, 1}), std::domain_error);
  EXPECT_TRUE(std::isnan(mean_cross_entropy(binary({NAN, 0.5}), Labels{0, 1})));
  EXPECT_NEAR(mean_cross_entropy(binary({0.75, 0.5}), Labels{0, 1}), 1.5 * std::log(2), 1e-7);
}

TEST(Ranking, CurvesPassThroughATieInAStraightLine) {
  const Ranking ranking(binary({0.875, 0.75, 0.75, 0.25, 0.25}), Labels{1, 1, 0, 1, 0}, 1);
  EXPECT_DOUBLE_EQ(ranking.recall_at(0), 1.0 / 3);
  EXPECT_DOUBLE_EQ(ranking.recall_at(0.25), 0.5);
  EXPECT_EQ(ranking.recall_at(1), 1);
  EXPECT_EQ(ranking.precision_at(0), 1);
  EXPECT_DOUBLE_EQ(ranking.precision_at(0.5), 2.0 / 3);
  EXPECT_DOUBLE_EQ(ranking.precision_at(1), 0.6);
}

TEST(Estimate, HasStudentsIntervalOverTheValuesThatAreDefined) {
  const Estimate three = estimate({0.5, NAN, 0.75, 1});
  EXPECT_EQ(three.mean, 0.75);
  EXPECT_EQ(three.deviation, 0.25);
  EXPECT_NEAR(three.margin, 0.62103, 1e-4);
  EXPECT_NEAR(estimate({0, 0, 0, 0, 0, 6, 6, 6, 6, 6}).margin, 2.26216, 1e-4);
  EXPECT_TRUE(std::isnan(estimate({1}).margin));
}

}  // namespace
}  // namespace hcnn::test
