"""`python -m purert`"""

import sys

from purert.commands import main

if __name__ == "__main__":
    sys.exit(main())
