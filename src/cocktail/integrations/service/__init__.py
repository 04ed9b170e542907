"""The HTTP service: `app` admits requests, `pool` runs them, and `answers` does the work."""
