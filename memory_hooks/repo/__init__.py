"""The facts: what the repository holds, and once held."""
