! generate.py writes this file from the C headers, which document every name.
module fsungpu_integrator_mod
  use fsunlinsol_gpuchol_mod
  implicit none

  integer(c_int), parameter :: SUNGPU_WORK_PADDING = 8

  integer(c_int), parameter :: SUNGPU_CELLS_FAILED = 1

  integer(c_int), parameter :: SUNGPU_CELL_NOT_FINITE = -1
  integer(c_int), parameter :: SUNGPU_CELL_TOO_MANY_STEPS = -2
  integer(c_int), parameter :: SUNGPU_CELL_STEP_TOO_SMALL = -3
  integer(c_int), parameter :: SUNGPU_CELL_NO_CONVERGENCE = -4
  integer(c_int), parameter :: SUNGPU_CELL_SINGULAR = -5
  integer(c_int), parameter :: SUNGPU_CELL_CANCELLED = -6
  integer(c_int), parameter :: SUNGPU_CELL_BAD_INPUT = -7

  type, bind(C) :: SUNGpuPerCell
    type(c_ptr) :: t0 = c_null_ptr
    type(c_ptr) :: t1 = c_null_ptr
    type(c_ptr) :: step = c_null_ptr
    type(c_ptr) :: t_reached = c_null_ptr
    type(c_ptr) :: status = c_null_ptr
    type(c_ptr) :: evaluations = c_null_ptr
    type(c_ptr) :: skip = c_null_ptr
    type(c_ptr) :: atol_scale = c_null_ptr
    type(c_ptr) :: outputs = c_null_ptr
    type(c_ptr) :: event_times = c_null_ptr
    type(c_ptr) :: doses = c_null_ptr
    type(c_ptr) :: reserved(5) = c_null_ptr
  end type SUNGpuPerCell

  integer(c_int), parameter :: SUNGPU_BDF = 0
  integer(c_int), parameter :: SUNGPU_RODAS3 = 1
  integer(c_int), parameter :: SUNGPU_RODAS4 = 2
  integer(c_int), parameter :: SUNGPU_RODAS5P = 3

  type, bind(C) :: SUNGpuEvent
    integer(c_int) :: direction = 0
    integer(c_int) :: terminal = 0
  end type SUNGpuEvent

  type, bind(C) :: SUNGpuStatistics
    integer(c_long_long) :: steps = 0
    integer(c_long_long) :: rejected_steps = 0
    integer(c_long_long) :: evaluations = 0
    integer(c_long_long) :: jacobians = 0
    integer(c_long_long) :: factorisations = 0
    integer(c_long_long) :: repairs = 0
    integer(c_long_long) :: failed_cells = 0
    integer(c_long_long) :: added_entries = 0
    integer(c_long_long) :: colours = 0
    integer(c_long_long) :: cells_at_once = 0
    integer(c_long_long) :: bytes = 0
    integer(c_long_long) :: single_precision = 0
    integer(c_long_long) :: reserved(8) = 0
  end type SUNGpuStatistics

  interface
    function FSUNGpuWork_MaxItems(w) bind(C, name="SUNGpuWork_MaxItems")
      import
      type(c_ptr), value :: w
      integer(c_int) :: FSUNGpuWork_MaxItems
    end function

    function FSUNGpuWork_Stream(w) bind(C, name="SUNGpuWork_Stream")
      import
      type(c_ptr), value :: w
      type(c_ptr) :: FSUNGpuWork_Stream
    end function

    function FSUNGpuWork_Items(w) bind(C, name="SUNGpuWork_Items")
      import
      type(c_ptr), value :: w
      integer(c_int) :: FSUNGpuWork_Items
    end function

    function FSUNGpuWork_Cell(w, item) bind(C, name="SUNGpuWork_Cell")
      import
      type(c_ptr), value :: w
      integer(c_int), value :: item
      integer(sungpu_index) :: FSUNGpuWork_Cell
    end function

    function FSUNGpuWork_Time(w, item) bind(C, name="SUNGpuWork_Time")
      import
      type(c_ptr), value :: w
      integer(c_int), value :: item
      real(c_double) :: FSUNGpuWork_Time
    end function

    function FSUNGpuWork_State(w, item, i) bind(C, name="SUNGpuWork_State")
      import
      type(c_ptr), value :: w
      integer(c_int), value :: item
      integer(c_int), value :: i
      real(c_double) :: FSUNGpuWork_State
    end function

    subroutine FSUNGpuWork_Set(w, item, k, value) bind(C, name="SUNGpuWork_Set")
      import
      type(c_ptr), value :: w
      integer(c_int), value :: item
      integer(c_int), value :: k
      real(c_double), value :: value
    end subroutine

    function FSUNGpuWork_States(w) bind(C, name="SUNGpuWork_States")
      import
      type(c_ptr), value :: w
      type(c_ptr) :: FSUNGpuWork_States
    end function

    function FSUNGpuWork_Results(w) bind(C, name="SUNGpuWork_Results")
      import
      type(c_ptr), value :: w
      type(c_ptr) :: FSUNGpuWork_Results
    end function

    function FSUNGpuWork_Stride(w) bind(C, name="SUNGpuWork_Stride")
      import
      type(c_ptr), value :: w
      integer(c_int) :: FSUNGpuWork_Stride
    end function

    function FSUNGpuIntegrator_Create(n, rowptr, colind, rhs, jacobian, user_data, memory, sunctx) &
        bind(C, name="SUNGpuIntegrator_Create")
      import
      integer(sungpu_index), value :: n
      integer(sungpu_index), intent(in), optional :: rowptr(*)
      integer(sungpu_index), intent(in), optional :: colind(*)
      type(c_funptr), value :: rhs
      type(c_funptr), value :: jacobian
      type(c_ptr), value :: user_data
      integer(c_int), value :: memory
      type(c_ptr), value :: sunctx
      type(c_ptr) :: FSUNGpuIntegrator_Create
    end function

    function FSUNGpuIntegrator_Advance(g, ncells, y, t0, t1, per_cell) bind(C, &
        name="SUNGpuIntegrator_Advance")
      import
      type(c_ptr), value :: g
      integer(sungpu_index), value :: ncells
      real(c_double), intent(inout) :: y(*)
      real(c_double), value :: t0
      real(c_double), value :: t1
      type(SUNGpuPerCell), optional :: per_cell
      integer(c_int) :: FSUNGpuIntegrator_Advance
    end function

    subroutine FSUNGpuIntegrator_Free(g) bind(C, name="SUNGpuIntegrator_Free")
      import
      type(c_ptr), intent(inout) :: g
    end subroutine

    function FSUNGpuIntegrator_SetMethod(g, method) bind(C, name="SUNGpuIntegrator_SetMethod")
      import
      type(c_ptr), value :: g
      integer(c_int), value :: method
      integer(c_int) :: FSUNGpuIntegrator_SetMethod
    end function

    function FSUNGpuIntegrator_SetTolerances(g, rtol, host_atol) bind(C, &
        name="SUNGpuIntegrator_SetTolerances")
      import
      type(c_ptr), value :: g
      real(c_double), value :: rtol
      real(c_double), intent(in) :: host_atol(*)
      integer(c_int) :: FSUNGpuIntegrator_SetTolerances
    end function

    function FSUNGpuIntegrator_SetScalarTolerances(g, rtol, atol) bind(C, &
        name="SUNGpuIntegrator_SetScalarTolerances")
      import
      type(c_ptr), value :: g
      real(c_double), value :: rtol
      real(c_double), value :: atol
      integer(c_int) :: FSUNGpuIntegrator_SetScalarTolerances
    end function

    function FSUNGpuIntegrator_SetErrorNorm(g, host_flags) bind(C, &
        name="SUNGpuIntegrator_SetErrorNorm")
      import
      type(c_ptr), value :: g
      integer(c_int), intent(in), optional :: host_flags(*)
      integer(c_int) :: FSUNGpuIntegrator_SetErrorNorm
    end function

    function FSUNGpuIntegrator_SetNonNegative(g, host_flags) bind(C, &
        name="SUNGpuIntegrator_SetNonNegative")
      import
      type(c_ptr), value :: g
      integer(c_int), intent(in), optional :: host_flags(*)
      integer(c_int) :: FSUNGpuIntegrator_SetNonNegative
    end function

    function FSUNGpuIntegrator_SetStepLimits(g, min_step, max_step) bind(C, &
        name="SUNGpuIntegrator_SetStepLimits")
      import
      type(c_ptr), value :: g
      real(c_double), value :: min_step
      real(c_double), value :: max_step
      integer(c_int) :: FSUNGpuIntegrator_SetStepLimits
    end function

    function FSUNGpuIntegrator_SetMaxSteps(g, max_steps) bind(C, &
        name="SUNGpuIntegrator_SetMaxSteps")
      import
      type(c_ptr), value :: g
      integer(c_int), value :: max_steps
      integer(c_int) :: FSUNGpuIntegrator_SetMaxSteps
    end function

    function FSUNGpuIntegrator_SetAutonomous(g, autonomous) bind(C, &
        name="SUNGpuIntegrator_SetAutonomous")
      import
      type(c_ptr), value :: g
      integer(c_int), value :: autonomous
      integer(c_int) :: FSUNGpuIntegrator_SetAutonomous
    end function

    function FSUNGpuIntegrator_SetJacobianReuse(g, max_steps, max_growth) bind(C, &
        name="SUNGpuIntegrator_SetJacobianReuse")
      import
      type(c_ptr), value :: g
      integer(c_int), value :: max_steps
      real(c_double), value :: max_growth
      integer(c_int) :: FSUNGpuIntegrator_SetJacobianReuse
    end function

    function FSUNGpuIntegrator_SetPrecision(g, precision) bind(C, &
        name="SUNGpuIntegrator_SetPrecision")
      import
      type(c_ptr), value :: g
      integer(c_int), value :: precision
      integer(c_int) :: FSUNGpuIntegrator_SetPrecision
    end function

    function FSUNGpuIntegrator_SetUserData(g, user_data) bind(C, &
        name="SUNGpuIntegrator_SetUserData")
      import
      type(c_ptr), value :: g
      type(c_ptr), value :: user_data
      integer(c_int) :: FSUNGpuIntegrator_SetUserData
    end function

    function FSUNGpuIntegrator_SetMassMatrix(g, rowptr, colind, host_values) bind(C, &
        name="SUNGpuIntegrator_SetMassMatrix")
      import
      type(c_ptr), value :: g
      integer(sungpu_index), intent(in), optional :: rowptr(*)
      integer(sungpu_index), intent(in), optional :: colind(*)
      real(c_double), intent(in), optional :: host_values(*)
      integer(c_int) :: FSUNGpuIntegrator_SetMassMatrix
    end function

    function FSUNGpuIntegrator_SetOutputTimes(g, count, host_times) bind(C, &
        name="SUNGpuIntegrator_SetOutputTimes")
      import
      type(c_ptr), value :: g
      integer(c_int), value :: count
      real(c_double), intent(in) :: host_times(*)
      integer(c_int) :: FSUNGpuIntegrator_SetOutputTimes
    end function

    function FSUNGpuIntegrator_SetStops(g, count, host_times, host_doses) bind(C, &
        name="SUNGpuIntegrator_SetStops")
      import
      type(c_ptr), value :: g
      integer(c_int), value :: count
      real(c_double), intent(in) :: host_times(*)
      real(c_double), intent(in), optional :: host_doses(*)
      integer(c_int) :: FSUNGpuIntegrator_SetStops
    end function

    function FSUNGpuIntegrator_SetEvents(g, count, events, functions, records) bind(C, &
        name="SUNGpuIntegrator_SetEvents")
      import
      type(c_ptr), value :: g
      integer(c_int), value :: count
      type(SUNGpuEvent), optional :: events(*)
      type(c_funptr), value :: functions
      integer(c_int), value :: records
      integer(c_int) :: FSUNGpuIntegrator_SetEvents
    end function

    function FSUNGpuIntegrator_SetEventUnknowns(g, host_flags) bind(C, &
        name="SUNGpuIntegrator_SetEventUnknowns")
      import
      type(c_ptr), value :: g
      integer(c_int), intent(in), optional :: host_flags(*)
      integer(c_int) :: FSUNGpuIntegrator_SetEventUnknowns
    end function

    function FSUNGpuIntegrator_SetSensitivities(g, count, dfdp, jacobian_derivatives, host_scales) &
        bind(C, name="SUNGpuIntegrator_SetSensitivities")
      import
      type(c_ptr), value :: g
      integer(c_int), value :: count
      type(c_funptr), value :: dfdp
      type(c_funptr), value :: jacobian_derivatives
      real(c_double), intent(in) :: host_scales(*)
      integer(c_int) :: FSUNGpuIntegrator_SetSensitivities
    end function

    function FSUNGpuIntegrator_SetArrayMemory(g, memory) bind(C, &
        name="SUNGpuIntegrator_SetArrayMemory")
      import
      type(c_ptr), value :: g
      integer(c_int), value :: memory
      integer(c_int) :: FSUNGpuIntegrator_SetArrayMemory
    end function

    function FSUNGpuIntegrator_SetLayout(g, layout) bind(C, name="SUNGpuIntegrator_SetLayout")
      import
      type(c_ptr), value :: g
      integer(c_int), value :: layout
      integer(c_int) :: FSUNGpuIntegrator_SetLayout
    end function

    function FSUNGpuIntegrator_SetStream(g, cuda_stream) bind(C, &
        name="SUNGpuIntegrator_SetStream")
      import
      type(c_ptr), value :: g
      type(c_ptr), value :: cuda_stream
      integer(c_int) :: FSUNGpuIntegrator_SetStream
    end function

    function FSUNGpuIntegrator_SetMemoryHelper(g, helper) bind(C, &
        name="SUNGpuIntegrator_SetMemoryHelper")
      import
      type(c_ptr), value :: g
      type(c_ptr), value :: helper
      integer(c_int) :: FSUNGpuIntegrator_SetMemoryHelper
    end function

    function FSUNGpuIntegrator_SetMemoryLimit(g, bytes) bind(C, &
        name="SUNGpuIntegrator_SetMemoryLimit")
      import
      type(c_ptr), value :: g
      integer(c_size_t), value :: bytes
      integer(c_int) :: FSUNGpuIntegrator_SetMemoryLimit
    end function

    function FSUNGpuIntegrator_SetProgress(g, progress, user_data) bind(C, &
        name="SUNGpuIntegrator_SetProgress")
      import
      type(c_ptr), value :: g
      type(c_funptr), value :: progress
      type(c_ptr), value :: user_data
      integer(c_int) :: FSUNGpuIntegrator_SetProgress
    end function

    function FSUNGpuIntegrator_GetStatistics(g, statistics) bind(C, &
        name="SUNGpuIntegrator_GetStatistics")
      import
      type(c_ptr), value :: g
      type(SUNGpuStatistics), intent(inout) :: statistics
      integer(c_int) :: FSUNGpuIntegrator_GetStatistics
    end function

    function FSUNGpuIntegrator_GetPattern(g, rowptr, colind) bind(C, &
        name="SUNGpuIntegrator_GetPattern")
      import
      type(c_ptr), value :: g
      type(c_ptr), intent(inout) :: rowptr
      type(c_ptr), intent(inout) :: colind
      integer(c_int) :: FSUNGpuIntegrator_GetPattern
    end function
  end interface

contains

  function FSUNGpuIntegrator_StatusText(status) result(answer)
    integer(c_int), value :: status
    character(len=:), allocatable :: answer
    interface
      function in_c(status) bind(C, name="SUNGpuIntegrator_StatusText")
        import
        integer(c_int), value :: status
        type(c_ptr) :: in_c
      end function
    end interface
    call sungpu_copy_text(in_c(status), answer)
  end function
end module fsungpu_integrator_mod
