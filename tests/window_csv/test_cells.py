"""Numbers, times and keys: what is read, what is written, and what is refused."""

import random
import struct

from program import ECHO, ProgramTest


def values(*texts, separator=","):
    return f"timestamp{separator}value\n" + "".join(f'2024-01-01{separator}"{text}"\n' for text in texts)


def times(*texts):
    return "timestamp,value\n" + "".join(f'"{text}",1\n' for text in texts)


class Numbers(ProgramTest):
    def test_numbers_read_back_exactly(self):
        generator = random.Random(1)
        numbers = [struct.unpack("d", generator.randbytes(8))[0] for _ in range(2000)]
        numbers = [x for x in numbers if x == x] + [0.1, -0.0, float("inf"), float("-inf")]
        written = self.column("value", ECHO, values(*map(repr, numbers)))
        self.assertEqual([float(text).hex() for text in written], [x.hex() for x in numbers])

    def test_infinities_are_spelled_as_pandas_and_polars_read_them(self):
        self.assertEqual(self.column("value", ECHO, values("-inf", "inf")), ["-inf", "inf"])

    def test_missing_values_are_skipped_and_written_empty(self):
        text = values("", "NA", "NaN", "n/a", "NULL", "#N/A", "+4")
        self.assertEqual(self.column("value", ECHO, text), [""] * 6 + ["4"])
        self.assertEqual(self.column("count", "--window snapshot --agg count", text), ["1"])

    def test_a_bad_number_gives_its_line_column_and_text(self):
        for text in ("abc", "12 kg", "#DIV/0!", "1e999", "-1e-999", "+-1", "0x10"):
            with self.subTest(text):
                self.assert_refused(ECHO, values("1", text), "line 3", 'column "value"', f'"{text}"')

    def test_a_mark_that_may_group_thousands_needs_the_flag(self):
        self.assert_refused(ECHO, values("7", "1,234"), "line 3", '"1,234"', "--decimal")
        self.assert_refused(ECHO, values("1.234", separator=";"), "line 2", "--decimal")
        self.assert_refused(ECHO, values("1,234.5"), "line 2", "--decimal")
        self.assert_refused(ECHO, values("1,5", "1.234", separator=";"), "line 3", "line 2", "--decimal")

    def test_a_typographic_minus_and_spaces_between_thousands(self):
        text = values("\u2212300", "1\u00a0234,5", "\u22121\u202f234\u202f567", "12 345,678", separator=";")
        self.assertEqual(self.column("value", ECHO, text), ["-300", "1234.5", "-1234567", "12345.678"])
        self.assert_refused(ECHO, values("\u22121,234"), "line 2", "--decimal")
        for text in ("1 23", "12 34,5", "1 234,5 6"):
            self.assert_refused(ECHO, values(text), "line 2", f'"{text}"')

    def test_another_cell_can_settle_the_mark(self):
        self.assertEqual(self.column("value", ECHO, values("1,234", "2,5")), ["1.234", "2.5"])

    def test_the_flag_settles_the_mark(self):
        point, comma = f"{ECHO} --decimal point", f"{ECHO} --decimal comma"
        self.assertEqual(self.column("value", point, values("1,234", "-12,345.5")), ["1234", "-12345.5"])
        self.assertEqual(self.column("value", comma, values("1,234", "1.234.567,5")), ["1.234", "1234567.5"])
        self.assert_refused(point, values("1,5"), "line 2", "decimal point")


class Times(ProgramTest):
    def test_a_compact_date_and_a_no_break_space(self):
        text = "timestamp,value\n20240131,1\n2024-01-31 1:45\u202fPM,2\n2024-01-31 1:45\u00a0AM,3\n"
        wanted = [f"2024-01-31 {time}:00" for time in ("00:00", "13:45", "01:45")]
        self.assertEqual(self.column("timestamp", ECHO, text), wanted)
        self.assert_refused(ECHO, "timestamp,value\n20241301,1\n", "--time-unit")

    def test_a_range_of_times_is_no_offset(self):
        self.assert_refused(ECHO, "timestamp,value\n2024-01-31 22:00-23:00,1\n", "range of times")

    def test_spellings_of_one_instant(self):
        spellings = {
            "": [
                "2024-02-01 13:05:00",
                "2024-02-01T13:05",
                "2024-02-01T13:05:00.000Z",
                "2024-02-01 13:05:00 UTC",
                "2024-02-01T18:35:00+05:30",
                "2024-02-01 05:05:00 -0800",
                "2024-02-02T01:05:00+12",
                "20240201T130500Z",
                "20240201T1405+01",
                "20240201 130500.0",
                "2024-02-01 13:58:28+00:53:28",
                "2024-02-01T121132-005328",
                "2024/2/1 1:05 PM",
                "1 Feb 2024 13:05",
                "February 1, 2024 13:05",
            ],
            "--date-order dmy": ["01/02/2024 13:05", "1.2.2024 13:05:00"],
            "--date-order mdy": ["2/1/2024 1:05:00 pm"],
            "--time-unit s": ["1706792700", "1706792700.0"],
            "--time-unit ms": ["1706792700000"],
            "--time-unit ns": ["1706792700000000000"],
            "--time-unit excel": ["45323.5451388889"],
            "--input-zone Europe/Berlin": ["2024-02-01 14:05", "2024-02-01 13:05Z"],
        }
        for flags, texts in spellings.items():
            with self.subTest(flags):
                written = self.column("timestamp", f"{ECHO} {flags}", times(*texts))
                self.assertEqual(written, ["2024-02-01 13:05:00"] * len(texts))

    def test_nanoseconds_and_times_before_1970_survive(self):
        texts = ["2024-02-29 23:59:59.999999999", "1969-12-31 23:59:59.250000000"]
        self.assertEqual(self.column("timestamp", ECHO, times(*texts)), texts)
        counted = self.column("timestamp", f"{ECHO} --time-unit s", times("1709251199.999999999", "-0.75"))
        self.assertEqual(counted, texts)

    def test_twelve_o_clock(self):
        written = self.column("timestamp", ECHO, times("2024-01-01 12:30 AM", "2024-01-01 12:30 PM"))
        self.assertEqual(written, ["2024-01-01 00:30:00", "2024-01-01 12:30:00"])

    def test_24_00_is_the_next_midnight(self):
        texts = times("2023-12-31 24:00", "20231231T240000Z", "2023-12-31T24:00:00.000+00:00")
        self.assertEqual(self.column("timestamp", ECHO, texts), ["2024-01-01 00:00:00"] * 3)
        local = self.column("timestamp", f"{ECHO} --input-zone Europe/Berlin", times("2024-03-31 24:00"))
        self.assertEqual(local, ["2024-03-31 22:00:00"])

    def test_an_ambiguous_time_names_the_line_and_the_flag(self):
        self.assert_refused(ECHO, times("2024-01-01", "01/02/2024"), "line 3", "--date-order")
        self.assert_refused(ECHO, times("1706792700"), "line 2", "--time-unit")
        self.assert_refused(f"{ECHO} --time-unit s", times("1706792700000"), "line 2", "--time-unit s")

    def test_a_day_above_twelve_settles_the_order_of_the_whole_column(self):
        def days(*texts):
            return [time[:10] for time in self.column("timestamp", ECHO, times(*texts))]

        self.assertEqual(
            days("01/02/2024", "31/01/2024", "3.2.2024"), ["2024-02-01", "2024-01-31", "2024-02-03"]
        )
        self.assertEqual(days("01/02/2024", "01/31/2024"), ["2024-01-02", "2024-01-31"])
        self.assertEqual(days("05/05/2024"), ["2024-05-05"])
        self.assert_refused(ECHO, times("31/01/2024", "01/31/2024"), "line 3", "day first", "line 2")
        self.assert_refused(ECHO, times("05/05/2024", "31 Jan 2024", "01/02/2024"), "line 4", "--date-order")
        self.assert_refused(f"{ECHO} --date-order mdy", times("31/01/2024"), "line 2", "not a date")

    def test_a_leap_second_is_the_next_day_s_first(self):
        texts = times("2016-12-31T23:59:60Z", "2017-01-01 05:29:60+05:30", "2017-01-01 00:59:60")
        written = self.column("timestamp", f"{ECHO} --input-zone Europe/Berlin", texts)
        self.assertEqual(written, ["2017-01-01 00:00:00"] * 3)

    def test_what_is_written_in_a_zone_is_right_and_reads_back(self):
        utc = ["1880-01-01 12:00:00", "2038-01-15 12:00:00", "2038-07-01 12:00:00", "2261-07-01 12:00:00"]
        local = self.column("timestamp", f"{ECHO} --zone Europe/Berlin --input-zone UTC", times(*utc))
        summer = "14:00:00+02:00"
        self.assertEqual(
            [time[11:] for time in local], ["12:53:28+00:53:28", "13:00:00+01:00", summer, summer]
        )
        self.assertEqual(self.column("timestamp", ECHO, times(*local)), utc)
        on_the_wall = times(*(time[:19] for time in local))
        self.assertEqual(self.column("timestamp", f"{ECHO} --input-zone Europe/Berlin", on_the_wall), utc)

    def test_a_calendar_keeps_summer_time_after_2037(self):
        (day,) = self.rows(
            "--window calendar:day --zone Europe/Berlin --agg count", times("2040-03-25 12:00Z")
        )
        self.assertEqual(
            (day["start"], day["end"]), ("2040-03-25 00:00:00+01:00", "2040-03-26 00:00:00+02:00")
        )

    def test_a_local_time_at_a_clock_change(self):
        local = f"{ECHO} --input-zone Europe/Berlin"
        self.assert_refused(local, times("2024-10-27 02:30"), "line 2", "twice")
        self.assert_refused(local, times("2024-03-31 02:30"), "line 2", "never")

    def test_a_bad_time_gives_its_line_column_and_text(self):
        bad = ["", "Total", "2023-02-29", "2024-13-01", "2024-01-01 24:01", "2024-01-01 10:00:60"]
        bad += ["2024-01-01 10:00 CET", "2024-01-01 13:00 PM", "9999-01-01", "1/2/24", "2024-01-01x"]
        bad += ["2024-01-01 23:59:61", "20241301T1200", "20240101T123", "20240101T1200:30", "2024-01-01 10"]
        for text in bad:
            with self.subTest(text):
                self.assert_refused(ECHO, times(text), "line 2", 'column "timestamp"', f'"{text}"')


class Keys(ProgramTest):
    def keys_written(self, keys):
        quoted = [key.replace('"', '""') for key in keys]
        text = "key,timestamp,value\n" + "".join(f'"{key}",2024-01-01,1\n' for key in quoted)
        return self.column("key", f"{ECHO} --by key", text)

    def test_keys_keep_their_text(self):
        keys = ["a,b", 'say "hi"', "two\nlines", " padded ", "", "007", "-5", "Zürich 東京", "a;=1+1"]
        self.assertEqual(self.keys_written(keys), keys)

    def test_a_formula_stays_text(self):
        keys = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1+1", "\t=1+1", "-inf"]
        self.assertEqual(self.keys_written(keys), ["'" + key for key in keys])

    def test_a_formula_in_the_header_stays_text(self):
        self.assertEqual(self.output(f"{ECHO} --by =A1", "=A1,timestamp,value\n"), "'=A1,timestamp,value\n")
