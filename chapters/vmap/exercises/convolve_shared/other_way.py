"""Add up k shifted copies of the whole batch, each scaled by one entry of the kernel."""

def convolve_shared(signals, kernel):
    count = signals.shape[1] - len(kernel) + 1
    return sum(kernel[j] * signals[:, j : j + count] for j in range(len(kernel)))
