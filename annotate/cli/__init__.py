"""The `earpanel` command."""
