"""Makes `solve` differentiable in PyTorch. It is imported only for a tensor that asks for that."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import torch

from ._arrays import Array

if TYPE_CHECKING:
    from ._solve import Solution


class _WithGradients(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    """Passes on states whose derivatives by the inputs are already known."""

    @staticmethod
    def forward(ctx: Any, y: Array, has_cells: bool, *inputs_and_derivatives: Array) -> Array:
        ctx.has_cells = has_cells
        ctx.save_for_backward(*inputs_and_derivatives)
        return y.clone()

    @staticmethod
    @torch.autograd.function.once_differentiable  # type: ignore[misc, unused-ignore]
    def backward(ctx: Any, weights: Array) -> tuple[Array, ...]:
        gradients: list[Array] = [None, None]
        saved = ctx.saved_tensors
        for given, derivative in zip(saved[::2], saved[1::2], strict=True):
            # An output that the loss leaves out may be NaN, as after the end of a cell's interval.
            terms = torch.where(weights[..., None] != 0, weights[..., None] * derivative, 0)
            total = terms.flatten(int(ctx.has_cells), -2).sum(-2).sum_to_size(given.shape)
            gradients += [total.to(given.device, given.dtype), None]
        return tuple(gradients)


def solve_differentiably(solve: Callable[..., "Solution"], **arguments: Any) -> "Solution":
    """Integrates the sensitivities at once, so that the backward pass is only a product."""
    y0, params, asked = arguments["y0"], arguments["params"], arguments["gradients"]
    by_state, by_parameters = (getattr(given, "requires_grad", False) for given in (y0, params))
    wanted = by_parameters or asked in (True, "all"), by_state or asked in ("y0", "all")
    gradients = "all" if all(wanted) else True if wanted[0] else "y0"
    with torch.no_grad():
        out = solve(**(arguments | {"gradients": gradients}))

    pairs = [
        *([y0, out.dy_dy0] if by_state else []),
        *([params, out.dy_dp] if by_parameters else []),
    ]
    y = _WithGradients.apply(out.y, out.status.ndim == 1, *pairs)
    return replace(out, y=y, y_reached=y if out.y_reached is out.y else out.y_reached)
