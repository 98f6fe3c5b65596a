# always_run: a commit that only deletes code passes no file, and can still break memory.
# verbose: shows findings below the threshold. A clean run prints nothing.
# No `files`: the tool knows which files are memory, including those of its own `include`.
- id: memory-hooks
  name: memory-hooks
  description: Every memory rule, in one process.
  entry: memory-hooks check --pre-commit
  language: python
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: verify-citations
  name: verify-citations
  description: Paths, links, symbols and commands that memory refers to.
  entry: memory-hooks verify-citations --pre-commit
  language: python
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: secret-scan
  name: secret-scan
  description: Tokens, keys and passwords in memory.
  entry: memory-hooks secret-scan --pre-commit
  language: python
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: budget
  name: budget
  description: Memory that is longer than its agent loads.
  entry: memory-hooks budget --pre-commit
  language: python
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: stale-numbers
  name: stale-numbers
  description: Numbers, versions and constants that are out of date.
  entry: memory-hooks stale-numbers --pre-commit
  language: python
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: structure
  name: structure
  description: Duplicate keys, the ontology graph, daily logs and lost text.
  entry: memory-hooks structure --pre-commit
  language: python
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
