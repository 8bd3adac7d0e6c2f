"""A sampler splits its key on each call but never stores the new one."""

from jax import random

KIND = "key-reuse"
SILENT = True


def broken():
    class Deck:
        def __init__(self, key):
            self.key = key

        def deal(self):
            _, sub = random.split(self.key)  # <- here
            return random.permutation(sub, 10)[:3]

    def evening(key):
        deck = Deck(key)
        return deck.deal(), deck.deal()

    return evening, (random.key(5),)


def fixed():
    class Deck:
        def __init__(self, key):
            self.key = key

        def deal(self):
            self.key, sub = random.split(self.key)
            return random.permutation(sub, 10)[:3]

    def evening(key):
        deck = Deck(key)
        return deck.deal(), deck.deal()

    return evening, (random.key(5),)
