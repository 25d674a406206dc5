"""The Earpanel site and its commands."""
