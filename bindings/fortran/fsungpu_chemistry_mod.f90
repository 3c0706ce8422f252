! generate.py writes this file from the C headers, which document every name.
module fsungpu_chemistry_mod
  use fsungpu_integrator_mod
  implicit none

  integer(c_int), parameter :: SUNGPU_CELL_BAD_TEMPERATURE = -20
  integer(c_int), parameter :: SUNGPU_CELL_BAD_PRESSURE = -21
  integer(c_int), parameter :: SUNGPU_CELL_BAD_COMPOSITION = -22
  integer(c_int), parameter :: SUNGPU_CELL_BAD_ENERGY = -23
  integer(c_int), parameter :: SUNGPU_CELL_UNPHYSICAL = -24
  integer(c_int), parameter :: SUNGPU_CELL_UNBALANCED = -25
  integer(c_int), parameter :: SUNGPU_CELL_NO_MEMORY = -26

  type, bind(C) :: SUNGpuChemistryPerCell
    type(c_ptr) :: dt = c_null_ptr
    type(c_ptr) :: step = c_null_ptr
    type(c_ptr) :: t_reached = c_null_ptr
    type(c_ptr) :: status = c_null_ptr
    type(c_ptr) :: evaluations = c_null_ptr
    type(c_ptr) :: skip = c_null_ptr
    type(c_ptr) :: species_sources = c_null_ptr
    type(c_ptr) :: energy_source = c_null_ptr
    type(c_ptr) :: reserved(8) = c_null_ptr
  end type SUNGpuChemistryPerCell

  integer(c_int), parameter :: SUNGPU_CONSTANT_VOLUME = 0
  integer(c_int), parameter :: SUNGPU_CONSTANT_PRESSURE = 1

  integer(c_int), parameter :: SUNGPU_INTERNAL_ENERGY = 0
  integer(c_int), parameter :: SUNGPU_ENTHALPY = 1

  type, bind(C) :: SUNGpuNetworkConstants
    type(c_ptr) :: rate_constants = c_null_ptr
    type(c_ptr) :: fixed = c_null_ptr
  end type SUNGpuNetworkConstants

  interface
    subroutine FSUNGpuChemistry_Free(c) bind(C, name="SUNGpuChemistry_Free")
      import
      type(c_ptr), intent(inout) :: c
    end subroutine

    function FSUNGpuChemistry_Advance(c, reactor, ncells, T, P, Y, dt, per_cell) bind(C, &
        name="SUNGpuChemistry_Advance")
      import
      type(c_ptr), value :: c
      integer(c_int), value :: reactor
      integer(sungpu_index), value :: ncells
      real(c_double), intent(inout) :: T(*)
      real(c_double), intent(inout) :: P(*)
      real(c_double), intent(inout) :: Y(*)
      real(c_double), value :: dt
      type(SUNGpuChemistryPerCell), optional :: per_cell
      integer(c_int) :: FSUNGpuChemistry_Advance
    end function

    function FSUNGpuChemistry_AdvanceDensities(c, kind, ncells, densities, energy, T, dt, &
        per_cell) bind(C, name="SUNGpuChemistry_AdvanceDensities")
      import
      type(c_ptr), value :: c
      integer(c_int), value :: kind
      integer(sungpu_index), value :: ncells
      real(c_double), intent(inout) :: densities(*)
      real(c_double), intent(inout) :: energy(*)
      real(c_double), intent(inout), optional :: T(*)
      real(c_double), value :: dt
      type(SUNGpuChemistryPerCell), optional :: per_cell
      integer(c_int) :: FSUNGpuChemistry_AdvanceDensities
    end function

    function FSUNGpuChemistry_AdvanceNetwork(c, ncells, concentrations, constants, dt, per_cell) &
        bind(C, name="SUNGpuChemistry_AdvanceNetwork")
      import
      type(c_ptr), value :: c
      integer(sungpu_index), value :: ncells
      real(c_double), intent(inout) :: concentrations(*)
      type(SUNGpuNetworkConstants), optional :: constants
      real(c_double), value :: dt
      type(SUNGpuChemistryPerCell), optional :: per_cell
      integer(c_int) :: FSUNGpuChemistry_AdvanceNetwork
    end function

    function FSUNGpuChemistry_GetStatistics(c, statistics) bind(C, &
        name="SUNGpuChemistry_GetStatistics")
      import
      type(c_ptr), value :: c
      type(SUNGpuStatistics), intent(inout) :: statistics
      integer(c_int) :: FSUNGpuChemistry_GetStatistics
    end function

    function FSUNGpuChemistry_IsNetwork(c) bind(C, name="SUNGpuChemistry_IsNetwork")
      import
      type(c_ptr), value :: c
      integer(c_int) :: FSUNGpuChemistry_IsNetwork
    end function

    function FSUNGpuChemistry_SpeciesCount(c) bind(C, name="SUNGpuChemistry_SpeciesCount")
      import
      type(c_ptr), value :: c
      integer(c_int) :: FSUNGpuChemistry_SpeciesCount
    end function

    function FSUNGpuChemistry_FixedCount(c) bind(C, name="SUNGpuChemistry_FixedCount")
      import
      type(c_ptr), value :: c
      integer(c_int) :: FSUNGpuChemistry_FixedCount
    end function

    function FSUNGpuChemistry_MolarMass(c, k) bind(C, name="SUNGpuChemistry_MolarMass")
      import
      type(c_ptr), value :: c
      integer(c_int), value :: k
      real(c_double) :: FSUNGpuChemistry_MolarMass
    end function

    function FSUNGpuChemistry_ReactionCount(c) bind(C, name="SUNGpuChemistry_ReactionCount")
      import
      type(c_ptr), value :: c
      integer(c_int) :: FSUNGpuChemistry_ReactionCount
    end function

    function FSUNGpuChemistry_SetMethod(c, method) bind(C, name="SUNGpuChemistry_SetMethod")
      import
      type(c_ptr), value :: c
      integer(c_int), value :: method
      integer(c_int) :: FSUNGpuChemistry_SetMethod
    end function

    function FSUNGpuChemistry_SetScalarTolerances(c, rtol, atol) bind(C, &
        name="SUNGpuChemistry_SetScalarTolerances")
      import
      type(c_ptr), value :: c
      real(c_double), value :: rtol
      real(c_double), value :: atol
      integer(c_int) :: FSUNGpuChemistry_SetScalarTolerances
    end function

    function FSUNGpuChemistry_SetTolerances(c, rtol, host_atol) bind(C, &
        name="SUNGpuChemistry_SetTolerances")
      import
      type(c_ptr), value :: c
      real(c_double), value :: rtol
      real(c_double), intent(in) :: host_atol(*)
      integer(c_int) :: FSUNGpuChemistry_SetTolerances
    end function

    function FSUNGpuChemistry_SetMinTemperature(c, kelvin) bind(C, &
        name="SUNGpuChemistry_SetMinTemperature")
      import
      type(c_ptr), value :: c
      real(c_double), value :: kelvin
      integer(c_int) :: FSUNGpuChemistry_SetMinTemperature
    end function

    function FSUNGpuChemistry_SetMaxSteps(c, max_steps) bind(C, &
        name="SUNGpuChemistry_SetMaxSteps")
      import
      type(c_ptr), value :: c
      integer(c_int), value :: max_steps
      integer(c_int) :: FSUNGpuChemistry_SetMaxSteps
    end function

    function FSUNGpuChemistry_SetArrayMemory(c, memory) bind(C, &
        name="SUNGpuChemistry_SetArrayMemory")
      import
      type(c_ptr), value :: c
      integer(c_int), value :: memory
      integer(c_int) :: FSUNGpuChemistry_SetArrayMemory
    end function

    function FSUNGpuChemistry_SetLayout(c, layout) bind(C, name="SUNGpuChemistry_SetLayout")
      import
      type(c_ptr), value :: c
      integer(c_int), value :: layout
      integer(c_int) :: FSUNGpuChemistry_SetLayout
    end function

    function FSUNGpuChemistry_SetStream(c, cuda_stream) bind(C, name="SUNGpuChemistry_SetStream")
      import
      type(c_ptr), value :: c
      type(c_ptr), value :: cuda_stream
      integer(c_int) :: FSUNGpuChemistry_SetStream
    end function

    function FSUNGpuChemistry_SetMemoryHelper(c, helper) bind(C, &
        name="SUNGpuChemistry_SetMemoryHelper")
      import
      type(c_ptr), value :: c
      type(c_ptr), value :: helper
      integer(c_int) :: FSUNGpuChemistry_SetMemoryHelper
    end function

    function FSUNGpuChemistry_SetMemoryLimit(c, bytes) bind(C, &
        name="SUNGpuChemistry_SetMemoryLimit")
      import
      type(c_ptr), value :: c
      integer(c_size_t), value :: bytes
      integer(c_int) :: FSUNGpuChemistry_SetMemoryLimit
    end function

    function FSUNGpuChemistry_SetProgress(c, progress, user_data) bind(C, &
        name="SUNGpuChemistry_SetProgress")
      import
      type(c_ptr), value :: c
      type(c_funptr), value :: progress
      type(c_ptr), value :: user_data
      integer(c_int) :: FSUNGpuChemistry_SetProgress
    end function

    function FSUNGpuChemistry_Rates(c, ncells, states, constants, derivatives) bind(C, &
        name="SUNGpuChemistry_Rates")
      import
      type(c_ptr), value :: c
      integer(sungpu_index), value :: ncells
      real(c_double), intent(in) :: states(*)
      type(SUNGpuNetworkConstants), optional :: constants
      real(c_double), intent(inout) :: derivatives(*)
      integer(c_int) :: FSUNGpuChemistry_Rates
    end function

    function FSUNGpuChemistry_ReactionRates(c, ncells, states, constants, rates) bind(C, &
        name="SUNGpuChemistry_ReactionRates")
      import
      type(c_ptr), value :: c
      integer(sungpu_index), value :: ncells
      real(c_double), intent(in) :: states(*)
      type(SUNGpuNetworkConstants), optional :: constants
      real(c_double), intent(inout) :: rates(*)
      integer(c_int) :: FSUNGpuChemistry_ReactionRates
    end function

    function FSUNGpuChemistry_Jacobian(c, states, constants, J) bind(C, &
        name="SUNGpuChemistry_Jacobian")
      import
      type(c_ptr), value :: c
      real(c_double), intent(in) :: states(*)
      type(SUNGpuNetworkConstants), optional :: constants
      type(SUNMatrix), target :: J
      integer(c_int) :: FSUNGpuChemistry_Jacobian
    end function
  end interface

contains

  function FSUNGpuChemistry_Load(path, phase, memory, sunctx) result(answer)
    character(len=*), intent(in) :: path
    character(len=*), intent(in) :: phase
    integer(c_int), value :: memory
    type(c_ptr), value :: sunctx
    type(c_ptr) :: answer
    interface
      function in_c(path, phase, memory, sunctx) bind(C, name="SUNGpuChemistry_Load")
        import
        character(kind=c_char), intent(in) :: path(*)
        character(kind=c_char), intent(in) :: phase(*)
        integer(c_int), value :: memory
        type(c_ptr), value :: sunctx
        type(c_ptr) :: in_c
      end function
    end interface
    answer = in_c(trim(path) // c_null_char, trim(phase) // c_null_char, memory, sunctx)
  end function

  function FSUNGpuChemistry_LoadText(text, path, phase, memory, sunctx) result(answer)
    character(len=*), intent(in) :: text
    character(len=*), intent(in) :: path
    character(len=*), intent(in) :: phase
    integer(c_int), value :: memory
    type(c_ptr), value :: sunctx
    type(c_ptr) :: answer
    interface
      function in_c(text, path, phase, memory, sunctx) bind(C, name="SUNGpuChemistry_LoadText")
        import
        character(kind=c_char), intent(in) :: text(*)
        character(kind=c_char), intent(in) :: path(*)
        character(kind=c_char), intent(in) :: phase(*)
        integer(c_int), value :: memory
        type(c_ptr), value :: sunctx
        type(c_ptr) :: in_c
      end function
    end interface
    answer = in_c(trim(text) // c_null_char, trim(path) // c_null_char, trim(phase) // &
        c_null_char, memory, sunctx)
  end function

  function FSUNGpuChemistry_StatusText(status) result(answer)
    integer(c_int), value :: status
    character(len=:), allocatable :: answer
    interface
      function in_c(status) bind(C, name="SUNGpuChemistry_StatusText")
        import
        integer(c_int), value :: status
        type(c_ptr) :: in_c
      end function
    end interface
    call sungpu_copy_text(in_c(status), answer)
  end function

  function FSUNGpuChemistry_SpeciesName(c, k) result(answer)
    type(c_ptr), value :: c
    integer(c_int), value :: k
    character(len=:), allocatable :: answer
    interface
      function in_c(c, k) bind(C, name="SUNGpuChemistry_SpeciesName")
        import
        type(c_ptr), value :: c
        integer(c_int), value :: k
        type(c_ptr) :: in_c
      end function
    end interface
    call sungpu_copy_text(in_c(c, k), answer)
  end function

  function FSUNGpuChemistry_SpeciesIndex(c, name) result(answer)
    type(c_ptr), value :: c
    character(len=*), intent(in) :: name
    integer(c_int) :: answer
    interface
      function in_c(c, name) bind(C, name="SUNGpuChemistry_SpeciesIndex")
        import
        type(c_ptr), value :: c
        character(kind=c_char), intent(in) :: name(*)
        integer(c_int) :: in_c
      end function
    end interface
    answer = in_c(c, trim(name) // c_null_char)
  end function

  function FSUNGpuChemistry_ReactionEquation(c, r) result(answer)
    type(c_ptr), value :: c
    integer(c_int), value :: r
    character(len=:), allocatable :: answer
    interface
      function in_c(c, r) bind(C, name="SUNGpuChemistry_ReactionEquation")
        import
        type(c_ptr), value :: c
        integer(c_int), value :: r
        type(c_ptr) :: in_c
      end function
    end interface
    call sungpu_copy_text(in_c(c, r), answer)
  end function

  function FSUNGpuChemistry_ReactionLabel(c, r) result(answer)
    type(c_ptr), value :: c
    integer(c_int), value :: r
    character(len=:), allocatable :: answer
    interface
      function in_c(c, r) bind(C, name="SUNGpuChemistry_ReactionLabel")
        import
        type(c_ptr), value :: c
        integer(c_int), value :: r
        type(c_ptr) :: in_c
      end function
    end interface
    call sungpu_copy_text(in_c(c, r), answer)
  end function

  function FSUNGpuChemistry_SetSpeciesOrder(c, count, names) result(answer)
    type(c_ptr), value :: c
    integer(c_int), value :: count
    character(len=*), intent(in) :: names(count)
    type(sungpu_texts), target :: texts
    integer(c_int) :: answer
    interface
      function in_c(c, count, names) bind(C, name="SUNGpuChemistry_SetSpeciesOrder")
        import
        type(c_ptr), value :: c
        integer(c_int), value :: count
        type(c_ptr), intent(in) :: names(*)
        integer(c_int) :: in_c
      end function
    end interface
    call texts%set(names)
    answer = in_c(c, count, texts%addresses)
  end function

  function FSUNGpuChemistry_NewMatrix(c, ncells) result(answer)
    type(c_ptr), value :: c
    integer(sungpu_index), value :: ncells
    type(SUNMatrix), pointer :: answer
    type(c_ptr) :: address
    interface
      function in_c(c, ncells) bind(C, name="SUNGpuChemistry_NewMatrix")
        import
        type(c_ptr), value :: c
        integer(sungpu_index), value :: ncells
        type(c_ptr) :: in_c
      end function
    end interface
    address = in_c(c, ncells)
    answer => null()
    if (c_associated(address)) call c_f_pointer(address, answer)
  end function
end module fsungpu_chemistry_mod
