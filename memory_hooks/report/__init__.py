"""One module for each format. They are given findings that are already redacted."""
