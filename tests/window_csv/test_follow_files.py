"""--follow with a checkpoint, from a file that grows to an --output."""

import random
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

from program import PROGRAM, ProgramTest, readings, run

SUMS = "--window tumbling:1h --agg sum --follow"


class Files(ProgramTest):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.feed, self.results, self.state = (Path(folder.name, name) for name in ("in", "out", "state"))
        self.files = f"{self.feed} --output {self.results} --checkpoint {self.state}"

    def follow(self, text, arguments=SUMS):
        """Gives what it says on standard error."""
        self.feed.write_bytes(text.encode())
        done = run(f"{self.files} {arguments}")
        self.assertEqual((done.returncode, done.stdout), (0, b""), done.stderr)
        return done.stderr.decode()

    def sums(self):
        return [line.split(",")[2] for line in self.results.read_text().splitlines()[1:]]

    def test_a_file_may_be_cut_at_any_byte(self):
        query = "--by key --window tumbling:1d --agg sum --follow"
        head = "\ufeffTitle\r\nkey;timestamp;value\r\n"
        rows = 'a;31/01/2024;2,5\r\n\r\n"b\r\nc";01/02/2024;1,234\r \na;02/02/2024;"12"\n\na;03/02/2024;34'
        for size in range(len(rows)):
            self.follow(head + rows[:size], query)
        self.follow(head + rows, f"{query} --finish")
        self.assertEqual(self.results.read_bytes().decode(), self.output(query, head + rows))
        self.assertFalse(self.state.exists())

    def test_any_number_of_kills_ends_with_the_output_of_one_run(self):
        query = "--by key --time-unit s --window hopping:4s,2s --agg count,median --follow --lateness 3s"
        draw = random.Random(1)
        rows = [f"k{draw.randrange(5)},{row // 3 - draw.randrange(3)},{row % 97}\n" for row in range(3000)]
        head = "key,timestamp,value\n"
        command = [PROGRAM, *shlex.split(f"{self.files} {query}")]
        for count in range(100, len(rows), 100):
            self.feed.write_text(head + "".join(rows[:count]))
            before = self.results.stat().st_size if self.results.exists() else 0
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
                if count % 200 and before:  # just as it has written, and before it has saved that
                    while process.poll() is None and self.results.stat().st_size <= before:
                        time.sleep(0)
                else:
                    time.sleep(draw.random() / 30)
                process.kill()
            self.assertIn(process.returncode, (0, -9))
        self.follow(head + "".join(rows), f"{query} --finish")
        self.assertEqual(self.results.read_text(), self.output(query, head + "".join(rows)))

    def test_a_bad_row_is_met_again_until_it_is_mended(self):
        self.feed.write_text(readings(("11:00", 7), ("12:00", 1), ("12:10", "x")))
        for _ in range(2):
            self.assert_refused(f"{self.files} {SUMS}", "", "line 4")
        self.follow(readings(("11:00", 7), ("12:00", 1), ("12:10", 2)), f"{SUMS} --finish")
        self.assertEqual(self.sums(), ["7", "3"])

    def test_another_file_is_read_whole_after_the_last_one_s_unended_line(self):
        self.assertIn("line 3 has no line end", self.follow(readings(("11:00", 1), ("11:10", 2)).strip()))
        self.assertIn("another file", self.follow(readings(("11:20", 4)).strip()))
        self.follow(readings(("11:30", 8)), f"{SUMS} --finish")
        self.assertEqual(self.sums(), ["15"])

    def test_half_a_line_waits_while_the_next_file_has_no_row(self):
        old = readings(("11:00", 1), ("11:10", 1234))
        self.follow(old[:-3])
        self.follow(readings())
        self.follow(old, f"{SUMS} --finish")
        self.assertEqual(self.sums(), ["1235"])

    def test_wide_files_are_told_apart_by_their_times(self):
        for hour in (11, 12):
            self.follow("timestamp,value" + ",alarm" * 400 + f"\n2024-01-01 {hour}:00,1" + ",0" * 400 + "\n")
        self.assertEqual(self.sums(), ["1"])

    def test_a_run_after_the_finish_does_not_erase_the_results(self):
        self.follow(readings(("11:00", 7)), f"{SUMS} --finish")
        finished = self.results.read_text()
        for name in ("out.old", "out.old2"):
            self.assertIn(name, self.follow(readings(("12:00", 1)), f"{SUMS} --finish"))
        self.assertEqual(self.results.with_name("out.old").read_text(), finished)

    def test_another_clock_is_refused(self):
        self.follow("timestamp,seen,value\n2024-01-01,2024-01-02,1\n", f"{SUMS} --input-zone Asia/Tokyo")
        self.assert_refused(f"{self.files} {SUMS}", "", "--input-zone Asia/Tokyo")
        self.assert_refused(
            f"{self.files} {SUMS} --input-zone Asia/Tokyo --time seen", "", "--time timestamp"
        )

    def test_two_runs_do_not_share_a_checkpoint(self):
        arguments = f"--checkpoint {self.state} {SUMS}"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([PROGRAM, *shlex.split(arguments)], **pipes) as first:
            first.stdin.write(readings().encode())
            first.stdin.flush()
            first.stdout.readline()
            self.assert_refused(arguments, readings(), "another run")
        self.output(arguments, readings())
        self.assertEqual(list(self.state.parent.iterdir()), [self.state])

    def test_an_input_that_was_changed_is_refused(self):
        self.follow(readings(("11:00", 1), ("11:10", 2)))
        for changed in (readings(("11:00", 1)), readings(("11:00", 1), ("11:10", 3), ("11:20", 4))):
            self.feed.write_text(changed)
            self.assert_refused(f"{self.files} {SUMS}", "", "cut or changed before line 4")

    def test_an_output_that_was_changed_is_refused_and_a_new_one_gets_a_header(self):
        self.follow(readings(("11:00", 1), ("12:00", 2)))
        for changed in (self.results.read_text() + "mine\n", "my notes\n"):
            self.results.write_text(changed)
            self.assert_refused(f"{self.files} {SUMS}", "", "is not the output")
            self.assertEqual(self.results.read_text(), changed)
        self.results.unlink()
        self.follow(readings(("11:00", 1), ("12:00", 2)), f"{SUMS} --finish")
        self.assertEqual(self.sums(), ["2"])

    def test_other_statistics_need_a_new_output(self):
        self.follow(readings(("11:00", 1)))
        self.assert_refused(f"{self.files} {SUMS.replace('sum', 'sum,count')}", "", "has other columns")

    def test_a_first_run_replaces_the_output(self):
        self.results.write_text("old\n" * 99)
        self.follow(readings(("11:00", 1)), f"{SUMS} --finish")
        self.assertEqual(self.sums(), ["1"])
        self.output(f"--window tumbling:1h --agg sum --output {self.results}", readings(("11:00", 2)))
        self.assertEqual(self.sums(), ["2"])

    def test_the_output_is_no_other_file_of_the_run(self):
        self.feed.write_text(readings(("11:00", 1)))
        self.assert_refused(f"{self.feed} {SUMS} --output {self.feed}", "", "is the input")
        self.assert_refused(
            f"{SUMS} --output {self.state} --checkpoint {self.state}", "", "is the checkpoint"
        )
        self.assertEqual(self.feed.read_text(), readings(("11:00", 1)))
