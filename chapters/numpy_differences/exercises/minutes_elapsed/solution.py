"""The subtraction is exact in int32, and leaves small numbers, where float32 is finely spaced."""

def minutes_elapsed(timestamps):
    return (timestamps - timestamps[0]) / 60
