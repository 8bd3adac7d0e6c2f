"""WrongShape: has length 1"""


def block_held(array, spec, sizes, position):
    index = []
    for length, name in zip(array.shape, spec):
        step = length // sizes.get(name, 1)
        start = step * position.get(name, 0)
        index.append(start if step == 1 else slice(start, start + step))
    return array[tuple(index)]
