// Device vectors, the memory pool, and what is kept for later matrices.
#include <cstdlib>

#include "core/buffer.hpp"
#include "sunlinsol_gpuchol/direct/device_test.cuh"

namespace tests {
namespace {

TEST_P(Device, ABatchWhoseFrontsOutgrowTheWorkSpaceIsFactoredInParts) {
  const System system = grid_system(1501, 12, 12, 12);
  const std::vector<double> b = random_vector(system.length());
  EXPECT_LE(system.backward_error(solve(factor(system), b), b), 1e-14);
}

TEST_P(Device, OnlyTheDeviceArrayIsTouchedAndOnlyWithinItsBounds) {
  for (const int n : {3, 11, 33, 70}) {
    const System system = random_system(33, n);
    const Factored f = factor(system);
    const std::vector<double> b = random_vector(system.length());
    std::vector<double> guarded{7};  // which also leaves the array aligned to 8 bytes only
    guarded.insert(guarded.end(), b.begin(), b.end());
    guarded.push_back(7);
    const auto device = sungpu::to_device(guarded);
    std::vector<double> mirror(b.size(), NAN);
    const support::Vector x(N_VMake_Cuda(static_cast<sunindextype>(b.size()), mirror.data(),
                                         device.data() + 1, context()));

    ASSERT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), x.get(), 0), 0);
    EXPECT_LE(system.backward_error(values_of(x.get()), b), 1e-14);
    ASSERT_EQ(SUNMatMatvec(f.A.get(), vector(b).get(), x.get()), 0);
    guarded = to_host(device.data(), guarded.size());
    EXPECT_EQ(guarded.front(), 7);
    EXPECT_EQ(guarded.back(), 7);
  }
}

TEST_P(Device, ManagedVectorsWorkButAHostMatrixRefusesDeviceOnes) {
  const System system = full_system(1, 1, {2});
  const Factored f = factor(system);
  const support::Vector x(N_VNewManaged_Cuda(1, context()));
  N_VConst(6, x.get());
  ASSERT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), x.get(), 0), 0);
  EXPECT_THAT(values_of(x.get()), ElementsAre(3));

  const support::Matrix host = system.matrix(SUNMEMTYPE_HOST, context());
  EXPECT_EQ(SUNLinSol_GpuChol(vector({1}).get(), host.get(), context()), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("y is in device memory, but the matrix is in host memory"));
  EXPECT_REFUSED(SUNMatCopy(host.get(), f.A.get()), "same host or device");
}

TEST_P(Device, ThePatternIsInDeviceMemory) {
  const support::Matrix A = matrix({1, 2, {0, 2, 3}, {1, 0, 0}, {1, 2, 3}});
  cudaPointerAttributes where{};
  sungpu::cuda::check(cudaPointerGetAttributes(&where, SUNMatrix_GpuSparse_EntryRows(A.get())),
                      "classify");
  EXPECT_EQ(where.type, cudaMemoryTypeDevice);
  EXPECT_THAT(to_host(SUNMatrix_GpuSparse_IndexPointers(A.get()), 3), ElementsAre(0, 2, 3));
  EXPECT_THAT(to_host(SUNMatrix_GpuSparse_EntryRows(A.get()), 3), ElementsAre(0, 0, 1));
  EXPECT_THAT(to_host(SUNMatrix_GpuSparse_EntryColumns(A.get()), 3), ElementsAre(1, 0, 0));
}

std::size_t free_memory() {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  sungpu::cuda::check(cudaDeviceSynchronize(), "finish its work");
  sungpu::cuda::check(cudaMemGetInfo(&free_bytes, &total_bytes), "ask for free memory");
  return free_bytes;
}

TEST_P(Device, HugeMatricesLeaveLittleInThePoolAndThatYieldsToTheUser) {
  const auto matrix_of_size = [&](std::size_t bytes) {
    constexpr int kN = 64;
    const auto blocks = static_cast<sunindextype>(bytes / (sizeof(double) * kN * kN));
    return support::Matrix(
        SUNMatrix_GpuSparseDense(blocks, kN, SUNMEMTYPE_DEVICE, nullptr, nullptr, context()));
  };
  const std::size_t at_first = free_memory();
  EXPECT_EQ(matrix_of_size(2 * at_first), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("cannot allocate"));
  const std::size_t with_empty_pool = free_memory();
  EXPECT_GE(with_empty_pool, at_first - at_first / 100);

  ASSERT_NE(matrix_of_size(at_first / 4), nullptr);
  const std::size_t kept = with_empty_pool - free_memory();
  EXPECT_LE(kept, at_first / 16);
  ASSERT_NE(matrix_of_size(at_first / 64), nullptr);
  const std::size_t left = free_memory();
  EXPECT_GE(with_empty_pool - left, at_first / 100);
  void* users_array = nullptr;
  EXPECT_EQ(cudaMalloc(&users_array, left + at_first / 200), cudaSuccess);
  cudaFree(users_array);

  cudaMemPool_t users = nullptr;
  std::uint64_t threshold = 1;
  sungpu::cuda::check(cudaDeviceGetDefaultMemPool(&users, 0), "name the default pool");
  sungpu::cuda::check(cudaMemPoolGetAttribute(users, cudaMemPoolAttrReleaseThreshold, &threshold),
                      "query");
  EXPECT_EQ(threshold, 0);
}

// What a process keeps for later matrices depends on the tests that it has run.
template <class Body>
void in_a_new_process(const Body& body) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((body(), std::_Exit(testing::Test::HasFailure() ? 1 : 0)), testing::ExitedWithCode(0),
              "");
}

TEST_P(Device, AKnownPatternIsMadeAndDestroyedWithoutWaitingOrUploading) {
  in_a_new_process([&] {
    const Stream stream = make_stream();
    const System system = random_system(4096, 12, {1, System::Format::dense});
    const Factored known = factor(system);
    const support::Vector y = poisoned(system.length());

    Gate gate(stream.get());
    for (int box = 0; box < 3; ++box) {
      const support::Matrix A(SUNMatrix_GpuSparseDense(system.blocks, system.n, SUNMEMTYPE_DEVICE,
                                                       nullptr, stream.get(), context()));
      const support::LinearSolver S(SUNLinSol_GpuChol(y.get(), A.get(), context()));
      EXPECT_NE(S, nullptr) << last_error();
      EXPECT_EQ(SUNMatrix_GpuSparse_EntryRows(A.get()),
                SUNMatrix_GpuSparse_EntryRows(known.A.get()));
    }
    EXPECT_EQ(cudaStreamQuery(stream.get()), cudaErrorNotReady);
    gate.open();
  });
}

// What is kept includes the handles of cuBLAS, for large fronts, and of cuSPARSE.
TEST_P(Device, WhatIsKeptForLaterMatricesSurvivesAReset) {
  const auto expect_cusparse_leaf_works = [&] {
    const support::Matrix A = matrix(full_system(1, 2, {2, 0, 1, 4}));
    const support::Triangle T = own(SUNGpuTriangle_Create(A.get(), SUNGPUTRIANGLE_LOWER));
    support::check(SUNGpuTriangle_SetMethod(T.get(), SUNGPUTRIANGLE_CUSPARSE, 0));
    support::check(SUNGpuTriangle_Update(T.get(), A.get()));
    const support::Vector x = poisoned(2);
    support::check(SUNGpuTriangle_Solve(T.get(), x.get(), vector({2, 9}).get()));
    EXPECT_THAT(values_of(x.get()), ElementsAre(1, 2));
  };
  in_a_new_process([&] {
    for (int round = 0; round < 3; ++round) {
      for (const System& system :
           {random_system(40, 12), random_system(40, 70), random_system(2, 700, {1})}) {
        expect_solves_like_klu(factor(system), system);
      }
      expect_cusparse_leaf_works();
      sungpu::cuda::check(cudaDeviceReset(), "reset the device");
    }
  });
}

}  // namespace
}  // namespace tests
