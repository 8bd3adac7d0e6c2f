import jax


def running_cost(energy, prices):
    hour = 0

    def pay(total, used):
        nonlocal hour
        total = total + used * prices[hour % len(prices)]
        hour += 1
        return total, total

    return jax.lax.scan(pay, 0.0, energy)[1]
