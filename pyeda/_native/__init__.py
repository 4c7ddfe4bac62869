"""The only code that touches cffi: one thin module for each part of the C library."""
