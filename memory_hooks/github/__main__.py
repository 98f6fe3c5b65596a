"""What `action.yml` runs."""

import sys

from memory_hooks.github.action import main

sys.exit(main())
