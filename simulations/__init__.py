"""Studies and reproductions that use the public API."""
