"""The playground: a page, and the same calls over HTTP."""
