import json

import pytest

from sucre.corpus.errors import SucreError
from sucre.resolver.spec import VERSION, ResolverSpec

SPECS = [
    ResolverSpec(model="/a.sucre", digest="1", markables="detected", detector="learned", window=7),
    ResolverSpec(rules="rules-en", rules_digest="2", markables="detected", conventions=("names",)),
    ResolverSpec(model="en", rules="/r.fdl", markables="gold", prune=False, admit="m1.words > 1"),
    ResolverSpec(scores="/s.csv", digest="3", markables="gold", threshold=-2.5, all_links=True),
]


@pytest.mark.parametrize("spec", SPECS)
def test_a_spec_comes_back_whole_from_its_json(spec):
    record = json.loads(json.dumps(spec.to_record()))
    assert vars(ResolverSpec.from_record(record, spec.name)) == vars(spec)


def test_a_file_is_known_by_its_digest():
    here = ResolverSpec(model="/here.sucre", digest="1")
    assert here == ResolverSpec(model="/there.sucre", digest="1")
    assert here != ResolverSpec(model="/here.sucre", digest="2")


def test_a_record_of_a_newer_release_is_refused():
    with pytest.raises(SucreError, match="newer release"):
        ResolverSpec.from_record(SPECS[0].to_record() | {"version": VERSION + 1}, None)
