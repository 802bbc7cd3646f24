"""How often the default run catches a method that is wrong in one corner, and how often it fails a right one."""
