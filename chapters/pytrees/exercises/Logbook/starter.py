class Logbook(dict):
    def latest(self):
        return list(self.values())[-1]
