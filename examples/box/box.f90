! box.c as a model in the style of KPP would have it, with an array conc(nspecies, ncells).
! Usage: box_fortran examples/box/ozone.kpp
program box
  use, intrinsic :: iso_fortran_env, only: error_unit
  use fsungpu_chemistry_mod
  implicit none

  integer(sungpu_index), parameter :: ncells = 181
  integer, parameter :: nvar = 4, nfix = 2, nreact = 7, steps_per_day = 72
  integer, parameter :: ind_O3 = 1, ind_NO2 = 2, ind_NO = 3, indf_M = 1, indf_O2 = 2
  character(len=3), parameter :: spc_names(nvar + nfix) = ["O3 ", "NO2", "NO ", "O  ", "M  ", "O2 "]

  real(c_double) :: conc(nvar, ncells) = 0
  real(c_double), target :: fix(nfix, ncells), rconst(nreact, ncells), next_step(ncells) = 0
  character(len=4096) :: path
  type(c_ptr) :: air
  integer :: step, cell

  if (command_argument_count() /= 1) call fail("usage: box_fortran examples/box/ozone.kpp")
  call get_command_argument(1, path)
  if (FSUNGpuSparse_DeviceAvailable() /= 0) then
    print "(a)", "Running on the GPU."
    air = FSUNGpuChemistry_Load(path, "", SUNMEMTYPE_DEVICE, c_null_ptr)
  else
    print "(a)", "Running on the CPU."
    air = FSUNGpuChemistry_Load(path, "", SUNMEMTYPE_HOST, c_null_ptr)
  end if
  if (.not. c_associated(air)) call fail(FSUNGpuSparse_LastError())
  call check(FSUNGpuChemistry_SetSpeciesOrder(air, size(spc_names), spc_names))
  call check(FSUNGpuChemistry_SetArrayMemory(air, SUNMEMTYPE_HOST))
  call check(FSUNGpuChemistry_SetScalarTolerances(air, 1d-4, 1d0))

  conc(ind_O3, :) = 3d12
  conc(ind_NO2, :) = 2d9
  fix(indf_M, :) = 3.8d17
  fix(indf_O2, :) = 0.21d0 * fix(indf_M, :)
  do step = 1, 5 * steps_per_day / 2
    do cell = 1, ncells
      rconst(:, cell) = rate_constants(cell - 91, (step - 0.5d0) / steps_per_day)
    end do
    ! Each call starts with the steps at which the last one ended.
    call check(FSUNGpuChemistry_AdvanceNetwork(air, ncells, conc, &
        SUNGpuNetworkConstants(c_loc(rconst), c_loc(fix)), 86400d0 / steps_per_day, &
        SUNGpuChemistryPerCell(step=c_loc(next_step))))
  end do

  print "(a, /, a, 3a13)", "At noon on the third day, per cm^3:", "latitude", "O3", "NO2", "NO"
  do cell = 1, ncells, 30
    print "(i0, t9, 3es13.4e3)", cell - 91, conc([ind_O3, ind_NO2, ind_NO], cell)
  end do
  call FSUNGpuChemistry_Free(air)

contains

  ! box.c names the sources of these constants.
  function rate_constants(latitude, days) result(k)
    integer, intent(in) :: latitude
    real(c_double), intent(in) :: days
    real(c_double), parameter :: degree = acos(-1d0) / 180, tilt = 23.4d0 * degree
    real(c_double) :: k(nreact), north, sun, T
    north = latitude * degree
    sun = max(0d0, sin(north) * sin(tilt) - cos(north) * cos(tilt) * cos(360 * degree * days))
    T = 228 + 10 * sin(north)
    k = [5d-11 * sun, 8d-4 * sun, 1d-2 * sun, 6.0d-34 * (T / 300)**(-2.4d0), &
         8.0d-12 * exp(-2060 / T), 3.0d-12 * exp(-1500 / T), 5.1d-12 * exp(210 / T)]
  end function rate_constants

  subroutine check(code)
    integer(c_int), intent(in) :: code
    if (code /= 0) call fail(FSUNGpuSparse_LastError())
  end subroutine check

  subroutine fail(message)
    character(len=*), intent(in) :: message
    write (error_unit, "(a)") message
    error stop 1
  end subroutine fail
end program box
