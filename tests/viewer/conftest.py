from browser import browser, chromium  # noqa: F401
