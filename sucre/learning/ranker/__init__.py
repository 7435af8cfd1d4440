"""The default link scorer: a mention-ranking model in three stages."""
