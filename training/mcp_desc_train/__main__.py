"""For `accelerate launch -m mcp_desc_train`."""

import sys

from .cli import main

sys.exit(main())
