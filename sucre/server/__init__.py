"""The browser app: browsing a database, and correcting its chains. It calls `sucre.api`."""
