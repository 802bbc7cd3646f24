"""Published methods that give a lower bound on the event time, behind the batched plug-in protocol."""
