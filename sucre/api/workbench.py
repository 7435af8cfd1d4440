"""The commands as the methods of one object."""

from sucre.api.data import DataMethods
from sucre.api.diagnosis import DiagnosisMethods
from sucre.api.features import FeatureMethods
from sucre.api.models import ModelMethods
from sucre.api.results import ResultMethods


class Workbench(DataMethods, FeatureMethods, ModelMethods, ResultMethods, DiagnosisMethods):
    """An open database. Each method is the command of its name, and takes its options.

    `db` is a SQLite file or a postgresql:// URL; by default SUCRE_DB, or else sucre.db. With
    `progress`, long work reports on standard error; without, notes go to the logger `sucre`.
    """
