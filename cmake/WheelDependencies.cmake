# Prepares a build by pip, which may be the first on its machine. It installs nothing there. The
# environment's SUNGPU_CUDA, CUDAARCHS, SUNDIALS_DIR and SUNDIALS_SOURCE mean what they do to scripts/.

find_package(SuiteSparseParts QUIET COMPONENTS AMD BTF KLU)
find_package(Scotch 7 QUIET)
find_package(yaml-cpp CONFIG QUIET)
find_package(fmt CONFIG QUIET)
find_package(Python QUIET COMPONENTS Interpreter Development.Module)

set(missing "")
set(found SuiteSparseParts Scotch yaml-cpp fmt Python)
set(packages libsuitesparse-dev libscotch-dev libyaml-cpp-dev libfmt-dev python3-dev)
foreach(name package IN ZIP_LISTS found packages)
  if(NOT ${name}_FOUND)
    string(APPEND missing " ${package}")
  endif()
endforeach()
if(missing)
  message(FATAL_ERROR "sungpusparse needs libraries that are missing. On Debian or Ubuntu, run\n"
    " sudo apt install${missing}\n"
    "In a conda environment, run\n"
    " conda install -c conda-forge suitesparse libscotch yaml-cpp fmt sundials")
endif()

# with_scripts(<result> <shell code>): sets <result> to what the code prints, or to "" if it fails.
function(with_scripts result code)
  cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env "PATH=${cmake_folder}:$ENV{PATH}"
            bash -euo pipefail -c "source scripts/lib/setup.sh && ${code}" setup ${PROJECT_BINARY_DIR}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

if(NOT DEFINED SUNGPU_CUDA)
  with_scripts(nvcc [=[[[ ${SUNGPU_CUDA:-} != OFF ]] && find_nvcc && echo "$CUDACXX"]=])
  if(nvcc)
    with_scripts(architectures [[echo "${CUDAARCHS:-$(gpu_architectures 80-real\;90)}"]])
    set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "")
    set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "")
  else()
    set(SUNGPU_CUDA OFF CACHE BOOL "")
  endif()
endif()

# The package needs only SUNDIALS' core, which takes seconds to build.
find_package(SUNDIALS CONFIG QUIET)
if(NOT SUNDIALS_FOUND)
  with_scripts(SUNDIALS_ROOT [[build_sundials "$1/sundials" OFF OFF \
    -DBUILD_{ARKODE,CVODE,CVODES,IDA,IDAS,KINSOL}=OFF && echo "$1/sundials"]])
  if(NOT SUNDIALS_ROOT)
    message(FATAL_ERROR "sungpusparse needs SUNDIALS, and could not build it for the reason above. Run\n"
      " sudo apt install libsundials-dev\n"
      "or, in a conda environment,\n"
      " conda install -c conda-forge sundials")
  endif()
  unset(SUNDIALS_DIR CACHE)
endif()
