// Remembers whether the last SUNGpuTriangle_Update or SUNGpuPrec_Setup left values that a solve can
// use. If it did not, this class also remembers the reason.
#pragma once

#include <string>

#include "core/error.hpp"

namespace sungpu::triangular {

class LastUpdate {
 public:
  // Runs `update`, which returns a description of what is wrong with the values, or an empty
  // string. If the string is not empty, run() throws it as Fault::bad_block, and so do later calls
  // of require_sound().
  template <class Update>
  void run(const Update& update) {
    ended_ = false;
    failure_ = update();
    ended_ = true;
    require_sound("");
  }

  void require_sound(const char* update_function) const {
    require(ended_, "there are no values: ", update_function,
            " has not been called, or its last call returned a negative code");
    if (!failure_.empty()) throw Error(Fault::bad_block, failure_);
  }

 private:
  bool ended_ = false;
  std::string failure_;
};

}  // namespace sungpu::triangular
