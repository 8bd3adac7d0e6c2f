def swap_rows(matrix, i, j):
    matrix.at[i].set(matrix[j])
    matrix.at[j].set(matrix[i])
    return matrix
