def seconds_per_call(fn, x, repeats, clock):
    start = clock()
    for _ in range(repeats):
        fn(x)
    return (clock() - start) / repeats
