"""Published rivals: KSP, and the methods that give only a lower bound on the event time."""
