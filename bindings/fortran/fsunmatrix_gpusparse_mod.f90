! generate.py writes this file from the C headers, which document every name.
module fsunmatrix_gpusparse_mod
  use fsungpu_types_mod
  implicit none

  integer(c_int), parameter :: SUNGPUSPARSE_CSR = 0
  integer(c_int), parameter :: SUNGPUSPARSE_CSC = 1
  integer(c_int), parameter :: SUNGPUSPARSE_DIA = 2

  integer(c_int), parameter :: SUNGPUSPARSE_BLOCK_MAJOR = 0
  integer(c_int), parameter :: SUNGPUSPARSE_UNKNOWN_MAJOR = 1

  interface
    function FSUNMatrix_GpuSparse_CopyFromSparse(A, S) bind(C, &
        name="SUNMatrix_GpuSparse_CopyFromSparse")
      import
      type(SUNMatrix), target :: A
      type(SUNMatrix), target :: S
      integer(c_int) :: FSUNMatrix_GpuSparse_CopyFromSparse
    end function

    function FSUNMatrix_GpuSparse_CopyToSparse(A, S) bind(C, &
        name="SUNMatrix_GpuSparse_CopyToSparse")
      import
      type(SUNMatrix), target :: A
      type(SUNMatrix), target :: S
      integer(c_int) :: FSUNMatrix_GpuSparse_CopyToSparse
    end function

    function FSUNMatrix_GpuSparse_Multiply(A, alpha, x, beta, y) bind(C, &
        name="SUNMatrix_GpuSparse_Multiply")
      import
      type(SUNMatrix), target :: A
      real(c_double), value :: alpha
      type(N_Vector), target :: x
      real(c_double), value :: beta
      type(N_Vector), target :: y
      integer(c_int) :: FSUNMatrix_GpuSparse_Multiply
    end function

    function FSUNMatrix_GpuSparse_MultiplyMany(A, count, alpha, x, beta, y) bind(C, &
        name="SUNMatrix_GpuSparse_MultiplyMany")
      import
      type(SUNMatrix), target :: A
      integer(c_int), value :: count
      real(c_double), value :: alpha
      type(c_ptr), intent(in) :: x(*)
      real(c_double), value :: beta
      type(c_ptr), intent(in) :: y(*)
      integer(c_int) :: FSUNMatrix_GpuSparse_MultiplyMany
    end function

    function FSUNMatrix_GpuSparse_Data(A) bind(C, name="SUNMatrix_GpuSparse_Data")
      import
      type(SUNMatrix), target :: A
      type(c_ptr) :: FSUNMatrix_GpuSparse_Data
    end function

    function FSUNMatrix_GpuSparse_SetValues(A, host_values) bind(C, &
        name="SUNMatrix_GpuSparse_SetValues")
      import
      type(SUNMatrix), target :: A
      real(c_double), intent(in) :: host_values(*)
      integer(c_int) :: FSUNMatrix_GpuSparse_SetValues
    end function

    function FSUNMatrix_GpuSparse_GetValues(A, host_values) bind(C, &
        name="SUNMatrix_GpuSparse_GetValues")
      import
      type(SUNMatrix), target :: A
      real(c_double), intent(inout) :: host_values(*)
      integer(c_int) :: FSUNMatrix_GpuSparse_GetValues
    end function

    function FSUNMatrix_GpuSparse_GetImplicitDiagonal(A, value) bind(C, &
        name="SUNMatrix_GpuSparse_GetImplicitDiagonal")
      import
      type(SUNMatrix), target :: A
      real(c_double), intent(inout) :: value(*)
      integer(c_int) :: FSUNMatrix_GpuSparse_GetImplicitDiagonal
    end function

    function FSUNMatrix_GpuSparse_SetStream(A, cuda_stream) bind(C, &
        name="SUNMatrix_GpuSparse_SetStream")
      import
      type(SUNMatrix), target :: A
      type(c_ptr), value :: cuda_stream
      integer(c_int) :: FSUNMatrix_GpuSparse_SetStream
    end function

    function FSUNMatrix_GpuSparse_SetVectorLayout(A, layout) bind(C, &
        name="SUNMatrix_GpuSparse_SetVectorLayout")
      import
      type(SUNMatrix), target :: A
      integer(c_int), value :: layout
      integer(c_int) :: FSUNMatrix_GpuSparse_SetVectorLayout
    end function

    function FSUNMatrix_GpuSparse_NumBlocks(A) bind(C, name="SUNMatrix_GpuSparse_NumBlocks")
      import
      type(SUNMatrix), target :: A
      integer(sungpu_index) :: FSUNMatrix_GpuSparse_NumBlocks
    end function

    function FSUNMatrix_GpuSparse_BlockSize(A) bind(C, name="SUNMatrix_GpuSparse_BlockSize")
      import
      type(SUNMatrix), target :: A
      integer(sungpu_index) :: FSUNMatrix_GpuSparse_BlockSize
    end function

    function FSUNMatrix_GpuSparse_BlockColumns(A) bind(C, name="SUNMatrix_GpuSparse_BlockColumns")
      import
      type(SUNMatrix), target :: A
      integer(sungpu_index) :: FSUNMatrix_GpuSparse_BlockColumns
    end function

    function FSUNMatrix_GpuSparse_BlockNNZ(A) bind(C, name="SUNMatrix_GpuSparse_BlockNNZ")
      import
      type(SUNMatrix), target :: A
      integer(sungpu_index) :: FSUNMatrix_GpuSparse_BlockNNZ
    end function

    function FSUNMatrix_GpuSparse_Format(A) bind(C, name="SUNMatrix_GpuSparse_Format")
      import
      type(SUNMatrix), target :: A
      integer(c_int) :: FSUNMatrix_GpuSparse_Format
    end function

    function FSUNMatrix_GpuSparse_MemoryType(A) bind(C, name="SUNMatrix_GpuSparse_MemoryType")
      import
      type(SUNMatrix), target :: A
      integer(c_int) :: FSUNMatrix_GpuSparse_MemoryType
    end function

    function FSUNMatrix_GpuSparse_Stream(A) bind(C, name="SUNMatrix_GpuSparse_Stream")
      import
      type(SUNMatrix), target :: A
      type(c_ptr) :: FSUNMatrix_GpuSparse_Stream
    end function

    function FSUNMatrix_GpuSparse_VectorLayout(A) bind(C, name="SUNMatrix_GpuSparse_VectorLayout")
      import
      type(SUNMatrix), target :: A
      integer(c_int) :: FSUNMatrix_GpuSparse_VectorLayout
    end function

    function FSUNMatrix_GpuSparse_IndexPointers(A) bind(C, &
        name="SUNMatrix_GpuSparse_IndexPointers")
      import
      type(SUNMatrix), target :: A
      type(c_ptr) :: FSUNMatrix_GpuSparse_IndexPointers
    end function

    function FSUNMatrix_GpuSparse_EntryRows(A) bind(C, name="SUNMatrix_GpuSparse_EntryRows")
      import
      type(SUNMatrix), target :: A
      type(c_ptr) :: FSUNMatrix_GpuSparse_EntryRows
    end function

    function FSUNMatrix_GpuSparse_EntryColumns(A) bind(C, name="SUNMatrix_GpuSparse_EntryColumns")
      import
      type(SUNMatrix), target :: A
      type(c_ptr) :: FSUNMatrix_GpuSparse_EntryColumns
    end function

    function FSUNMatrix_GpuSparse_NumDiagonals(A) bind(C, name="SUNMatrix_GpuSparse_NumDiagonals")
      import
      type(SUNMatrix), target :: A
      integer(sungpu_index) :: FSUNMatrix_GpuSparse_NumDiagonals
    end function

    function FSUNMatrix_GpuSparse_DiagonalPitch(A) bind(C, &
        name="SUNMatrix_GpuSparse_DiagonalPitch")
      import
      type(SUNMatrix), target :: A
      integer(sungpu_index) :: FSUNMatrix_GpuSparse_DiagonalPitch
    end function

    function FSUNMatrix_GpuSparse_DiagonalOffsets(A) bind(C, &
        name="SUNMatrix_GpuSparse_DiagonalOffsets")
      import
      type(SUNMatrix), target :: A
      type(c_ptr) :: FSUNMatrix_GpuSparse_DiagonalOffsets
    end function

    function FSUNMatrix_GpuSparse_GetMemoryBytes(A, bytes) bind(C, &
        name="SUNMatrix_GpuSparse_GetMemoryBytes")
      import
      type(SUNMatrix), target :: A
      integer(c_size_t), intent(inout) :: bytes(*)
      integer(c_int) :: FSUNMatrix_GpuSparse_GetMemoryBytes
    end function

    function FSUNGpuSparse_UseAverageNorm(A) bind(C, name="SUNGpuSparse_UseAverageNorm")
      import
      type(SUNMatrix), target :: A
      integer(c_int) :: FSUNGpuSparse_UseAverageNorm
    end function

    function FSUNGpuSparse_UseWorstBlockNorm(y, A) bind(C, name="SUNGpuSparse_UseWorstBlockNorm")
      import
      type(N_Vector), target :: y
      type(SUNMatrix), target :: A
      integer(c_int) :: FSUNGpuSparse_UseWorstBlockNorm
    end function

    function FSUNGpuSparse_GetLimitingBlock(A, block) bind(C, &
        name="SUNGpuSparse_GetLimitingBlock")
      import
      type(SUNMatrix), target :: A
      integer(sungpu_index), intent(inout) :: block(*)
      integer(c_int) :: FSUNGpuSparse_GetLimitingBlock
    end function

    function FSUNGpuSparse_GetWorstBlock(x, weights, block) bind(C, &
        name="SUNGpuSparse_GetWorstBlock")
      import
      type(N_Vector), target :: x
      type(N_Vector), target :: weights
      integer(sungpu_index), intent(inout) :: block(*)
      integer(c_int) :: FSUNGpuSparse_GetWorstBlock
    end function

    function FSUNGpuSparse_DeviceAvailable() bind(C, name="SUNGpuSparse_DeviceAvailable")
      import
      integer(c_int) :: FSUNGpuSparse_DeviceAvailable
    end function

    function FSUNGpuSparse_ChooseDevice(turn) bind(C, name="SUNGpuSparse_ChooseDevice")
      import
      integer(c_int), value :: turn
      integer(c_int) :: FSUNGpuSparse_ChooseDevice
    end function
  end interface

contains

  function FSUNMatrix_GpuSparse(nblocks, n, rowptr, colind, memory, sunctx) result(answer)
    integer(sungpu_index), value :: nblocks
    integer(sungpu_index), value :: n
    integer(sungpu_index), intent(in) :: rowptr(*)
    integer(sungpu_index), intent(in) :: colind(*)
    integer(c_int), value :: memory
    type(c_ptr), value :: sunctx
    type(SUNMatrix), pointer :: answer
    type(c_ptr) :: address
    interface
      function in_c(nblocks, n, rowptr, colind, memory, sunctx) bind(C, &
          name="SUNMatrix_GpuSparse")
        import
        integer(sungpu_index), value :: nblocks
        integer(sungpu_index), value :: n
        integer(sungpu_index), intent(in) :: rowptr(*)
        integer(sungpu_index), intent(in) :: colind(*)
        integer(c_int), value :: memory
        type(c_ptr), value :: sunctx
        type(c_ptr) :: in_c
      end function
    end interface
    address = in_c(nblocks, n, rowptr, colind, memory, sunctx)
    answer => null()
    if (c_associated(address)) call c_f_pointer(address, answer)
  end function

  function FSUNMatrix_GpuSparseWithMemHelp(nblocks, n, rowptr, colind, memory, helper, &
      cuda_stream, sunctx) result(answer)
    integer(sungpu_index), value :: nblocks
    integer(sungpu_index), value :: n
    integer(sungpu_index), intent(in) :: rowptr(*)
    integer(sungpu_index), intent(in) :: colind(*)
    integer(c_int), value :: memory
    type(c_ptr), value :: helper
    type(c_ptr), value :: cuda_stream
    type(c_ptr), value :: sunctx
    type(SUNMatrix), pointer :: answer
    type(c_ptr) :: address
    interface
      function in_c(nblocks, n, rowptr, colind, memory, helper, cuda_stream, sunctx) bind(C, &
          name="SUNMatrix_GpuSparseWithMemHelp")
        import
        integer(sungpu_index), value :: nblocks
        integer(sungpu_index), value :: n
        integer(sungpu_index), intent(in) :: rowptr(*)
        integer(sungpu_index), intent(in) :: colind(*)
        integer(c_int), value :: memory
        type(c_ptr), value :: helper
        type(c_ptr), value :: cuda_stream
        type(c_ptr), value :: sunctx
        type(c_ptr) :: in_c
      end function
    end interface
    address = in_c(nblocks, n, rowptr, colind, memory, helper, cuda_stream, sunctx)
    answer => null()
    if (c_associated(address)) call c_f_pointer(address, answer)
  end function

  function FSUNMatrix_GpuSparseCSC(nblocks, n, colptr, rowind, memory, helper, cuda_stream, &
      sunctx) result(answer)
    integer(sungpu_index), value :: nblocks
    integer(sungpu_index), value :: n
    integer(sungpu_index), intent(in) :: colptr(*)
    integer(sungpu_index), intent(in) :: rowind(*)
    integer(c_int), value :: memory
    type(c_ptr), value :: helper
    type(c_ptr), value :: cuda_stream
    type(c_ptr), value :: sunctx
    type(SUNMatrix), pointer :: answer
    type(c_ptr) :: address
    interface
      function in_c(nblocks, n, colptr, rowind, memory, helper, cuda_stream, sunctx) bind(C, &
          name="SUNMatrix_GpuSparseCSC")
        import
        integer(sungpu_index), value :: nblocks
        integer(sungpu_index), value :: n
        integer(sungpu_index), intent(in) :: colptr(*)
        integer(sungpu_index), intent(in) :: rowind(*)
        integer(c_int), value :: memory
        type(c_ptr), value :: helper
        type(c_ptr), value :: cuda_stream
        type(c_ptr), value :: sunctx
        type(c_ptr) :: in_c
      end function
    end interface
    address = in_c(nblocks, n, colptr, rowind, memory, helper, cuda_stream, sunctx)
    answer => null()
    if (c_associated(address)) call c_f_pointer(address, answer)
  end function

  function FSUNMatrix_GpuSparseDense(nblocks, n, memory, helper, cuda_stream, sunctx) &
      result(answer)
    integer(sungpu_index), value :: nblocks
    integer(sungpu_index), value :: n
    integer(c_int), value :: memory
    type(c_ptr), value :: helper
    type(c_ptr), value :: cuda_stream
    type(c_ptr), value :: sunctx
    type(SUNMatrix), pointer :: answer
    type(c_ptr) :: address
    interface
      function in_c(nblocks, n, memory, helper, cuda_stream, sunctx) bind(C, &
          name="SUNMatrix_GpuSparseDense")
        import
        integer(sungpu_index), value :: nblocks
        integer(sungpu_index), value :: n
        integer(c_int), value :: memory
        type(c_ptr), value :: helper
        type(c_ptr), value :: cuda_stream
        type(c_ptr), value :: sunctx
        type(c_ptr) :: in_c
      end function
    end interface
    address = in_c(nblocks, n, memory, helper, cuda_stream, sunctx)
    answer => null()
    if (c_associated(address)) call c_f_pointer(address, answer)
  end function

  function FSUNMatrix_GpuSparseCompressed(nblocks, rows, columns, format, index_base, pointers, &
      indices, memory, helper, cuda_stream, sunctx) result(answer)
    integer(sungpu_index), value :: nblocks
    integer(sungpu_index), value :: rows
    integer(sungpu_index), value :: columns
    integer(c_int), value :: format
    integer(c_int), value :: index_base
    integer(sungpu_index), intent(in) :: pointers(*)
    integer(sungpu_index), intent(in) :: indices(*)
    integer(c_int), value :: memory
    type(c_ptr), value :: helper
    type(c_ptr), value :: cuda_stream
    type(c_ptr), value :: sunctx
    type(SUNMatrix), pointer :: answer
    type(c_ptr) :: address
    interface
      function in_c(nblocks, rows, columns, format, index_base, pointers, indices, memory, helper, &
          cuda_stream, sunctx) bind(C, name="SUNMatrix_GpuSparseCompressed")
        import
        integer(sungpu_index), value :: nblocks
        integer(sungpu_index), value :: rows
        integer(sungpu_index), value :: columns
        integer(c_int), value :: format
        integer(c_int), value :: index_base
        integer(sungpu_index), intent(in) :: pointers(*)
        integer(sungpu_index), intent(in) :: indices(*)
        integer(c_int), value :: memory
        type(c_ptr), value :: helper
        type(c_ptr), value :: cuda_stream
        type(c_ptr), value :: sunctx
        type(c_ptr) :: in_c
      end function
    end interface
    address = in_c(nblocks, rows, columns, format, index_base, pointers, indices, memory, helper, &
        cuda_stream, sunctx)
    answer => null()
    if (c_associated(address)) call c_f_pointer(address, answer)
  end function

  function FSUNMatrix_GpuSparseDIA(nblocks, n, ndiagonals, offsets, memory, helper, cuda_stream, &
      sunctx) result(answer)
    integer(sungpu_index), value :: nblocks
    integer(sungpu_index), value :: n
    integer(sungpu_index), value :: ndiagonals
    integer(sungpu_index), intent(in) :: offsets(*)
    integer(c_int), value :: memory
    type(c_ptr), value :: helper
    type(c_ptr), value :: cuda_stream
    type(c_ptr), value :: sunctx
    type(SUNMatrix), pointer :: answer
    type(c_ptr) :: address
    interface
      function in_c(nblocks, n, ndiagonals, offsets, memory, helper, cuda_stream, sunctx) bind(C, &
          name="SUNMatrix_GpuSparseDIA")
        import
        integer(sungpu_index), value :: nblocks
        integer(sungpu_index), value :: n
        integer(sungpu_index), value :: ndiagonals
        integer(sungpu_index), intent(in) :: offsets(*)
        integer(c_int), value :: memory
        type(c_ptr), value :: helper
        type(c_ptr), value :: cuda_stream
        type(c_ptr), value :: sunctx
        type(c_ptr) :: in_c
      end function
    end interface
    address = in_c(nblocks, n, ndiagonals, offsets, memory, helper, cuda_stream, sunctx)
    answer => null()
    if (c_associated(address)) call c_f_pointer(address, answer)
  end function

  function FSUNMatrix_GpuSparseFromSparse(S, memory, helper, cuda_stream, sunctx) result(answer)
    type(SUNMatrix), target :: S
    integer(c_int), value :: memory
    type(c_ptr), value :: helper
    type(c_ptr), value :: cuda_stream
    type(c_ptr), value :: sunctx
    type(SUNMatrix), pointer :: answer
    type(c_ptr) :: address
    interface
      function in_c(S, memory, helper, cuda_stream, sunctx) bind(C, &
          name="SUNMatrix_GpuSparseFromSparse")
        import
        type(SUNMatrix), target :: S
        integer(c_int), value :: memory
        type(c_ptr), value :: helper
        type(c_ptr), value :: cuda_stream
        type(c_ptr), value :: sunctx
        type(c_ptr) :: in_c
      end function
    end interface
    address = in_c(S, memory, helper, cuda_stream, sunctx)
    answer => null()
    if (c_associated(address)) call c_f_pointer(address, answer)
  end function

  function FSUNMatrix_GpuSparse_ToCSR(A) result(answer)
    type(SUNMatrix), target :: A
    type(SUNMatrix), pointer :: answer
    type(c_ptr) :: address
    interface
      function in_c(A) bind(C, name="SUNMatrix_GpuSparse_ToCSR")
        import
        type(SUNMatrix), target :: A
        type(c_ptr) :: in_c
      end function
    end interface
    address = in_c(A)
    answer => null()
    if (c_associated(address)) call c_f_pointer(address, answer)
  end function

  function FSUNMatrix_GpuSparse_ToDIA(A, max_fill) result(answer)
    type(SUNMatrix), target :: A
    real(c_double), value :: max_fill
    type(SUNMatrix), pointer :: answer
    type(c_ptr) :: address
    interface
      function in_c(A, max_fill) bind(C, name="SUNMatrix_GpuSparse_ToDIA")
        import
        type(SUNMatrix), target :: A
        real(c_double), value :: max_fill
        type(c_ptr) :: in_c
      end function
    end interface
    address = in_c(A, max_fill)
    answer => null()
    if (c_associated(address)) call c_f_pointer(address, answer)
  end function

  function FSUNMatrix_GpuSparse_WriteBlock(A, block, path) result(answer)
    type(SUNMatrix), target :: A
    integer(sungpu_index), value :: block
    character(len=*), intent(in) :: path
    integer(c_int) :: answer
    interface
      function in_c(A, block, path) bind(C, name="SUNMatrix_GpuSparse_WriteBlock")
        import
        type(SUNMatrix), target :: A
        integer(sungpu_index), value :: block
        character(kind=c_char), intent(in) :: path(*)
        integer(c_int) :: in_c
      end function
    end interface
    answer = in_c(A, block, trim(path) // c_null_char)
  end function

  function FSUNGpuSparse_LastError() result(answer)
    character(len=:), allocatable :: answer
    interface
      function in_c() bind(C, name="SUNGpuSparse_LastError")
        import
        type(c_ptr) :: in_c
      end function
    end interface
    call sungpu_copy_text(in_c(), answer)
  end function
end module fsunmatrix_gpusparse_mod
