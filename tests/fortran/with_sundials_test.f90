! Factors and solves through SUNDIALS' own Fortran modules, whose types ours must share.
program with_sundials_test
  use fsundials_core_mod
  use fnvector_serial_mod
  use fsunlinsol_gpuchol_mod
  implicit none
  integer(sungpu_index), parameter :: two = 2, row_start(3) = [1, 3, 5], column(4) = [1, 2, 1, 2]
  real(c_double), target :: solution(4), side(4) = [4, 7, 2, 3]
  type(c_ptr) :: context
  type(N_Vector), pointer :: x, b
  type(SUNMatrix), pointer :: A
  type(SUNLinearSolver), pointer :: S
  integer(sungpu_index) :: failed(1)
  character(len=:), allocatable :: kernel

  call check(FSUNContext_Create(SUN_COMM_NULL, context))
  x => FN_VMake_Serial(2 * two, solution, context)
  b => FN_VMake_Serial(2 * two, side, context)
  A => FSUNMatrix_GpuSparseCompressed(two, two, two, SUNGPUSPARSE_CSR, 1, row_start, column, &
      SUNMEMTYPE_HOST, c_null_ptr, c_null_ptr, context)
  call check(FSUNMatrix_GpuSparse_SetValues(A, [2d0, 1d0, 1d0, 3d0, 0d0, 1d0, 1d0, 0d0]))
  S => FSUNLinSol_GpuChol(x, A, context)
  call check(FSUNLinSolInitialize(S))
  call check(FSUNLinSolSetup(S, A))
  call check(FSUNLinSolSolve(S, A, x, b, 0d0))
  if (any(abs(solution - [1, 2, 3, 2]) > 1d-14)) error stop "the solution is wrong"

  failed = -1
  call check(FSUNLinSol_GpuChol_GetNumFailedBlocks(S, failed))
  call check(FSUNLinSol_GpuChol_GetKernelName(S, kernel))
  if (failed(1) /= 0 .or. len(kernel) == 0) error stop "a query is wrong"

  call check(FSUNLinSolFree(S))
  call FSUNMatDestroy(A)
  call FN_VDestroy(x)
  call FN_VDestroy(b)
  call check(FSUNContext_Free(context))

contains

  subroutine check(code)
    integer(c_int), intent(in) :: code
    if (code /= 0) error stop FSUNGpuSparse_LastError()
  end subroutine check
end program with_sundials_test
