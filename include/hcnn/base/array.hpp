// Values in one block, which a process either owns or shares with others.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <vector>

namespace hcnn {

template <class T>
class Array {
 public:
  using value_type = T;

  Array() = default;
  Array(std::vector<T> values) : own_(std::move(values)) {}
  Array(std::initializer_list<T> values) : own_(values) {}
  Array(std::shared_ptr<const T> shared, std::size_t size)
      : shared_(std::move(shared)), shared_size_(size) {}

  [[nodiscard]] const T* data() const { return shared_ ? shared_.get() : own_.data(); }
  [[nodiscard]] std::size_t size() const { return shared_ ? shared_size_ : own_.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size(); }
  const T& operator[](std::size_t i) const { return data()[i]; }
  bool operator==(const Array& other) const { return std::ranges::equal(*this, other); }

  // For building an array. A shared one cannot be changed.
  std::vector<T>& own() { return own_; }

 private:
  std::vector<T> own_;
  std::shared_ptr<const T> shared_;
  std::size_t shared_size_ = 0;
};

}  // namespace hcnn
