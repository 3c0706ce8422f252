// The module sungpusparse._native, and its functions that belong to no class.
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <sungpu/chemistry.h>

#include "core/cpu/copy.hpp"
#include "native/gpu.hpp"
#include "native/support.hpp"

namespace sungpu::python {
namespace {

void translate(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    PyObject* type = error.fault() == Fault::no_memory  ? PyExc_MemoryError
                     : error.fault() == Fault::external ? PyExc_RuntimeError
                                                        : PyExc_ValueError;
    PyErr_Format(type, "%s", error.what());
  }
}

struct Module {
  nb::bytes code;  // the driver may read it at a kernel's first launch
  std::shared_ptr<void> loaded;
};

void bind_gpu([[maybe_unused]] nb::module_& module) {
  if constexpr (kHaveCuda) {
    module.def("current_device", gpu::current_device);
    module.def("architecture", gpu::architecture);
    module.def("compiler_version", gpu::compiler_version);
    module.def("compile_cuda", [](const std::string& source, const std::string& folder, int sm) {
      std::string code;
      {
        const nb::gil_scoped_release unlocked;
        code = gpu::compile(source, folder, sm);
      }
      return nb::bytes(code.data(), code.size());
    });
    nb::class_<Module>(module, "Module")
        .def("__init__",
             [](Module* self, const nb::bytes& code) {
               new (self) Module{code, gpu::load(code.c_str())};
             })
        .def("find", [](const Module& self, const std::string& name) {
          return reinterpret_cast<Address>(gpu::find_kernel(self.loaded.get(), name));
        });
  }
}

void bind(nb::module_& module) {
  // Objects that a program keeps until its end are no leaks.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("HAS_CUDA") = kHaveCuda;
  module.attr("INDEX_BITS") = 8 * sizeof(sunindextype);
  module.attr("VERSION") = SUNGPU_PACKAGE_VERSION;

  module.def("why_no_gpu", [] {
    return std::string(SUNGpuSparse_DeviceAvailable() != 0 ? "" : SUNGpuSparse_LastError());
  });
  module.def("status_text", SUNGpuChemistry_StatusText);
  module.def(
      "address_of",
      [](const nb::ndarray<nb::ro, nb::c_contig>& array) {
        return reinterpret_cast<Address>(array.data());
      },
      nb::arg().noconvert());
  module.def(
      "copy_on_host",
      [](Address to, Address from, std::size_t bytes) {
        cpu::parallel_copy(at<void>(to), at<const void>(from), bytes);
      },
      nb::call_guard<nb::gil_scoped_release>());

  bind_gpu(module);
  bind_factors(module);
  bind_integrator(module);
  bind_chemistry(module);
}

}  // namespace
}  // namespace sungpu::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's signature
NB_MODULE(_native, module) { sungpu::python::bind(module); }
