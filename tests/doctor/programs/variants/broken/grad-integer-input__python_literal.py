"""A derivative is evaluated at the integer 3 instead of 3.0."""

from jax import grad as derivative

KIND = "grad-integer-input"
SILENT = False


def broken():
    def braking_distance(speed):
        return 0.08 * speed**2

    def margin(reaction):
        return reaction + derivative(braking_distance)(3)  # <- here

    return margin, (0.7,)


def fixed():
    def braking_distance(speed):
        return 0.08 * speed**2

    def margin(reaction):
        return reaction + derivative(braking_distance)(3.0)

    return margin, (0.7,)
