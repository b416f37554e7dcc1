"""Runs pytest as a Spark application, so that the tests use the package that was shipped."""

import sys
from pathlib import Path

import pytest

if __name__ == "__main__":
    tests = Path(__file__).parent
    sys.path.append(str(tests.parent / "apps"))
    sys.exit(pytest.main([str(tests), "--quiet", "-p", "no:cacheprovider", *sys.argv[1:]]))
