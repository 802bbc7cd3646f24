from importlib import import_module

import pytest


@pytest.mark.parametrize("name", ["cpsval", "cpsval.study", "cpsval.audit"])
def test_every_public_name_loads_and_no_other(name):
    package = import_module(name)
    for public in package.__all__:
        assert package.__getattr__(public).__name__.rpartition(".")[2] == public
    with pytest.raises(AttributeError, match="nothing"):
        _ = package.nothing
