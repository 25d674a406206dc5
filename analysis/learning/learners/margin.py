"""The linear support vector machine of two classes, by a primal-dual interior-point method.

A step solves one system as large as the descriptors, so its time grows in line with the clips.
"""

import numpy as np

GAP = 1e-7


def widest_margin(x: np.ndarray, signs: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The slopes, then the intercept, that minimise half the squared slopes plus each row's cost
    times its hinge loss. `signs` are 1 and -1."""
    signed = signs[:, None] * np.column_stack([x, np.ones(len(x))])
    penalised = np.diag(np.append(np.ones(x.shape[1]), 0))
    # Rows: each multiplier and what it lacks of its cost; then the prices of those two bounds.
    state = np.array([costs / 2, costs / 2, np.ones(len(x)), np.ones(len(x))])
    intercept, infeasible = 0.0, 1.0
    for _ in range(100):
        room, prices = state[:2], state[2:]
        beta = room[0] @ signed
        imbalance, beta[-1] = beta[-1], intercept
        gap = np.vdot(room, prices) / room.size
        if gap < GAP and infeasible < GAP:
            break
        wanted, stiffness = 0.1 * gap / room, prices / room
        residual = 1 - signed @ beta + wanted[0] - wanted[1]
        give = 1 / (stiffness[0] + stiffness[1])
        pulled = signed.T * give
        right = pulled @ residual
        right[-1] += imbalance
        change = np.linalg.solve(pulled @ signed + penalised, right)
        move = np.multiply.outer([1, -1], give * (residual - signed @ change))
        step = np.concatenate([move, wanted - prices - stiffness * move])
        length = 0.99 / max(0.99, -(step / state).min())
        state += length * step
        intercept += length * change[-1]
        infeasible *= 1 - length
    return beta
