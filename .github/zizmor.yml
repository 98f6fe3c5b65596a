rules:
  unpinned-uses:
    config:
      policies:
        # By tag, which Dependabot keeps current.
        "*": ref-pin
  self-repository:
    # The self-test must run the checkout's own action.yml.
    ignore: [self-test.yml]
