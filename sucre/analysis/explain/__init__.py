"""Why a markable was resolved as it was, and what a model has learned."""
