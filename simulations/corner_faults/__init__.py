"""How often the default run catches a wrong method, and how often it fails a right one."""
