"""Example plug-ins for `cpsval validate --method`."""
