// One copy of the data on a node, however many ranks it has.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "hcnn/base/array.hpp"
#include "hcnn/comm/communicator.hpp"

namespace hcnn {

class Node {
 public:
  // Collective.
  explicit Node(Communicator& world);

  // Whether this is its node's first rank, which reads the data.
  [[nodiscard]] bool leads() const { return leader_ == world_->rank(); }

  // Gives each rank the values of its node's leader, in memory that they share. Collective over the
  // world; throws GroupError.
  template <class T>
  void share(Array<T>& array) const {
    const Mapping mapping = map(std::as_writable_bytes(std::span(array.own())));
    if (mapping.start)
      array = Array<T>(std::static_pointer_cast<const T>(mapping.start), mapping.bytes / sizeof(T));
  }

 private:
  struct Mapping {
    std::shared_ptr<const void> start;  // null where there is nothing to share, or no one
    std::size_t bytes = 0;
  };

  // The leader's `bytes` are emptied if they are shared.
  [[nodiscard]] Mapping map(std::span<std::byte> bytes) const;

  Communicator* world_;
  int leader_ = 0;
  bool alone_ = true;
};

}  // namespace hcnn
