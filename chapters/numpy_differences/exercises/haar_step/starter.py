def haar_step(signal):
    even, odd = signal[::2], signal[1::2]
    odd -= even
    even += odd / 2
    return signal
