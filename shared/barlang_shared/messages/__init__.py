"""The whole contract between the services, and the form of the log."""
