"""Arrays of every library, type and layout, and the caller's stream."""

import numpy as np
import pytest
import sungpusparse as sgs
from models import TIGHT, decay
from numpy.testing import assert_allclose, assert_array_equal

Y0, RATES = np.arange(1.0, 7).reshape(3, 2), np.c_[[1.0, 2, 3]]


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int32])
def test_results_are_of_the_callers_kind(backend, library, dtype):
    y0, p = library.array(Y0.T.astype(dtype)).T, library.array(RATES.astype(dtype))
    out = sgs.solve(decay, y0, (0, 1), p, backend=backend, **TIGHT)
    assert_allclose(library.numpy(out.y), Y0 * np.exp(-RATES), 1e-8)
    assert_array_equal(library.numpy(out.status), 0)
    assert_array_equal(library.numpy(y0), Y0)
    assert_array_equal(library.numpy(p), RATES)


def test_every_result_and_mixed_arguments(backend, library):
    span, options = (library.array([0.0, 0, 0.5]), 1), {"t_eval": library.array([0.0, 1]), **TIGHT}
    options |= {"gradients": "all", "events": lambda t, y, p: t - 0.75, "backend": backend}
    out = sgs.solve(decay, [1, 2], span, library.array(RATES), **options)
    times = np.c_[[1, 1, 0.5]]
    y = np.exp(-RATES * times) * [1, 2]
    assert_allclose(library.numpy(out.y)[:, 1], y, 1e-7)
    assert np.isnan(library.numpy(out.y)[2, 0]).all()
    assert_allclose(library.numpy(out.dy_dp)[:, 1, :, 0], -times * y, 1e-7)
    assert_allclose(library.numpy(out.dy_dy0)[:, 1, 0, 0], y[:, 0], 1e-7)
    assert_allclose(library.numpy(out.t_event), 0.75)


def test_one_cell_and_none(backend, library):
    y0 = library.array([1.0, 2])
    one = sgs.solve(decay, y0, (0, 1), [1], backend=backend, **TIGHT)
    assert_allclose(library.numpy(one.y), np.exp(-1) * np.array([1, 2]), 1e-8)
    assert_array_equal(library.numpy(y0), [1, 2])
    assert one.status.shape == ()
    none = sgs.solve(decay, library.array(Y0[:0]), (0, 1), RATES[:0], t_eval=[1], backend=backend)
    assert library.numpy(none.y).shape == (0, 1, 2)


def test_complex_numbers_are_refused(library):
    with pytest.raises(TypeError, match="y0"):
        sgs.solve(decay, library.array(1j * Y0), (0, 1), RATES)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), offset=1).reshape(array.shape)


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.mark.parametrize(
    "variant",
    [
        read_only,
        unaligned,
        OnlyDlpack,
        np.asfortranarray,
        np.ndarray.tolist,
        lambda a: a.astype(">f8"),
        lambda a: a.astype(np.uint8),
        lambda a: a[::-1].copy()[::-1],
        lambda a: np.repeat(a, 2, axis=1)[:, ::2],
    ],
)
def test_numpys_layouts(backend, variant):
    usual = sgs.solve(decay, Y0, (0, 1), RATES, backend=backend)
    assert_array_equal(
        sgs.solve(decay, variant(Y0), (0, 1), variant(RATES), backend=backend).y, usual.y
    )
    lu = sgs.factor([0, 1, 2], [0, 1], variant(Y0), backend=backend)
    assert_allclose(lu.solve(variant(Y0)), 1)


def test_large_host_arrays_arrive_whole(backend):
    cells = 700_001
    y0, p = np.arange(2.0 * cells).reshape(-1, 2), np.arange(cells)[:, None] % 7
    out = sgs.solve(lambda t, y, p: [p[0], 0], y0, (0, 1e-3), p, backend=backend, rtol=1e-3, atol=1)
    assert_allclose(out.y, y0 + p * [1e-3, 0], 1e-13)


def test_jax_in_single_precision_is_refused():
    jax = pytest.importorskip("jax")
    with jax.enable_x64(False), pytest.raises(TypeError, match="y0.*jax_enable_x64"):
        sgs.solve(decay, jax.numpy.ones((1, 2)), (0, 1), [1])


def test_the_callers_stream_is_respected(gpu):
    """Each input is still being written when the call begins."""
    torch, cupy = pytest.importorskip("torch"), pytest.importorskip("cupy")
    for _ in range(3):
        for use_cupy in False, True:
            own = cupy.cuda.Stream(non_blocking=True)
            with own if use_cupy else torch.cuda.stream(torch.cuda.Stream()):

                def late(value, use_cupy=use_cupy, own=own):
                    stream = torch.cuda.ExternalStream(own.ptr) if use_cupy else None
                    with torch.cuda.stream(stream):
                        array = torch.zeros((1000, 1), dtype=torch.float64, device="cuda")
                        torch.cuda._sleep(20_000_000)
                        return (
                            cupy.from_dlpack(array.add_(value)) if use_cupy else array.add_(value)
                        )

                lu = sgs.factor([0, 1], [0], late(2))
                assert float(lu.solve(late(6)).min()) == 3
                assert float(lu.solve(late(8), transpose=True).min()) == 4
                y = sgs.solve(decay, late(1), (0, 1), late(1)).y
                assert_allclose([float(y.min()), float(y.max())], np.exp(-1), 1e-5)
