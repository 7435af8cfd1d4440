"""Records: JSON Lines or CSV of ids and texts, each a document of running text."""
