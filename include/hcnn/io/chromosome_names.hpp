// Finding a genome's chromosomes by the names that other files give them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace hcnn {

// What chr1, Chr01 and 1 have in common, as do chrM and MT.
std::string chromosome_key(std::string_view name);

class ChromosomeNames {
 public:
  // `place` begins any message. Throws InputError for a name that it has already.
  void add(const std::string& name, const std::string& place);

  // By the name itself, or else by its key. Throws InputError where that is ambiguous, as between
  // Roman and Arabic numerals. The message does not say where the name is from.
  [[nodiscard]] std::optional<int> find(const std::string& name) const;

  // The same, but a missing one is an InputError too.
  [[nodiscard]] int at(const std::string& name) const;

  [[nodiscard]] const std::vector<std::string>& all() const { return names_; }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, int> by_name_;
  std::unordered_map<std::string, std::vector<int>> by_key_;
};

}  // namespace hcnn
