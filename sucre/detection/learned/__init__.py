"""The learned detector, which follows the annotation scheme of its training corpus."""
