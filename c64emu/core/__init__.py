"""The hardware, in a subset of Python that the build compiles to one extension (see `native`)."""
