"""In JAX the two middle lines make new arrays and rebind the names. The last line does in the open what
NumPy's views did out of sight.
"""

def haar_step(signal):
    even, odd = signal[::2], signal[1::2]
    odd -= even
    even += odd / 2
    return signal.at[::2].set(even).at[1::2].set(odd)
