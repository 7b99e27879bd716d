// Telling processes apart, on one machine and across several.
#pragma once

#include <optional>
#include <string>

namespace hcnn {

std::string host_name();

// A hash of the machine, its boot and this process's namespaces. Processes that have the same one
// know each other by their ids.
std::string process_space();

// When a process of this space started, in clock ticks, which tells it from a later one with its
// id. Nothing if it has ended, and an empty text if it is hidden from this user.
std::optional<std::string> process_start(int id);

// Empty if the variable is not set.
std::string environment(const char* name);

}  // namespace hcnn
