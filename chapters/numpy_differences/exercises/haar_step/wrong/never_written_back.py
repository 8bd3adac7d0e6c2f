"""WrongValues: not views"""


def haar_step(signal):
    even, odd = signal[::2], signal[1::2]
    odd = odd.at[:].subtract(even)
    even = even.at[:].add(odd / 2)
    return signal
