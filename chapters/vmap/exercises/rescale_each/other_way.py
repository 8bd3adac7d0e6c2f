"""By hand, you name the axis to reduce, and keep it so that the results broadcast back."""

def rescale_each(signals):
    low = signals.min(axis=1, keepdims=True)
    high = signals.max(axis=1, keepdims=True)
    return (signals - low) / (high - low)
