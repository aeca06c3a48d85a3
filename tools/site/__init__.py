"""The web edition. docs/web-edition.md describes it."""
