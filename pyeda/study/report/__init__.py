"""The report: each study writes a chapter, and one page binds them."""
