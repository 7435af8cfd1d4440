"""The work behind the browser app: listing, editing and advising."""
