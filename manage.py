#!/usr/bin/env python
"""The same as the `earpanel` command."""

from annotate.cli.main import main

if __name__ == "__main__":
    main()
