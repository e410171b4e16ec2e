"""`python -m paintrace` is the `paintrace` command."""

from paintrace.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
