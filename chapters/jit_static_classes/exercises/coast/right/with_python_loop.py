def coast(speeds, drag):
    for _ in range(100):
        speeds -= 0.01 * drag * speeds**2
    return speeds
