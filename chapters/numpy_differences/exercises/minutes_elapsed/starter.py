def minutes_elapsed(timestamps):
    minutes = timestamps / 60
    return minutes - minutes[0]
