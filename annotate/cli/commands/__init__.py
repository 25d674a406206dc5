"""One module a command, named as it is typed, each with a click command called `command`.

`--help` loads them all, so each imports the heavy libraries inside its function.
"""
