#include "hcnn/infer/attribution.hpp"

#include <ATen/ops/cat.h>
#include <torch/csrc/autograd/autograd.h>

#include <cmath>

#include "hcnn/nn/predict.hpp"

namespace hcnn {
namespace {

// The rest is summed, since 1 minus a probability near 1 has no digits left.
struct Odds {
  double of_class = 0;
  double of_rest = 0;

  void add(std::span<const float> probabilities, int label, double weight) {
    for (int i = 0; i < std::ssize(probabilities); ++i)
      (i == label ? of_class : of_rest) += weight * probabilities[i];
  }
  [[nodiscard]] double logarithm() const {
    constexpr double kLeast = 1e-38;
    return std::log(std::max(of_class, kLeast) / std::max(of_rest, kLeast));
  }
};

// `effect` gives the change in log-odds for a letter's code. An ambiguous letter has four others.
template <class Effect>
float importance_of(char letter, const Effect& effect) {
  double sum = 0;
  for (unsigned code = 0; code < 4; ++code) sum += kBases[code] == letter ? 0 : effect(code);
  return static_cast<float>(-sum / (is_base(letter) ? 3 : 4));
}

// Adds to odds[place][code] what each substitution in a window changes, times `weight`.
void add_substitutions(const nn::Network& network, std::string window, int label, double weight,
                       std::span<std::array<Odds, 4>> odds) {
  Texts unchanged;
  unchanged.push_back(window);
  const Probabilities original = predict_sequences(network, unchanged);
  const std::int64_t at_once = divide_up(nn::windows_at_once(network), 3);
  for (std::int64_t first = 0; first < std::ssize(window); first += at_once) {
    Texts mutants;
    std::vector<Odds*> targets;
    for (std::int64_t place = first; place < std::min(first + at_once, std::ssize(window));
         ++place) {
      const char letter = window[place];
      for (const char other : kBases) {
        if (other == letter) continue;
        window[place] = other;
        mutants.push_back(window);
        targets.push_back(&odds[place].at(base_code(other)));
      }
      window[place] = letter;
    }
    const Probabilities changed = predict_sequences(network, mutants);
    for (std::int64_t i = 0; i < changed.rows(); ++i) {
      targets[i]->add(original.row(0), label, -weight);
      targets[i]->add(changed.row(i), label, weight);
    }
  }
}

// [pixels, channels]: the slope of the class's log-odds in each channel of the one-hot image.
at::Tensor slopes_of(const nn::Network& network, std::string_view window, int label) {
  const Encoding& encoding = network.spec().encoding;
  const Encoder encoder(encoding);
  std::vector<Pixel> pixels(encoder.pixels());
  encoder.encode(window, pixels.data());
  const at::Tensor probe =
      network.parameters()
          .flat()
          .new_zeros({1, encoder.height(), encoder.width(), encoding.channels()})
          .requires_grad_();
  const at::Tensor logits =
      network.logits({.form = nn::Form::plain, .one_hot_probe = probe},
                     nn::image_view(pixels, encoding).to(network.device().where))[0];
  const at::Tensor rest =
      at::cat({logits.slice(0, 0, label), logits.slice(0, label + 1)}).logsumexp(0);
  return torch::autograd::grad({logits[label].sub(rest)}, {probe})
      .front()
      .reshape({encoder.pixels(), -1});
}

// Of one strand of a window.
std::vector<float> importance_by_slopes(const nn::Network& network, std::string_view window,
                                        int label) {
  const Encoding& encoding = network.spec().encoding;
  const Layout layout = encoding.layout();
  const at::Tensor found = slopes_of(network, window, label).div(network.spec().temperature).cpu();
  const auto slopes = found.accessor<float, 2>();
  const auto slope_at = [&](std::int64_t start, const char* kmer) {
    const Pixel pixel = kmer_pixel(kmer, encoding.k);
    return pixel == encoding.channels() ? 0 : slopes[layout.pixel[start]][pixel];
  };
  std::vector<float> importance(window.size());
  std::string mutant(window);
  for (std::int64_t place = 0; place < std::ssize(window); ++place) {
    importance[place] = importance_of(window[place], [&](unsigned code) {
      mutant[place] = kBases[code];
      double change = 0;
      for (std::int64_t start = std::max<std::int64_t>(0, place - encoding.k + 1);
           start <= std::min(place, std::ssize(window) - encoding.k); ++start)
        change += slope_at(start, &mutant[start]) - slope_at(start, &window[start]);
      return change;
    });
    mutant[place] = window[place];
  }
  return importance;
}

// Calls visit(network, window, its start in `bases`, its share of the prediction).
template <class Visit>
void for_each_window(const Predictor& predictor, std::string_view bases, const Visit& visit) {
  for (const auto& network : predictor.networks()) {
    const Encoding& encoding = network->spec().encoding;
    const std::int64_t windows = window_count(encoding, std::ssize(bases));
    for (std::int64_t i = 0; i < windows; ++i) {
      const std::string_view window = window_of(encoding, bases, i);
      visit(*network, window, window.data() - bases.data(),
            1 / static_cast<double>(windows * std::ssize(predictor.networks())));
    }
  }
}

}  // namespace

Mutagenesis mutagenesis(const Predictor& predictor, std::string_view bases, int label) {
  Odds original;
  original.add(predictor.predict(bases).row(0), label, 1);
  std::vector<std::array<Odds, 4>> odds(bases.size(), {original, original, original, original});
  for_each_window(
      predictor, bases,
      [&](const nn::Network& network, std::string_view window, std::int64_t start, double share) {
        add_substitutions(network, std::string(window), label, share,
                          std::span(odds).subspan(start));
      });
  Mutagenesis result{.probabilities = std::vector<std::array<float, 4>>(bases.size())};
  result.importance.reserve(bases.size());
  for (std::size_t place = 0; place < bases.size(); ++place) {
    std::ranges::transform(odds[place], result.probabilities[place].begin(), [](const Odds& one) {
      return static_cast<float>(std::clamp(one.of_class, 0.0, 1.0));
    });
    result.importance.push_back(importance_of(bases[place], [&](unsigned code) {
      return odds[place].at(code).logarithm() - original.logarithm();
    }));
  }
  return result;
}

bool has_gradient(const Predictor& predictor) {
  return std::ranges::none_of(predictor.networks(), [](const auto& network) {
    return network->spec().model == nn::Model::lstm || network->spec().model == nn::Model::svm;
  });
}

std::vector<float> gradient_importance(const Predictor& predictor, std::string_view bases,
                                       int label) {
  std::vector<float> importance(bases.size());
  for_each_window(
      predictor, bases,
      [&](const nn::Network& network, std::string_view window, std::int64_t start, double share) {
        const std::vector<float> forward = importance_by_slopes(network, window, label);
        std::vector<float> other = forward;
        if (network.spec().both_strands) {
          other = importance_by_slopes(network, reverse_complement(window), label);
          std::ranges::reverse(other);
        }
        for (std::size_t i = 0; i < window.size(); ++i)
          importance[start + i] += static_cast<float>(share * (forward[i] + other[i]) / 2);
      });
  return importance;
}

}  // namespace hcnn
