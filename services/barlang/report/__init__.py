"""What happened on one logged day, for the owner."""
