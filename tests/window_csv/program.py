"""Runs the window_csv that the environment variable WINDOW_CSV names."""

import csv
import io
import os
import shlex
import subprocess
import unittest
from pathlib import Path

PROGRAM = os.environ["WINDOW_CSV"]
ROOT = Path(__file__).resolve().parents[2]
SITES = ROOT / "examples/window_csv/sites.csv"

# Writes every row back as it was read.
ECHO = "--sample modulus:1"


def run(arguments, text=""):
    data = text if isinstance(text, bytes) else text.encode()
    return subprocess.run([PROGRAM, *shlex.split(arguments)], input=data, capture_output=True, check=False)


def readings(*rows):
    """A file of (time of day, value) rows on one day."""
    return "timestamp,value\n" + "".join(f"2024-01-01 {time},{value}\n" for time, value in rows)


class ProgramTest(unittest.TestCase):
    def output(self, arguments, text=""):
        done = run(arguments, text)
        self.assertEqual(done.returncode, 0, done.stderr.decode())
        return done.stdout.decode()

    def rows(self, arguments, text=""):
        return list(csv.DictReader(io.StringIO(self.output(arguments, text), newline="")))

    def column(self, name, arguments, text=""):
        return [row[name] for row in self.rows(arguments, text)]

    def assert_refused(self, arguments, text, *phrases):
        """The program fails cleanly, writes no result, and says each of the phrases."""
        done = run(arguments, text)
        self.assertIn(done.returncode, (1, 2))
        self.assertEqual(done.stdout, b"")
        for phrase in phrases:
            self.assertIn(phrase, done.stderr.decode())
