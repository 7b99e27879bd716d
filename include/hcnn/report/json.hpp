// JSON as the project writes it.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "hcnn/metrics/scores.hpp"

namespace hcnn {

using Json = nlohmann::ordered_json;

// Indented and ended by a line end. Bytes of a path that are not UTF-8 are replaced.
std::string json_text(const Json& json);

// NaN for null, which is how NaN is written.
double number_in(const Json& json);

// An undefined score is null.
void to_json(Json& json, const Scores& scores);
void from_json(const Json& json, Scores& scores);

}  // namespace hcnn
