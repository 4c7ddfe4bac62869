"""The studies: what the workflow's rules call. Nothing is imported here, so jobs start quickly."""
