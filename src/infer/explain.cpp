#include "hcnn/infer/explain.hpp"

#include <cmath>
#include <map>

#include "hcnn/base/names.hpp"
#include "hcnn/infer/attribution.hpp"
#include "hcnn/report/logo.hpp"
#include "hcnn/report/picture.hpp"

namespace hcnn {
namespace {

// Of a long record, the window that weighs most.
void draw(const Explaining& options, Encoding encoding, const std::string& stem,
          const std::string& title, std::string_view bases, std::span<const float> importance) {
  std::string_view best;
  double most = -1;
  for (std::int64_t i = 0; i < window_count(encoding, std::ssize(bases)); ++i) {
    const std::string_view window = window_of(encoding, bases, i);
    double weight = 0;
    for (const float value : importance.subspan(window.data() - bases.data(), window.size()))
      weight += std::abs(value);
    if (best.empty() || weight > most) std::tie(best, most) = std::pair(window, weight);
  }
  const std::int64_t start = best.data() - bases.data();
  const auto shown = importance.subspan(start, best.size());
  if (encoding.curve == Curve::line) encoding.curve = Curve::hilbert;
  write_file(options.folder / (stem + "-logo.svg"), draw_logo(title, best, shown, start),
             options.existing);
  write_file(options.folder / (stem + "-image.svg"),
             draw_importance(title, best, shown, encoding, start), options.existing);
}

using Tables = std::map<Method, std::ostream*>;

std::int64_t write_rows(const Predictor& predictor, RecordReader& reader, const Explaining& options,
                        const Tables& tables, Progress& progress) {
  const nn::Spec& spec = predictor.spec();
  for (const auto& [method, out] : tables) {
    *out << "record\tid\tclass\tposition\tbase\timportance"
         << (method == Method::mutagenesis ? "\tp_A\tp_C\tp_G\tp_T\n" : "\n");
  }
  std::int64_t records = 0;
  progress.begin("explaining");
  predictor.predict_each(reader, [&](const Record& record, std::span<const float> probabilities) {
    const int label = options.label.value_or(predicted_class(probabilities));
    const std::string start =
        std::format("{}\t{}\t{}", ++records, record.name, spec.classes[label]);
    for (const auto& [method, out] : tables) {
      const Mutagenesis found =
          method == Method::mutagenesis
              ? mutagenesis(predictor, record.bases, label)
              : Mutagenesis{.importance = gradient_importance(predictor, record.bases, label)};
      for (std::size_t place = 0; place < record.bases.size(); ++place) {
        *out << std::format("{}\t{}\t{}\t{:.4g}", start, place + 1, record.bases[place],
                            found.importance[place] + 0.0F);
        for (std::size_t code = 0; !found.probabilities.empty() && code < 4; ++code)
          *out << std::format("\t{:.6g}", found.probabilities[place].at(code));
        *out << '\n';
      }
      if (records > options.pictures) continue;
      draw(options, spec.encoding, std::format("{}-{}", records, name_of(method)),
           std::format("{}: {} for class {} (p = {:.3f})", record.name, name_of(method),
                       spec.classes[label], probabilities[label]),
           record.bases, found.importance);
    }
    progress.update(records);
  });
  return records;
}

}  // namespace

std::int64_t explain(const Predictor& predictor, RecordReader& reader, const Explaining& options,
                     Progress& progress) {
  if (options.methods.contains(Method::gradient) && !has_gradient(predictor))
    refuse("the lstm and the svm have no gradient in their input; use --method mutagenesis");
  Tables tables;
  // Runs `inside` with the method's table open, if it is wanted.
  const auto with_table = [&](Method method, const std::function<void()>& inside) {
    const bool by_default = method == Method::mutagenesis || has_gradient(predictor);
    if (options.methods.empty() ? !by_default : !options.methods.contains(method)) {
      inside();
      return;
    }
    write_stream(options.folder / (name_of(method) + ".tsv"), options.existing,
                 [&](std::ostream& out) {
                   tables[method] = &out;
                   inside();
                 });
  };
  std::int64_t records = 0;
  with_table(Method::mutagenesis, [&] {
    with_table(Method::gradient,
               [&] { records = write_rows(predictor, reader, options, tables, progress); });
  });
  return records;
}

}  // namespace hcnn
