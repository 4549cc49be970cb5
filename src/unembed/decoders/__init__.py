"""Vector and prefix to next-token scores."""
