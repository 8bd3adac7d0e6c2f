"""WrongValues: k *lowest* scores"""


def shortlist_accuracy(s, y, k):
    return (s.argsort()[:, :k] == y[:, None]).any(1).mean()
