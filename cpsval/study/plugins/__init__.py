"""Finding a method, reading what it declares, and checking its contract."""
