"""CoNLL-2012, its variants with named columns, and SemEval-2010."""
