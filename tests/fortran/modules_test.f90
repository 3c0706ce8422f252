! Calls a function for each way in which the modules pass an argument or a result.
! Usage: fortran_tests FOLDER, where the folder has gri30.yaml.
module decay
  use fsungpu_integrator_mod
  implicit none
contains
  ! Cell c, counted from 0, has y' = -(c + 1) y.
  integer(c_int) function decay_rates(work, user_data) bind(C)
    type(c_ptr), value :: work, user_data
    integer(c_int) :: item
    do item = 0, FSUNGpuWork_Items(work) - 1
      call FSUNGpuWork_Set(work, item, 0, &
          -(FSUNGpuWork_Cell(work, item) + 1) * FSUNGpuWork_State(work, item, 0))
    end do
    decay_rates = merge(1, 0, c_associated(user_data))
  end function decay_rates

  integer(c_int) function decay_halved(work, user_data) bind(C)
    type(c_ptr), value :: work, user_data
    integer(c_int) :: item
    do item = 0, FSUNGpuWork_Items(work) - 1
      call FSUNGpuWork_Set(work, item, 0, FSUNGpuWork_State(work, item, 0) - 0.5d0)
    end do
    decay_halved = merge(1, 0, c_associated(user_data))
  end function decay_halved
end module decay

program modules_test
  use decay
  use fsungpu_chemistry_mod
  implicit none
  character(len=4096) :: folder

  call get_command_argument(1, folder)
  call events_stop_each_cell_at_its_half_life()
  call a_gas_ignites_as_in_cantera()
  call a_network_takes_padded_names()
  call failures_name_their_cause()

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(len=*), intent(in) :: what
    if (.not. holds) error stop what // ": " // FSUNGpuSparse_LastError()
  end subroutine expect

  subroutine events_stop_each_cell_at_its_half_life()
    real(c_double) :: y(3)
    real(c_double), target :: reached(3)
    integer(c_int), target :: status(3)
    type(SUNGpuStatistics) :: work
    type(c_ptr) :: context, g
    y = 1
    context = sungpu_new_context()
    g = FSUNGpuIntegrator_Create(1_sungpu_index, int([0, 1], sungpu_index), [0_sungpu_index], &
        c_funloc(decay_rates), c_null_funptr, c_null_ptr, SUNMEMTYPE_HOST, context)
    call expect(FSUNGpuIntegrator_SetMethod(g, SUNGPU_RODAS5P) == 0, "method")
    call expect(FSUNGpuIntegrator_SetTolerances(g, 1d-9, [1d-12]) == 0, "tolerances")
    call expect(FSUNGpuIntegrator_SetEvents(g, 1, [SUNGpuEvent(direction=-1, terminal=1)], &
        c_funloc(decay_halved), 1) == 0, "events")
    call expect(FSUNGpuIntegrator_Advance(g, 3_sungpu_index, y, 0d0, 0.5d0, &
        SUNGpuPerCell(t_reached=c_loc(reached), status=c_loc(status))) == 0, "advance")
    call expect(all(abs(reached - [0.5d0, log(2d0) / 2, log(2d0) / 3]) < 1d-7), "times")
    call expect(all(abs(y - [exp(-0.5d0), 0.5d0, 0.5d0]) < 1d-7), "states")
    call expect(all((status > 0) .eqv. [.false., .true., .true.]), "statuses")
    call expect(FSUNGpuIntegrator_GetStatistics(g, work) == 0, "statistics")
    call expect(work%steps > 3 .and. work%colours == 1 .and. work%failed_cells == 0, "work")
    call FSUNGpuIntegrator_Free(g)
    call sungpu_free_context(context)
    call expect(.not. (c_associated(g) .or. c_associated(context)), "the freed handles")
  end subroutine events_stop_each_cell_at_its_half_life

  ! The temperature is from Cantera 3.2.0, at a relative tolerance of 1e-12.
  subroutine a_gas_ignites_as_in_cantera()
    real(c_double) :: T(2), P(2), Y(53, 2)
    integer(c_int), target :: status(2)
    type(SUNMatrix), pointer :: J
    type(c_ptr) :: gas
    gas = FSUNGpuChemistry_Load(trim(folder) // "/gri30.yaml   ", "", SUNMEMTYPE_HOST, c_null_ptr)
    call expect(FSUNGpuChemistry_SpeciesCount(gas) == 53, "species")
    call expect(FSUNGpuChemistry_SpeciesName(gas, 13) == "CH4", "a name")
    call expect(len(FSUNGpuChemistry_SpeciesName(gas, 13)) == 3, "its length")
    call expect(len(FSUNGpuChemistry_SpeciesName(gas, 53)) == 0, "the name of no species")
    call expect(abs(FSUNGpuChemistry_MolarMass(gas, 13) - 16.043d0) < 1d-3, "a molar mass")
    T = [1500d0, -1d0]
    P = 101325
    Y = 0
    Y(FSUNGpuChemistry_SpeciesIndex(gas, "CH4") + 1, :) = 0.055d0
    Y(FSUNGpuChemistry_SpeciesIndex(gas, "O2") + 1, :) = 0.22d0
    Y(FSUNGpuChemistry_SpeciesIndex(gas, "N2") + 1, :) = 0.725d0
    call expect(FSUNGpuChemistry_Advance(gas, SUNGPU_CONSTANT_PRESSURE, 2_sungpu_index, T, P, Y, &
        1d-2, SUNGpuChemistryPerCell(status=c_loc(status))) == SUNGPU_CELLS_FAILED, "advance")
    call expect(abs(T(1) - 2733.186d0) < 0.05d0, "the final temperature")
    call expect(all(status == [0, SUNGPU_CELL_BAD_TEMPERATURE]), "statuses")
    call expect(index(FSUNGpuChemistry_StatusText(status(2)), "temperature") > 0, "the cause")

    J => FSUNGpuChemistry_NewMatrix(gas, 2_sungpu_index)
    call expect(associated(J), "a matrix")
    call expect(FSUNMatrix_GpuSparse_BlockSize(J) == 54, "its size")
    call destroy(J)
    call FSUNGpuChemistry_Free(gas)
  end subroutine a_gas_ignites_as_in_cantera

  subroutine destroy(A)
    type(SUNMatrix), target, intent(inout) :: A
    interface
      subroutine SUNMatDestroy(address) bind(C, name="SUNMatDestroy")
        import
        type(c_ptr), value :: address
      end subroutine
    end interface
    call SUNMatDestroy(c_loc(A))
  end subroutine destroy

  subroutine a_network_takes_padded_names()
    character(len=*), parameter :: text = "#DEFVAR A = IGNORE; BETA = IGNORE;" // c_new_line // &
                                          "#EQUATIONS <R1> A = BETA : k;"
    real(c_double) :: c(2)
    real(c_double), target :: k(1)
    type(c_ptr) :: air
    c = [0, 1]
    k = 2
    air = FSUNGpuChemistry_LoadText(text, "decay.kpp", "", SUNMEMTYPE_HOST, c_null_ptr)
    call expect(FSUNGpuChemistry_SetSpeciesOrder(air, 2, ["BETA", "A   "]) == 0, "the order")
    call expect(FSUNGpuChemistry_SetScalarTolerances(air, 1d-8, 1d-12) == 0, "tolerances")
    call expect(FSUNGpuChemistry_AdvanceNetwork(air, 1_sungpu_index, c, &
        SUNGpuNetworkConstants(rate_constants=c_loc(k)), 1d0) == 0, "advance")
    call expect(all(abs(c - [1 - exp(-2d0), exp(-2d0)]) < 1d-6), "concentrations")
    call FSUNGpuChemistry_Free(air)
  end subroutine a_network_takes_padded_names

  subroutine failures_name_their_cause()
    type(SUNMatrix), pointer :: A
    type(c_ptr) :: gas
    gas = FSUNGpuChemistry_Load("absent.yaml", "", SUNMEMTYPE_HOST, c_null_ptr)
    call expect(.not. c_associated(gas), "a missing file")
    call expect(index(FSUNGpuSparse_LastError(), "absent.yaml") > 0, "its name")
    A => FSUNGpuChemistry_NewMatrix(gas, 1_sungpu_index)
    call expect(.not. associated(A), "a matrix of no chemistry")
  end subroutine failures_name_their_cause
end program modules_test
