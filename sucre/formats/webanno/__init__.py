"""WebAnno TSV 3, as WebAnno and INCEpTION write it."""
