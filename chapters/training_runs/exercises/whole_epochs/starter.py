import grain


def whole_epochs(source, batch_size, epochs, seed):
    ...
