"""Work out a slice for each axis, and index once. A real shard keeps these as its `.index`."""

def block_held(array, spec, sizes, position):
    def run(length, name):
        if name is None:
            return slice(None)
        step = length // sizes[name]
        return slice(step * position[name], step * (position[name] + 1))

    return array[tuple(map(run, array.shape, spec))]
