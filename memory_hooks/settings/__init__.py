"""What the user keeps beside their memory: configuration, suppressions and the baseline."""
