"""The hour that comes twice: 02:00 to 03:00 in Berlin on 2024-10-27, which is 00:00 to 02:00 UTC."""

import tempfile

from program import ProgramTest, run

WHOLE = "--by key --input-zone Europe/Berlin --window rows:1 --agg sum"
LIVE = f"{WHOLE} --follow"


def file_of(rows):
    """Each row is a key and minutes after 00:00 UTC, which are also its value."""

    def on_the_wall(minutes):
        local = minutes + (120 if minutes < 60 else 60)
        return f"2024-10-27 {local // 60:02}:{local % 60:02}"

    return "key,timestamp,value\n" + "".join(f"{key},{on_the_wall(at)},{at}\n" for key, at in rows)


def every(step, keys="a", first=-60, last=180):
    return [(key, minutes) for minutes in range(first, last + 1, step) for key in keys]


class RepeatedHour(ProgramTest):
    def assert_right(self, arguments, rows, complete=True):
        found = self.rows(arguments, file_of(rows))
        self.assertTrue(len(found) == len(rows) if complete else found)
        for row in found:
            minutes = int(row["sum"]) % 1440
            self.assertEqual(row["timestamp"][11:16], f"{minutes // 60:02}:{minutes % 60:02}", row)

    def test_the_order_within_each_key_settles_it(self):
        for rows in (every(15, "ab"), every(60, "ab"), every(20, "aab"), every(15, first=0, last=119)):
            for name, ordered in (("by time", rows), ("by key", sorted(rows)), ("newest first", rows[::-1])):
                with self.subTest(name, rows=len(rows)):
                    self.assert_right(WHOLE, ordered)

    def test_two_rows_of_one_time_are_not_moved_apart_among_closer_rows(self):
        self.assert_refused(WHOLE, file_of([("a", -2), ("a", 17), ("a", 17)]), "happened twice")
        self.assert_right(WHOLE, [("a", minutes) for minutes in (-59, 0, 60, 121)])

    def test_a_date_alone_is_its_first_instant_where_the_clocks_change_at_midnight(self):
        for zone, day in (("America/Santiago", "2024-09-08"), ("America/Havana", "2024-11-03")):
            written = self.column(
                "timestamp", WHOLE.replace("Europe/Berlin", zone), f"key,timestamp,value\na,{day},1\n"
            )
            self.assertEqual(written, [f"{day} 04:00:00"])

    def test_a_date_that_a_later_cell_settles(self):
        text = "key,timestamp,value\n" + "a,03/11/2024 01:30,1\n" * 2 + "a,13/11/2024 01:30,1\n"
        written = self.column("timestamp", WHOLE.replace("Europe/Berlin", "America/New_York"), text)
        self.assertEqual(written[:2], ["2024-11-03 05:30:00", "2024-11-03 06:30:00"])

    def test_an_order_that_does_not_settle_it_names_the_line(self):
        unclear = {
            "never back": ([-30, 10, 40, 150], 3),
            "back twice": ([-30, 40, 70, 100, 65, 150], 3),
            "in no order": ([-30, 40, 70, -20], 3),
            "in two runs": ([-30, 40, 70, 150, -20, 45, 75, 160], 7),
        }
        for name, (times, line) in unclear.items():
            with self.subTest(name):
                self.assert_refused(WHOLE, file_of(("a", at) for at in times), f"line {line},", "twice")

    def test_a_feed(self):
        for rows in (
            every(15, "ab"),
            every(60, "ab"),
            every(20, "aab"),
            sorted([*every(10), ("rare", 10), ("rare", 80)], key=lambda row: row[1]),
        ):
            self.assert_right(LIVE, rows)
        self.assert_right(f"{LIVE} --lateness 2h", every(15, "ab"))
        self.assert_right(f"{LIVE} --lateness 5min", [("a", 55), ("b", 57), ("a", 61), ("b", 59), ("b", 62)])

    def test_a_feed_that_is_cut_within_the_hour(self):
        rows = every(15)
        with tempfile.TemporaryDirectory() as folder:
            self.assert_right(f"{LIVE} --checkpoint {folder}/state", rows[:8], complete=False)
            self.assert_right(f"{LIVE} --checkpoint {folder}/state --finish", rows[8:], complete=False)

    def test_a_feed_that_never_goes_back_names_the_line(self):
        self.assertIn(b"line 3 has a time", run(LIVE, file_of([("a", -30), ("a", 10), ("a", 150)])).stderr)
        self.assertEqual(run(LIVE, file_of(every(15))).stderr, b"")
