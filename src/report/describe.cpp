#include "hcnn/report/describe.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "hcnn/base/names.hpp"
#include "hcnn/dataset/file.hpp"

namespace hcnn {

std::string describe_briefly(const Dataset& dataset) {
  constexpr std::size_t kMostClassesNamed = 8;
  const std::vector<std::int64_t> sizes = class_sizes(dataset);
  std::vector<std::string> classes;
  for (std::size_t i = 0; i < std::min(sizes.size(), kMostClassesNamed); ++i) {
    classes.push_back(std::format("{}: {}", dataset.classes[i], sizes[i]));
  }
  if (sizes.size() > classes.size()) classes.emplace_back("...");
  const Encoder encoder(dataset.encoding);
  return std::format(
      "{} records in {} classes ({}); {} windows of {} bases as {} x {} images, k = {}",
      dataset.records(), sizes.size(), joined(classes),
      Windows(dataset.sequences, dataset.encoding).size(), dataset.encoding.length,
      encoder.height(), encoder.width(), dataset.encoding.k);
}

Json describe(const Dataset& dataset) {
  Json classes;
  const std::vector<std::int64_t> sizes = class_sizes(dataset);
  for (std::size_t i = 0; i < sizes.size(); ++i) classes[dataset.classes[i]] = sizes[i];
  std::size_t shortest = SIZE_MAX;
  std::size_t longest = 0;
  for (std::int64_t record = 0; record < dataset.records(); ++record) {
    shortest = std::min(shortest, dataset.sequences[record].size());
    longest = std::max(longest, dataset.sequences[record].size());
  }
  Json given;
  constexpr std::array kParts{"train", "validation", "test"};
  for (std::size_t part = 0; !dataset.parts.empty() && part < kParts.size(); ++part)
    given[kParts[part]] = std::ranges::count(dataset.parts, part);
  const std::vector<std::int64_t> groups = group_sizes(dataset.overlaps);
  const Encoding& encoding = dataset.encoding;
  const Encoder encoder(encoding);
  return {{"records", dataset.records()},
          {"classes", classes},
          {"shortest_record", shortest},
          {"longest_record", longest},
          {"windows", Windows(dataset.sequences, encoding).size()},
          {"length", encoding.length},
          {"k", encoding.k},
          {"curve", name_of(encoding.curve)},
          {"image_shape", {encoder.height(), encoder.width()}},
          {"channels", encoding.channels()},
          {"overlapping_records", dataset.records() - std::ranges::count(groups, 1)},
          {"overlap_groups", groups.size()},
          {"largest_overlap_group", std::ranges::max(groups)},
          {"given_split", given},
          {"chromosomes", std::set(dataset.chromosomes.begin(), dataset.chromosomes.end()).size()},
          {"format_version", format_version(dataset)},
          {"content_hash", content_hash(dataset)}};
}

}  // namespace hcnn
