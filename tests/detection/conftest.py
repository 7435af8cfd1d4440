from tests.preprocess.conftest import read

__all__ = ["read"]
