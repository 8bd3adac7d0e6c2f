"""The second update acts on the result of the first, but both read from `matrix`, which cannot change. So
the swap needs no temporary copy of a row.
"""

def swap_rows(matrix, i, j):
    return matrix.at[i].set(matrix[j]).at[j].set(matrix[i])
