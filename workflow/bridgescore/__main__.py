"""`python -m bridgescore` is the `bridgescore` command."""

import sys

from bridgescore.cli import main

sys.exit(main())
