// The factors of a batch of matrices, and of their transposes.
#include <nanobind/ndarray.h>

#include <array>
#include <optional>
#include <vector>

#include "core/cpu/copy.hpp"
#include "direct/solver.hpp"
#include "matrix/pattern_cache.hpp"
#include "native/gpu.hpp"
#include "native/support.hpp"

namespace sungpu::python {
namespace {

using Indices = nb::ndarray<const sunindextype, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// Returns whether all blocks were sound. The solver has done its work for those in any case.
template <class Work>
bool without_bad_blocks(const Work& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (error.fault() != Fault::bad_block) throw;
    return false;
  }
}

// A pattern with its solver. The arrays of A in CSR are those of its transpose in CSC.
class Orientation {
 public:
  Orientation(const Compressed& arrays, std::int64_t blocks, std::shared_ptr<Executor> executor)
      : structure_(std::make_shared<Structure>(cached::from_compressed(arrays), blocks,
                                               std::move(executor))),
        solver_(structure_) {}

  void factor(double* values) {
    is_sound_ = without_bad_blocks([&] { solver_.setup(Matrix(structure_, values, 0), {}); });
  }
  void solve(const VectorData& x, const VectorData& b) {
    without_bad_blocks([&] { solver_.solve(x, b); });
  }

  // Sets the statuses of the failed blocks, and leaves the others alone.
  void mark_failures(int* statuses) const {
    if (is_sound_) return;
    std::vector<int> own(structure_->shape().blocks);
    solver_.get_block_status(own.data());
    for (std::size_t block = 0; block < own.size(); ++block) {
      if (own[block] != 0) statuses[block] = own[block];
    }
  }

 private:
  std::shared_ptr<Structure> structure_;
  Solver solver_;
  bool is_sound_ = true;
};

// The transposes are factored on first use, from the values as they were. Host arrays are copied
// for that. Copying a device array would add a fifth to a typical cycle, so only its fingerprint is
// kept, by which a later change is noticed.
class Factors {
 public:
  Factors(const Indices& pointers, const Indices& indices, std::int64_t blocks, int device)
      : place_(device),
        pointers_(pointers.data(), pointers.data() + pointers.size()),
        indices_(indices.data(), indices.data() + indices.size()),
        blocks_(blocks) {
    place_.run([&] { plain_.emplace(arrays(Format::csr), blocks_, place_.executor()); });
  }

  void set_stream(Address stream, nb::object owner) { place_.move_to(stream, std::move(owner)); }

  void factor(Address values, bool on_host) {
    has_transposed_ = false;
    place_.run([&] {
      if (on_host) return plain_->factor(copy_of(at<double>(values)));
      copy_ = {};
      plain_->factor(at<double>(values));
      take_fingerprint(values, 0);
    });
  }

  // Returns false if the values are those of a device array, and have changed.
  bool factor_transposed(Address values) {
    place_.run([&] {
      if (copy_.size() == 0 && !has_same_fingerprint(values)) return;
      if (!transposed_) transposed_.emplace(arrays(Format::csc), blocks_, place_.executor());
      transposed_->factor(copy_.size() > 0 ? copy_.data() : at<double>(values));
      has_transposed_ = true;
    });
    return has_transposed_;
  }

  void solve(Address x, Address b, bool on_host, bool transposed) {
    place_.run([&] {
      (transposed ? transposed_ : plain_)
          ->solve({at<double>(x), !on_host, {}}, {at<double>(b), !on_host, {}});
    });
  }

  void wait() const {
    place_.run([&] { place_.executor()->wait(); });
  }

  void mark_failures(Address statuses) const {
    place_.run([&] {
      if (has_transposed_) transposed_->mark_failures(at<int>(statuses));
      plain_->mark_failures(at<int>(statuses));
    });
  }

 private:
  Compressed arrays(Format format) const {
    const auto n = static_cast<sunindextype>(pointers_.size() - 1);
    return {format, n, n, pointers_.data(), indices_.data()};
  }

  double* copy_of(const double* host) {
    if (copy_.size() == 0) copy_ = Buffer<double>(place_.executor(), blocks_, indices_.size());
    place_.on_device() ? copy_.upload(host) : cpu::parallel_copy(copy_.data(), host, copy_.bytes());
    return copy_.data();
  }

  void take_fingerprint([[maybe_unused]] Address values, [[maybe_unused]] int which) {
    if (fingerprints_.size() == 0) fingerprints_ = {place_.executor(), 2};
    if constexpr (kHaveCuda) {
      gpu::fingerprint(*place_.executor(), at<const double>(values),
                       blocks_ * static_cast<std::int64_t>(indices_.size()),
                       fingerprints_.data() + which);
    }
  }

  bool has_same_fingerprint(Address values) {
    if (indices_.empty()) return true;
    take_fingerprint(values, 1);
    std::array<unsigned long long, 2> both{};
    fingerprints_.download(both.data());
    return both[0] == both[1];
  }

  Place place_;
  std::vector<sunindextype> pointers_, indices_;
  std::int64_t blocks_;
  std::optional<Orientation> plain_, transposed_;
  bool has_transposed_ = false;
  Buffer<double> copy_;
  Buffer<unsigned long long> fingerprints_;  // at the time of factor(), and now
};

}  // namespace

void bind_factors(nb::module_& module) {
  nb::class_<Factors>(module, "Factors")
      .def(nb::init<const Indices&, const Indices&, std::int64_t, int>())
      .def("set_stream", &Factors::set_stream, nb::arg(), nb::arg().none())
      .def("factor", &Factors::factor)
      .def("factor_transposed", &Factors::factor_transposed)
      .def("solve", &Factors::solve)
      .def("wait", &Factors::wait)
      .def("mark_failures", &Factors::mark_failures);
}

}  // namespace sungpu::python
