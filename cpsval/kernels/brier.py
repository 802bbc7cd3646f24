"""The sums behind the Brier score."""

from cpsval.kernels.compile import Floats, Ints, kernel


@kernel
def add_squared_errors(survival: Floats, outlived: Ints, weight: Floats, alive: Floats, dead: Floats) -> None:
    """Add each row's squared errors to `alive` at the first `outlived` times, and, weighted, to `dead` at the rest."""
    for row in range(len(survival)):
        split, own_weight = outlived[row], weight[row]
        early, late, late_sums = survival[row, :split], survival[row, split : len(dead)], dead[split:]
        for column in range(len(early)):
            alive[column] += (1.0 - early[column]) ** 2
        if own_weight > 0.0:
            for column in range(len(late)):
                late_sums[column] += own_weight * late[column] ** 2
