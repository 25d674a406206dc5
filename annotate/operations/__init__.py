"""Running the site for real: limits, faults, health, logs and the secret key."""
