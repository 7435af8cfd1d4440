"""The commands as the methods of one object."""

from sucre.api.analysis import AnalysisMethods
from sucre.api.corpora import CorpusMethods
from sucre.api.corrections import CorrectionMethods
from sucre.api.experiments import ExperimentMethods
from sucre.api.features import FeatureMethods
from sucre.api.models import ModelMethods


class Workbench(
    CorpusMethods,
    FeatureMethods,
    ModelMethods,
    AnalysisMethods,
    ExperimentMethods,
    CorrectionMethods,
):
    """An open database. Each method is the command of its name, and takes its options.

    `db` is a SQLite file or a postgresql:// URL; by default SUCRE_DB, or else sucre.db. With
    `progress`, long work reports on standard error; without, notes go to the logger `sucre`.
    """
