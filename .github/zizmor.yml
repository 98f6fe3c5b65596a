rules:
  unpinned-uses:
    config:
      policies:
        # By tag, which Dependabot keeps current.
        "*": ref-pin
