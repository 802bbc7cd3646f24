import numpy as np


def leaves(codes, target, least_rows, least_evidence, depth=3):
    """Each row's leaf, by trying every cut of every column on the rows themselves."""
    if not depth or not len(target):
        return np.zeros(len(target), int)
    best, right = least_evidence, np.zeros(len(target), bool)
    for column in codes.T:
        for cut in np.unique(column):
            side = column > cut
            if min(side.sum(), (~side).sum()) >= least_rows:
                evidence = len(target) * np.corrcoef(side, target)[0, 1] ** 2
                if evidence > best * (1 + 1e-9):
                    best, right = evidence, side
    leaf = right * 2 ** (depth - 1)
    for side in (right, ~right):
        leaf[side] += leaves(codes[side], target[side], least_rows, least_evidence, depth - 1)
    return leaf
