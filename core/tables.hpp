// The constant tables of kernels: built on the host once, and found again by later matrices and
// solvers.
//
//   Tables<RowTerms> terms(executor, {pattern.serial}, [&](RowTerms& view, TableUpload& upload) {
//     view.count = pattern.n;
//     upload.add(view.rows, ranked_rows(pattern));
//   });
//   launch(*executor, grid, kernel, *terms);
//
// The function that builds them is known by its type, so each lambda has tables of its own. It is
// skipped if it has run before for the same device and TableKey. So it must read nothing that these
// do not determine, such as the number of blocks, and write nothing but its two arguments.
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

// What tables are a function of. If either serial is `none`, they are built every time.
struct TableKey {
  Serial pattern;
  std::optional<Serial> plan = std::nullopt;
  std::int64_t variant = 0;  // whatever else they depend on
};

// Tables on the host.
struct TableImage {
  std::size_t bytes() const { return arrays.bytes(); }

  std::shared_ptr<void> view;
  TableUpload arrays;  // for the pointers in `view`
  Serial serial = Serial::none;
};

// Its address stands for the type. Types in unnamed namespaces may share a typeid under clang.
template <class Build>
inline char recipe_of = 0;

// The image that make() returns now, or did for the same recipe, device and key.
std::shared_ptr<const TableImage> find_image(const void* recipe, int device, TableKey key,
                                             const std::function<TableImage()>& make);

// An image's arrays in the executor's memory: the copy that all on its device share, or else a new
// one, which takes a wait. Either is complete on return.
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

// A View is what a kernel takes: a struct of pointers to arrays, and of any numbers worth keeping
// with them. One that has no arrays costs no memory of the executor.
template <class View>
class Tables {
 public:
  Tables() = default;

  // build(view, upload) gets a View of zeros. It sets the numbers, and adds the arrays.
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

// The same for one array, which build() returns as a vector. It must not be written to.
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
