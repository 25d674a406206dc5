"""What was found: reports and training runs."""
