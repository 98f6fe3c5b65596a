"""Measurements. `docs/measurements.md` has their methods and results."""
