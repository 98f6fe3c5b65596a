"""`python -m memory_hooks`."""

import sys

from memory_hooks.cli import main

sys.exit(main())
