"""WrongValues: single highest score"""


def shortlist_accuracy(s, y, k):
    return (s.argmax(1) == y).mean()
