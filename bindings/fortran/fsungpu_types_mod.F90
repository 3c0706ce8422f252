! What all Fortran modules share: SUNDIALS' types and context, and the conversion of texts.
module fsungpu_types_mod
  use, intrinsic :: iso_c_binding
#if SUNGPU_SUNDIALS_MODULES == 7
  use fsundials_core_mod, only: N_Vector, SUNMatrix, SUNLinearSolver
#elif SUNGPU_SUNDIALS_MODULES == 6
  use fsundials_nvector_mod, only: N_Vector
  use fsundials_matrix_mod, only: SUNMatrix
  use fsundials_linearsolver_mod, only: SUNLinearSolver
#endif
  implicit none

  ! The kind of sunindextype.
#if SUNGPU_INDEX_BITS == 64
  integer, parameter :: sungpu_index = c_int64_t
#else
  integer, parameter :: sungpu_index = c_int32_t
#endif

  ! SUNDIALS' modules lack these values of SUNMemoryType.
  integer(c_int), parameter :: SUNMEMTYPE_HOST = 0, SUNMEMTYPE_PINNED = 1
  integer(c_int), parameter :: SUNMEMTYPE_DEVICE = 2, SUNMEMTYPE_UVM = 3

#if SUNGPU_SUNDIALS_MODULES == 0
  ! Without SUNDIALS' modules, its objects are opaque. Only their addresses are ever used.
  type, bind(C) :: N_Vector
    type(c_ptr) :: content
  end type N_Vector
  type, bind(C) :: SUNMatrix
    type(c_ptr) :: content
  end type SUNMatrix
  type, bind(C) :: SUNLinearSolver
    type(c_ptr) :: content
  end type SUNLinearSolver
#endif

  ! An array of texts as C takes it. The object must be a target.
  type :: sungpu_texts
    character(kind=c_char), allocatable :: letters(:, :)
    type(c_ptr), allocatable :: addresses(:)
  contains
    procedure :: set => sungpu_set_texts
  end type sungpu_texts

  private :: sungpu_set_texts

  interface
    ! Returns a SUNContext without a communicator, or a null pointer if memory is short.
    function sungpu_new_context() bind(C)
      import
      type(c_ptr) :: sungpu_new_context
    end function

    subroutine sungpu_free_context(context) bind(C)
      import
      type(c_ptr), intent(inout) :: context
    end subroutine
  end interface

contains

  ! Drops the blanks with which Fortran pads each text.
  subroutine sungpu_set_texts(self, texts)
    class(sungpu_texts), target, intent(out) :: self
    character(len=*), intent(in) :: texts(:)
    integer :: k, length
    allocate (self%letters(len(texts) + 1, size(texts)), source=c_null_char)
    allocate (self%addresses(size(texts)))
    do k = 1, size(texts)
      length = len_trim(texts(k))
      self%letters(:length, k) = transfer(texts(k)(:length), c_null_char, length)
      self%addresses(k) = c_loc(self%letters(1, k))
    end do
  end subroutine sungpu_set_texts

  ! A null address gives an empty text.
  subroutine sungpu_copy_text(address, text)
    type(c_ptr), intent(in) :: address
    character(len=:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      function strlen(address) bind(C, name="strlen")
        import
        type(c_ptr), value :: address
        integer(c_size_t) :: strlen
      end function
    end interface
    text = ""
    if (.not. c_associated(address)) return
    call c_f_pointer(address, letters, [strlen(address)])
    text = transfer(letters, repeat(" ", size(letters)))
  end subroutine sungpu_copy_text
end module fsungpu_types_mod
