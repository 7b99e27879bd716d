#include "hcnn/report/json.hpp"

#include <limits>

namespace hcnn {

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

double number_in(const Json& json) {
  return json.is_null() ? std::numeric_limits<double>::quiet_NaN() : json.get<double>();
}

void to_json(Json& json, const Scores& scores) {
  json = {{"n", scores.n}};
  for (const auto& [name, metric] : kMetrics) json[name] = scores.*metric;
}

void from_json(const Json& json, Scores& scores) {
  scores.n = json.at("n");
  for (const auto& [name, metric] : kMetrics) scores.*metric = number_in(json.at(name));
}

}  // namespace hcnn
