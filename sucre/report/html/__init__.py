"""The report page, and documents as notebooks show them."""
