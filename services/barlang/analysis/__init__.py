"""What is learnt from days and logs, and how it is shown."""
