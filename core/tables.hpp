// Constant tables for kernels. They are built once on the host and cached, so that later matrices
// and solvers can use them again.
//
//   Tables<RowTerms> terms(executor, {pattern.serial}, [&](RowTerms& view, TableUpload& upload) {
//     view.count = pattern.n;
//     upload.add(view.rows, ranked_rows(pattern));
//   });
//   launch(*executor, grid, kernel, *terms);
//
// The cache identifies the building function by its type, so each lambda has its own tables. The
// function is skipped if its tables for the same device and TableKey are still cached. Its result
// must therefore depend only on the device and the key. For example, it must not read the number of
// blocks, unless that is part of the key. It must also write to nothing but its two arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "core/buffer.hpp"
#include "core/serial.hpp"

namespace sungpu {

// Everything that a set of tables depends on. `pattern` and `plan` are the serial numbers
// (core/serial.hpp) of a sparsity pattern and of its analysis. If either is Serial::none, the
// tables are not cached.
struct TableKey {
  Serial pattern;
  std::optional<Serial> plan = std::nullopt;
  std::int64_t variant = 0;  // whatever else they depend on
};

// The host's copy of a set of tables.
struct TableImage {
  std::size_t bytes() const { return arrays.bytes(); }

  std::shared_ptr<void> view;
  TableUpload arrays;  // for the pointers in `view`
  Serial serial = Serial::none;
};

// The address of this variable identifies the type Build, a function that builds tables. typeid
// cannot do that, because under clang two types in unnamed namespaces may compare equal.
template <class Build>
inline char recipe_of = 0;

// Returns the cached host copy of the tables for this `recipe`, device and key. If there is none,
// make() builds it. `recipe` is the address of the recipe_of variable for the building function.
std::shared_ptr<const TableImage> find_image(const void* recipe, int device, TableKey key,
                                             const std::function<TableImage()>& make);

// Returns the arrays of `image` in the executor's memory. If possible, the result refers to the
// copy that all executors of the device share. Otherwise this function uploads a private copy, and
// waits for the stream. In both cases the arrays are ready to be read on return.
template <class T>
Buffer<T> arrays_of(const TableImage& image, const std::shared_ptr<Executor>& executor) {
  const std::size_t size = image.bytes() / sizeof(T);
  if (size == 0) return {};
  if (image.serial != Serial::none) {
    void* shared = executor->shared_copy(image.serial, image.arrays.data(), image.bytes());
    if (shared != nullptr) return Buffer<T>::borrowed(static_cast<T*>(shared), size);
  }
  Buffer<T> own(executor, size);
  own.upload(reinterpret_cast<const T*>(image.arrays.data()));
  return own;
}

// Owns a set of tables in an executor's memory. View is the struct that a kernel takes: pointers to
// the arrays, and any numbers that belong with them. A View without arrays allocates nothing.
template <class View>
class Tables {
 public:
  Tables() = default;

  // build(view, upload) receives a zeroed View. It sets the view's numbers, and adds its arrays to
  // `upload`.
  template <class Build>
  Tables(const std::shared_ptr<Executor>& executor, TableKey key, const Build& build) {
    static_assert(std::is_class_v<Build> && std::is_trivially_copyable_v<View>);
    const auto image = find_image(&recipe_of<Build>, executor->device(), key, [&] {
      TableImage made{std::make_shared<View>(), {}};
      build(*static_cast<View*>(made.view.get()), made.arrays);
      return made;
    });
    memory_ = arrays_of<std::byte>(*image, executor);
    view_ =
        image->arrays.pointing_into(memory_.data(), *static_cast<const View*>(image->view.get()));
  }

  const View& operator*() const { return view_; }
  const View* operator->() const { return &view_; }
  std::size_t bytes() const { return memory_.bytes(); }

 private:
  View view_{};
  Buffer<std::byte> memory_;
};

// Like Tables, but for a single array, which build() returns as a vector. The result may be shared,
// so it must not be written to.
template <class T, class Build>
Buffer<T> constant_array(const std::shared_ptr<Executor>& executor, TableKey key,
                         const Build& build) {
  const auto image = find_image(&recipe_of<Build>, executor->device(), key, [&] {
    TableImage made{std::make_shared<const T*>(), {}};
    made.arrays.add(*static_cast<const T**>(made.view.get()), build());
    return made;
  });
  return arrays_of<T>(*image, executor);
}

}  // namespace sungpu
