// Many short lists in one block of memory, as the dataset file stores them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "hcnn/base/array.hpp"

namespace hcnn {

// List i is values[offsets[i]] up to values[offsets[i + 1]].
template <class T>
struct Lists {
  using View = std::conditional_t<std::is_same_v<T, char>, std::string_view, std::span<const T>>;

  Array<T> values;
  Array<std::int64_t> offsets{0};

  [[nodiscard]] std::int64_t size() const { return std::ssize(offsets) - 1; }

  View operator[](std::int64_t i) const {
    return View(values.data() + offsets[i], static_cast<std::size_t>(offsets[i + 1] - offsets[i]));
  }

  void push_back(View list) {
    values.own().insert(values.own().end(), list.begin(), list.end());
    offsets.own().push_back(std::ssize(values));
  }
};

using Texts = Lists<char>;

}  // namespace hcnn
