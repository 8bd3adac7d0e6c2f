"""No loop is needed, and `argmin` takes the first of a tie."""

def lowest_point(levels):
    return levels.min(), levels.argmin()
