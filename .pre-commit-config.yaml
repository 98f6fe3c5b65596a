# The project checks its own memory with the copy in this checkout, as the README's test command installs it.
repos:
  - repo: local
    hooks:
      - id: memory-hooks
        name: memory-hooks
        entry: .venv/bin/memory-hooks check --pre-commit
        language: system
        always_run: true
        require_serial: true
        verbose: true
