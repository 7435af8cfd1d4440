"""Jobs that span stages. The commands and the Python API are both thin over these."""
