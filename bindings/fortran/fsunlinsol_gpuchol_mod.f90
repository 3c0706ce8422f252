! generate.py writes this file from the C headers, which document every name.
module fsunlinsol_gpuchol_mod
  use fsunmatrix_gpusparse_mod
  implicit none

  integer(c_int), parameter :: SUNGPUCHOL_AUTO = 0
  integer(c_int), parameter :: SUNGPUCHOL_CHOLESKY = 1
  integer(c_int), parameter :: SUNGPUCHOL_LDLT = 2
  integer(c_int), parameter :: SUNGPUCHOL_LU = 3

  integer(c_int), parameter :: SUNGPUCHOL_DOUBLE = 0
  integer(c_int), parameter :: SUNGPUCHOL_SINGLE = 1

  type, bind(C) :: SUNGpuCholMemory
    integer(c_size_t) :: matrix = 0
    integer(c_size_t) :: solver = 0
    integer(c_size_t) :: each_repair = 0
  end type SUNGpuCholMemory

  type, bind(C) :: SUNGpuJacEntry
    real(c_double) :: error = 0
    integer(sungpu_index) :: block = 0
    integer(sungpu_index) :: row = 0
    integer(sungpu_index) :: column = 0
    real(c_double) :: given = 0
    real(c_double) :: estimate = 0
    integer(c_int) :: stored = 0
  end type SUNGpuJacEntry

  integer(c_int), parameter :: SUNGPUTRIANGLE_LOWER = 1
  integer(c_int), parameter :: SUNGPUTRIANGLE_UPPER = 2
  integer(c_int), parameter :: SUNGPUTRIANGLE_TRANSPOSE = 4
  integer(c_int), parameter :: SUNGPUTRIANGLE_UNIT_DIAGONAL = 8

  integer(c_int), parameter :: SUNGPUTRIANGLE_AUTO = 0
  integer(c_int), parameter :: SUNGPUTRIANGLE_DIAGONAL = 1
  integer(c_int), parameter :: SUNGPUTRIANGLE_LEVEL_THREAD = 2
  integer(c_int), parameter :: SUNGPUTRIANGLE_LEVEL_WARP = 3
  integer(c_int), parameter :: SUNGPUTRIANGLE_ON_CHIP = 4
  integer(c_int), parameter :: SUNGPUTRIANGLE_SYNC_FREE = 5
  integer(c_int), parameter :: SUNGPUTRIANGLE_SYNC_FREE_ATOMIC = 6
  integer(c_int), parameter :: SUNGPUTRIANGLE_CUSPARSE = 7
  integer(c_int), parameter :: SUNGPUTRIANGLE_SEQUENTIAL = 8

  type, bind(C) :: SUNGpuTriangleLeaf
    integer(c_int) :: method = 0
    integer(sungpu_index) :: levels = 0
    integer(sungpu_index) :: rows = 0
  end type SUNGpuTriangleLeaf

  interface
    function FSUNLinSol_GpuChol_SetMethod(S, method) bind(C, name="SUNLinSol_GpuChol_SetMethod")
      import
      type(SUNLinearSolver), target :: S
      integer(c_int), value :: method
      integer(c_int) :: FSUNLinSol_GpuChol_SetMethod
    end function

    function FSUNLinSol_GpuChol_SetRefinementSteps(S, steps) bind(C, &
        name="SUNLinSol_GpuChol_SetRefinementSteps")
      import
      type(SUNLinearSolver), target :: S
      integer(c_int), value :: steps
      integer(c_int) :: FSUNLinSol_GpuChol_SetRefinementSteps
    end function

    function FSUNLinSol_GpuChol_SetPrecision(S, precision) bind(C, &
        name="SUNLinSol_GpuChol_SetPrecision")
      import
      type(SUNLinearSolver), target :: S
      integer(c_int), value :: precision
      integer(c_int) :: FSUNLinSol_GpuChol_SetPrecision
    end function

    function FSUNLinSol_GpuChol_SetInNewtonIteration(S, onoff) bind(C, &
        name="SUNLinSol_GpuChol_SetInNewtonIteration")
      import
      type(SUNLinearSolver), target :: S
      integer(c_int), value :: onoff
      integer(c_int) :: FSUNLinSol_GpuChol_SetInNewtonIteration
    end function

    function FSUNLinSol_GpuChol_SetExpectedSetups(S, count) bind(C, &
        name="SUNLinSol_GpuChol_SetExpectedSetups")
      import
      type(SUNLinearSolver), target :: S
      integer(c_int), value :: count
      integer(c_int) :: FSUNLinSol_GpuChol_SetExpectedSetups
    end function

    function FSUNLinSol_GpuChol_SetupShifted(S, J, shift, scale) bind(C, &
        name="SUNLinSol_GpuChol_SetupShifted")
      import
      type(SUNLinearSolver), target :: S
      type(SUNMatrix), target :: J
      real(c_double), value :: shift
      real(c_double), value :: scale
      integer(c_int) :: FSUNLinSol_GpuChol_SetupShifted
    end function

    function FSUNLinSol_GpuChol_SolveMany(S, count, x, b) bind(C, &
        name="SUNLinSol_GpuChol_SolveMany")
      import
      type(SUNLinearSolver), target :: S
      integer(c_int), value :: count
      type(c_ptr), intent(in) :: x(*)
      type(c_ptr), intent(in) :: b(*)
      integer(c_int) :: FSUNLinSol_GpuChol_SolveMany
    end function

    function FSUNLinSol_GpuChol_GetBlockStatus(S, status) bind(C, &
        name="SUNLinSol_GpuChol_GetBlockStatus")
      import
      type(SUNLinearSolver), target :: S
      integer(c_int), intent(inout) :: status(*)
      integer(c_int) :: FSUNLinSol_GpuChol_GetBlockStatus
    end function

    function FSUNLinSol_GpuChol_GetNumRepairedBlocks(S, count) bind(C, &
        name="SUNLinSol_GpuChol_GetNumRepairedBlocks")
      import
      type(SUNLinearSolver), target :: S
      integer(sungpu_index), intent(inout) :: count(*)
      integer(c_int) :: FSUNLinSol_GpuChol_GetNumRepairedBlocks
    end function

    function FSUNLinSol_GpuChol_GetNumFailedBlocks(S, count) bind(C, &
        name="SUNLinSol_GpuChol_GetNumFailedBlocks")
      import
      type(SUNLinearSolver), target :: S
      integer(sungpu_index), intent(inout) :: count(*)
      integer(c_int) :: FSUNLinSol_GpuChol_GetNumFailedBlocks
    end function

    function FSUNLinSol_GpuChol_GetMethodUsed(S, method) bind(C, &
        name="SUNLinSol_GpuChol_GetMethodUsed")
      import
      type(SUNLinearSolver), target :: S
      integer(c_int), intent(inout) :: method(*)
      integer(c_int) :: FSUNLinSol_GpuChol_GetMethodUsed
    end function

    function FSUNLinSol_GpuChol_GetPrecisionUsed(S, precision) bind(C, &
        name="SUNLinSol_GpuChol_GetPrecisionUsed")
      import
      type(SUNLinearSolver), target :: S
      integer(c_int), intent(inout) :: precision(*)
      integer(c_int) :: FSUNLinSol_GpuChol_GetPrecisionUsed
    end function

    function FSUNLinSol_GpuChol_GetFactorEntries(S, entries) bind(C, &
        name="SUNLinSol_GpuChol_GetFactorEntries")
      import
      type(SUNLinearSolver), target :: S
      integer(c_size_t), intent(inout) :: entries(*)
      integer(c_int) :: FSUNLinSol_GpuChol_GetFactorEntries
    end function

    function FSUNLinSol_GpuChol_GetMemoryBytes(S, bytes) bind(C, &
        name="SUNLinSol_GpuChol_GetMemoryBytes")
      import
      type(SUNLinearSolver), target :: S
      integer(c_size_t), intent(inout) :: bytes(*)
      integer(c_int) :: FSUNLinSol_GpuChol_GetMemoryBytes
    end function

    function FSUNLinSol_GpuChol_EstimateMemory(nblocks, n, rowptr, colind, memory, method, &
        estimate) bind(C, name="SUNLinSol_GpuChol_EstimateMemory")
      import
      integer(sungpu_index), value :: nblocks
      integer(sungpu_index), value :: n
      integer(sungpu_index), intent(in) :: rowptr(*)
      integer(sungpu_index), intent(in) :: colind(*)
      integer(c_int), value :: memory
      integer(c_int), value :: method
      type(SUNGpuCholMemory), intent(inout) :: estimate
      integer(c_int) :: FSUNLinSol_GpuChol_EstimateMemory
    end function

    function FSUNLinSol_GpuChol_AttachARKode(arkode_mem, S, J, jac) bind(C, &
        name="SUNLinSol_GpuChol_AttachARKode")
      import
      type(c_ptr), value :: arkode_mem
      type(SUNLinearSolver), target :: S
      type(SUNMatrix), target :: J
      type(c_funptr), value :: jac
      integer(c_int) :: FSUNLinSol_GpuChol_AttachARKode
    end function

    function FSUNGpuJac_AttachARKode(arkode_mem, J, fi, constraints) bind(C, &
        name="SUNGpuJac_AttachARKode")
      import
      type(c_ptr), value :: arkode_mem
      type(SUNMatrix), target :: J
      type(c_funptr), value :: fi
      type(N_Vector), target, optional :: constraints
      integer(c_int) :: FSUNGpuJac_AttachARKode
    end function

    function FSUNLinSol_GpuChol_AttachARKodeDQ(arkode_mem, S, J, fi, constraints) bind(C, &
        name="SUNLinSol_GpuChol_AttachARKodeDQ")
      import
      type(c_ptr), value :: arkode_mem
      type(SUNLinearSolver), target :: S
      type(SUNMatrix), target :: J
      type(c_funptr), value :: fi
      type(N_Vector), target, optional :: constraints
      integer(c_int) :: FSUNLinSol_GpuChol_AttachARKodeDQ
    end function

    function FSUNLinSol_GpuChol_AttachCVode(cvode_mem, S, J, jac) bind(C, &
        name="SUNLinSol_GpuChol_AttachCVode")
      import
      type(c_ptr), value :: cvode_mem
      type(SUNLinearSolver), target :: S
      type(SUNMatrix), target :: J
      type(c_funptr), value :: jac
      integer(c_int) :: FSUNLinSol_GpuChol_AttachCVode
    end function

    function FSUNGpuJac_AttachCVode(cvode_mem, J, f, constraints) bind(C, &
        name="SUNGpuJac_AttachCVode")
      import
      type(c_ptr), value :: cvode_mem
      type(SUNMatrix), target :: J
      type(c_funptr), value :: f
      type(N_Vector), target, optional :: constraints
      integer(c_int) :: FSUNGpuJac_AttachCVode
    end function

    function FSUNLinSol_GpuChol_AttachCVodeDQ(cvode_mem, S, J, f, constraints) bind(C, &
        name="SUNLinSol_GpuChol_AttachCVodeDQ")
      import
      type(c_ptr), value :: cvode_mem
      type(SUNLinearSolver), target :: S
      type(SUNMatrix), target :: J
      type(c_funptr), value :: f
      type(N_Vector), target, optional :: constraints
      integer(c_int) :: FSUNLinSol_GpuChol_AttachCVodeDQ
    end function

    function FSUNGpuJac_AttachIDA(ida_mem, J, res, constraints) bind(C, &
        name="SUNGpuJac_AttachIDA")
      import
      type(c_ptr), value :: ida_mem
      type(SUNMatrix), target :: J
      type(c_funptr), value :: res
      type(N_Vector), target, optional :: constraints
      integer(c_int) :: FSUNGpuJac_AttachIDA
    end function

    function FSUNGpuPrec_ILU0(A) bind(C, name="SUNGpuPrec_ILU0")
      import
      type(SUNMatrix), target :: A
      type(c_ptr) :: FSUNGpuPrec_ILU0
    end function

    function FSUNGpuPrec_IC0(A) bind(C, name="SUNGpuPrec_IC0")
      import
      type(SUNMatrix), target :: A
      type(c_ptr) :: FSUNGpuPrec_IC0
    end function

    function FSUNGpuPrec_BlockJacobi(A, block_size, layout) bind(C, name="SUNGpuPrec_BlockJacobi")
      import
      type(SUNMatrix), target :: A
      integer(sungpu_index), value :: block_size
      integer(c_int), value :: layout
      type(c_ptr) :: FSUNGpuPrec_BlockJacobi
    end function

    function FSUNGpuPrec_Setup(P, A) bind(C, name="SUNGpuPrec_Setup")
      import
      type(c_ptr), value :: P
      type(SUNMatrix), target :: A
      integer(c_int) :: FSUNGpuPrec_Setup
    end function

    function FSUNGpuPrec_Apply(P, z, r) bind(C, name="SUNGpuPrec_Apply")
      import
      type(c_ptr), value :: P
      type(N_Vector), target :: z
      type(N_Vector), target :: r
      integer(c_int) :: FSUNGpuPrec_Apply
    end function

    function FSUNGpuPrec_GetMemoryBytes(P, bytes) bind(C, name="SUNGpuPrec_GetMemoryBytes")
      import
      type(c_ptr), value :: P
      integer(c_size_t), intent(inout) :: bytes(*)
      integer(c_int) :: FSUNGpuPrec_GetMemoryBytes
    end function

    subroutine FSUNGpuPrec_Destroy(P) bind(C, name="SUNGpuPrec_Destroy")
      import
      type(c_ptr), value :: P
    end subroutine

    function FSUNLinSol_GpuKrylov_UseIntegratorProducts(S) bind(C, &
        name="SUNLinSol_GpuKrylov_UseIntegratorProducts")
      import
      type(SUNLinearSolver), target :: S
      integer(c_int) :: FSUNLinSol_GpuKrylov_UseIntegratorProducts
    end function

    function FSUNGpuJac_Check(J, jac, f, t, y, user_data, worst) bind(C, name="SUNGpuJac_Check")
      import
      type(SUNMatrix), target :: J
      type(c_funptr), value :: jac
      type(c_funptr), value :: f
      real(c_double), value :: t
      type(N_Vector), target :: y
      type(c_ptr), value :: user_data
      type(SUNGpuJacEntry), intent(inout) :: worst
      integer(c_int) :: FSUNGpuJac_Check
    end function

    function FSUNGpuJac_CheckDAE(J, jac, res, t, cj, y, yp, user_data, worst) bind(C, &
        name="SUNGpuJac_CheckDAE")
      import
      type(SUNMatrix), target :: J
      type(c_funptr), value :: jac
      type(c_funptr), value :: res
      real(c_double), value :: t
      real(c_double), value :: cj
      type(N_Vector), target :: y
      type(N_Vector), target :: yp
      type(c_ptr), value :: user_data
      type(SUNGpuJacEntry), intent(inout) :: worst
      integer(c_int) :: FSUNGpuJac_CheckDAE
    end function

    function FSUNGpuJac_GetCounts(J, colours, evaluations) bind(C, name="SUNGpuJac_GetCounts")
      import
      type(SUNMatrix), target :: J
      integer(sungpu_index), intent(inout) :: colours(*)
      integer(c_long), intent(inout) :: evaluations(*)
      integer(c_int) :: FSUNGpuJac_GetCounts
    end function

    function FSUNGpuTriangle_Create(A, flags) bind(C, name="SUNGpuTriangle_Create")
      import
      type(SUNMatrix), target :: A
      integer(c_int), value :: flags
      type(c_ptr) :: FSUNGpuTriangle_Create
    end function

    function FSUNGpuTriangle_Update(T, A) bind(C, name="SUNGpuTriangle_Update")
      import
      type(c_ptr), value :: T
      type(SUNMatrix), target :: A
      integer(c_int) :: FSUNGpuTriangle_Update
    end function

    function FSUNGpuTriangle_Solve(T, x, b) bind(C, name="SUNGpuTriangle_Solve")
      import
      type(c_ptr), value :: T
      type(N_Vector), target :: x
      type(N_Vector), target :: b
      integer(c_int) :: FSUNGpuTriangle_Solve
    end function

    subroutine FSUNGpuTriangle_Destroy(T) bind(C, name="SUNGpuTriangle_Destroy")
      import
      type(c_ptr), value :: T
    end subroutine

    function FSUNGpuTriangle_SetMethod(T, method, max_leaf_rows) bind(C, &
        name="SUNGpuTriangle_SetMethod")
      import
      type(c_ptr), value :: T
      integer(c_int), value :: method
      integer(sungpu_index), value :: max_leaf_rows
      integer(c_int) :: FSUNGpuTriangle_SetMethod
    end function

    function FSUNGpuTriangle_GetNumLeaves(T, count) bind(C, name="SUNGpuTriangle_GetNumLeaves")
      import
      type(c_ptr), value :: T
      integer(sungpu_index), intent(inout) :: count(*)
      integer(c_int) :: FSUNGpuTriangle_GetNumLeaves
    end function

    function FSUNGpuTriangle_GetLeaf(T, index, leaf) bind(C, name="SUNGpuTriangle_GetLeaf")
      import
      type(c_ptr), value :: T
      integer(sungpu_index), value :: index
      type(SUNGpuTriangleLeaf), intent(inout) :: leaf
      integer(c_int) :: FSUNGpuTriangle_GetLeaf
    end function

    function FSUNGpuTriangle_GetMemoryBytes(T, bytes) bind(C, &
        name="SUNGpuTriangle_GetMemoryBytes")
      import
      type(c_ptr), value :: T
      integer(c_size_t), intent(inout) :: bytes(*)
      integer(c_int) :: FSUNGpuTriangle_GetMemoryBytes
    end function
  end interface

contains

  function FSUNLinSol_GpuChol(y, A, sunctx) result(answer)
    type(N_Vector), target :: y
    type(SUNMatrix), target :: A
    type(c_ptr), value :: sunctx
    type(SUNLinearSolver), pointer :: answer
    type(c_ptr) :: address
    interface
      function in_c(y, A, sunctx) bind(C, name="SUNLinSol_GpuChol")
        import
        type(N_Vector), target :: y
        type(SUNMatrix), target :: A
        type(c_ptr), value :: sunctx
        type(c_ptr) :: in_c
      end function
    end interface
    address = in_c(y, A, sunctx)
    answer => null()
    if (c_associated(address)) call c_f_pointer(address, answer)
  end function

  function FSUNLinSol_GpuChol_GetKernelName(S, name) result(answer)
    type(SUNLinearSolver), target :: S
    character(len=:), allocatable, intent(out) :: name
    type(c_ptr) :: text
    integer(c_int) :: answer
    interface
      function in_c(S, name) bind(C, name="SUNLinSol_GpuChol_GetKernelName")
        import
        type(SUNLinearSolver), target :: S
        type(c_ptr), intent(inout) :: name
        integer(c_int) :: in_c
      end function
    end interface
    text = c_null_ptr
    answer = in_c(S, text)
    call sungpu_copy_text(text, name)
  end function

  function FSUNLinSol_GpuKrylov(krylov, P, sunctx) result(answer)
    type(SUNLinearSolver), target :: krylov
    type(c_ptr), value :: P
    type(c_ptr), value :: sunctx
    type(SUNLinearSolver), pointer :: answer
    type(c_ptr) :: address
    interface
      function in_c(krylov, P, sunctx) bind(C, name="SUNLinSol_GpuKrylov")
        import
        type(SUNLinearSolver), target :: krylov
        type(c_ptr), value :: P
        type(c_ptr), value :: sunctx
        type(c_ptr) :: in_c
      end function
    end interface
    address = in_c(krylov, P, sunctx)
    answer => null()
    if (c_associated(address)) call c_f_pointer(address, answer)
  end function

  function FSUNGpuJac_Probe(f, t, y, user_data, nblocks, n, layout, memory, cuda_stream) &
      result(answer)
    type(c_funptr), value :: f
    real(c_double), value :: t
    type(N_Vector), target :: y
    type(c_ptr), value :: user_data
    integer(sungpu_index), value :: nblocks
    integer(sungpu_index), value :: n
    integer(c_int), value :: layout
    integer(c_int), value :: memory
    type(c_ptr), value :: cuda_stream
    type(SUNMatrix), pointer :: answer
    type(c_ptr) :: address
    interface
      function in_c(f, t, y, user_data, nblocks, n, layout, memory, cuda_stream) bind(C, &
          name="SUNGpuJac_Probe")
        import
        type(c_funptr), value :: f
        real(c_double), value :: t
        type(N_Vector), target :: y
        type(c_ptr), value :: user_data
        integer(sungpu_index), value :: nblocks
        integer(sungpu_index), value :: n
        integer(c_int), value :: layout
        integer(c_int), value :: memory
        type(c_ptr), value :: cuda_stream
        type(c_ptr) :: in_c
      end function
    end interface
    address = in_c(f, t, y, user_data, nblocks, n, layout, memory, cuda_stream)
    answer => null()
    if (c_associated(address)) call c_f_pointer(address, answer)
  end function

  function FSUNGpuJac_ProbeDAE(res, t, y, yp, user_data, nblocks, n, layout, memory, cuda_stream) &
      result(answer)
    type(c_funptr), value :: res
    real(c_double), value :: t
    type(N_Vector), target :: y
    type(N_Vector), target :: yp
    type(c_ptr), value :: user_data
    integer(sungpu_index), value :: nblocks
    integer(sungpu_index), value :: n
    integer(c_int), value :: layout
    integer(c_int), value :: memory
    type(c_ptr), value :: cuda_stream
    type(SUNMatrix), pointer :: answer
    type(c_ptr) :: address
    interface
      function in_c(res, t, y, yp, user_data, nblocks, n, layout, memory, cuda_stream) bind(C, &
          name="SUNGpuJac_ProbeDAE")
        import
        type(c_funptr), value :: res
        real(c_double), value :: t
        type(N_Vector), target :: y
        type(N_Vector), target :: yp
        type(c_ptr), value :: user_data
        integer(sungpu_index), value :: nblocks
        integer(sungpu_index), value :: n
        integer(c_int), value :: layout
        integer(c_int), value :: memory
        type(c_ptr), value :: cuda_stream
        type(c_ptr) :: in_c
      end function
    end interface
    address = in_c(res, t, y, yp, user_data, nblocks, n, layout, memory, cuda_stream)
    answer => null()
    if (c_associated(address)) call c_f_pointer(address, answer)
  end function
end module fsunlinsol_gpuchol_mod
