"""The hunt for the scenario in which a method keeps its promises worst."""
