"""One problem a file. Each defines `make(n, **options) -> Problem`; its name is the file's."""
