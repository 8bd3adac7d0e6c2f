import jax


def running_cost(energy, prices):
    def pay(carry, used):
        hour, total = carry
        jax.debug.callback(lambda hour: None, hour)
        total = total + used * prices[hour % len(prices)]
        return (hour + 1, total), total

    return jax.lax.scan(pay, (0, 0.0), energy)[1]
