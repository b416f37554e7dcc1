"""Each window, aggregator and sampler, against answers worked out apart from the library."""

import csv
import random
import shlex
import statistics

from program import SITES, ProgramTest, readings

ORDERS = readings(("12:01", 1), ("12:04", 2), ("12:04", 3), ("12:08", 4), ("12:31", 5))
SIGNAL = readings(("00:00", 100), ("00:45", 300), ("01:15", 200))
ON_SITES = f"{shlex.quote(str(SITES))} --value value1 --by site"


class PerRow(ProgramTest):
    def test_no_arguments_run_on_the_bundled_file(self):
        given = list(csv.DictReader(SITES.read_text().splitlines()))
        rows = self.rows("")
        self.assertEqual(list(rows[0]), ["site", "timestamp", "avg", "median"])
        self.assertEqual(len(rows), 1000)
        self.assertEqual([round(float(row["median"]), 2) for row in rows[:3]], [56.26, 46.41, 54.31])
        for i, (row, source) in enumerate(zip(rows, given, strict=True)):
            self.assertEqual((row["site"], row["timestamp"]), (source["site"], source["timestamp"]))
            # The file is in order of site and time.
            near = [float(x["value1"]) for x in given[max(i - 5, 0) : i + 6] if x["site"] == row["site"]]
            self.assertAlmostEqual(float(row["avg"]), statistics.fmean(near), places=11)
            self.assertAlmostEqual(float(row["median"]), statistics.median(near), places=11)

    def test_frames(self):
        frames = {
            "rows:3": "3 6 9 12 9",
            "rows:-1,0": "1 3 5 7 9",
            "range:4min": "1 6 6 4 5",
            "range:-3min,4min": "6 10 10 4 5",
        }
        for frame, sums in frames.items():
            with self.subTest(frame):
                self.assertEqual(self.column("sum", f"--window {frame} --agg sum", ORDERS), sums.split())

    def test_rows_in_any_order_keep_their_order_and_their_answers(self):
        header, *lines = SITES.read_text().splitlines()
        order = random.Random(1).sample(range(len(lines)), len(lines))
        arguments = "--value value1 --by site --window rows:11 --agg median"
        in_order = self.rows(arguments, SITES.read_text())
        shuffled = self.rows(arguments, "\n".join([header, *(lines[i] for i in order)]))
        self.assertEqual(shuffled, [in_order[i] for i in order])


class PerWindow(ProgramTest):
    def test_a_calendar_s_range_is_in_dates_of_its_zone(self):
        text = "timestamp,value\n2024-01-15 12:00Z,1\n2024-02-02 12:00Z,2\n"
        for mark, total in (("", "1"), ("Z", "2")):
            window = f"calendar:month,from=2024-01-01{mark},to=2024-02-01{mark}"
            self.assertEqual(
                self.column("sum", f"--zone Europe/Berlin --window {window} --agg sum", text), [total]
            )

    def counts(self, window):
        rows = self.rows(f"--window {window} --agg count", ORDERS)
        return " ".join(f"{row['start'][11:16]}-{row['end'][11:16]}={row['count']}" for row in rows)

    def test_windows(self):
        windows = {
            "tumbling:10min": "12:00-12:10=4 12:30-12:40=1",
            "tumbling:10min --keep-empty": "12:00-12:10=4 12:10-12:20=0 12:20-12:30=0 12:30-12:40=1",
            "hopping:20min,10min": "11:50-12:10=4 12:00-12:20=4 12:20-12:40=1 12:30-12:50=1",
            "sliding:10min --min-rows 3": "11:54-12:04=3 11:58-12:08=4 12:01-12:11=3",
            "session:5min": "12:01-12:13=4 12:31-12:36=1",
            "session:5min,2min": "12:01-12:04=1 12:04-12:06=2 12:08-12:10=1 12:31-12:34=1",
            "snapshot --min-rows 2": "12:04-12:04=2",
        }
        for window, expected in windows.items():
            with self.subTest(window):
                self.assertEqual(self.counts(window), expected)

    def test_every_plain_aggregator(self):
        values = [4, 1, 7, 2, 6]
        text = readings(*((f"00:0{minute}", value) for minute, value in enumerate(values)))
        weights = [2**minute for minute in range(5)]
        expected = {
            "count": 5,
            "sum": 20,
            "avg": 4,
            "minimum": 1,
            "maximum": 7,
            "first_value": 4,
            "last_value": 6,
            "variance": statistics.variance(values),
            "stddev": statistics.stdev(values),
            "variance_pop": statistics.pvariance(values),
            "stddev_pop": statistics.pstdev(values),
            "median": 4,
            "mad": 2,
            "percentile_cont:0.9": 6.6,
            "percentile_disc:0.9": 7,
            "ewma:1min": sum(w * v for w, v in zip(weights, values, strict=True)) / sum(weights),
            "slope:1h": 60 * statistics.linear_regression(range(5), values).slope,
            "increase_own_rows": 1 + 6 + 2 + 4,
        }
        names = ",".join([*expected, "time_of_minimum", "time_of_maximum"])
        for window in ("tumbling:1h", "range:1h", "rows:9"):
            row = self.rows(f"--window {window} --agg {names}", text)[-1]
            for name, value in expected.items():
                self.assertAlmostEqual(float(row[name]), value, places=9, msg=f"{name} over {window}")
            self.assertEqual(row["time_of_minimum"], "2024-01-01 00:01:00")
            self.assertEqual(row["time_of_maximum"], "2024-01-01 00:02:00")

    def test_calendar_periods(self):
        periods = {
            "day": ("2024-05-15", "2024-05-16"),
            "week": ("2024-05-13", "2024-05-20"),
            "month": ("2024-05-01", "2024-06-01"),
            "3months": ("2024-04-01", "2024-07-01"),
            "year": ("2024-01-01", "2025-01-01"),
        }
        for period, (start, end) in periods.items():
            output = self.output(f"--window calendar:{period} --agg sum", "timestamp,value\n2024-05-15,1")
            self.assertEqual(output, f"start,end,sum\n{start} 00:00:00,{end} 00:00:00,1\n")

    def test_calendar_months_in_a_zone(self):
        text = "timestamp,value\n2024-02-29T23:30Z,1\n2024-03-31T21:59Z,2\n2024-03-31T22:00Z,4\n"
        self.assertEqual(
            self.output("--window calendar:month --zone Europe/Berlin --agg sum", text).splitlines()[1:],
            [
                "2024-03-01 00:00:00+01:00,2024-04-01 00:00:00+02:00,3",
                "2024-04-01 00:00:00+02:00,2024-05-01 00:00:00+02:00,4",
            ],
        )

    def test_a_zone_with_times_that_have_no_offset_is_ambiguous(self):
        arguments = "--window calendar:day --zone Asia/Tokyo --agg sum"
        text = "timestamp,value\n2024-01-01 20:00,1\n"
        self.assert_refused(arguments, text, "line 2", "--input-zone Asia/Tokyo")
        self.assert_refused(f"{arguments} --time-unit excel", "timestamp,value\n45323.5,1", "--input-zone")
        for zone, day in (("Asia/Tokyo", "01"), ("UTC", "02")):
            starts = self.column("start", f"{arguments} --input-zone {zone}", text)
            self.assertEqual(starts, [f"2024-01-{day} 00:00:00+09:00"])
        self.assertEqual(self.column("sum", "--window calendar:day --zone Etc/UTC --agg sum", text), ["1"])


class Signal(ProgramTest):
    def test_time_weighting(self):
        names = "twa_fill_forward,twa_linear,integral_fill_forward:1min,integral_linear:1min"
        rows = self.rows(f"--window tumbling:1h --agg {names}", SIGNAL)
        for row, expected in zip(
            rows, ([150, 218.75, 9000, 13125], [225, 206.25, 13500, 12375]), strict=True
        ):
            for name, value in zip(names.split(","), expected, strict=True):
                self.assertAlmostEqual(float(row[name]), value, places=9)

    def test_a_time_weighted_column_gives_every_column_the_empty_windows(self):
        text = "timestamp,value\n2024-01-01,1\n2024-01-03,3\n"
        for window in ("tumbling:1d", "calendar:day"):
            rows = self.rows(f"--window {window} --agg avg,twa_fill_forward,count", text)
            cells = [list(row.values())[2:] for row in rows]
            self.assertEqual(cells, [["1", "1", "1"], ["", "1", "0"], ["3", "3", "1"]])

    def test_resampling(self):
        expected = {
            "fill_forward": [100, 100, 300],
            "fill_backward": [100, 300, 200],
            "nearest": [100, 300, 300],
            "linear": [100, 700 / 3, 250],
            "max_neighbor": [100, 300, 300],
        }
        rows = self.rows(f"--window every:30min --agg {','.join(expected)}", SIGNAL)
        self.assertEqual([row["timestamp"][11:16] for row in rows], ["00:00", "00:30", "01:00"])
        for name, values in expected.items():
            for row, value in zip(rows, values, strict=True):
                self.assertAlmostEqual(float(row[name]), value, places=9, msg=name)

    def test_max_gap(self):
        grid = self.column("linear", "--window every:30min --agg linear --max-gap 30min", SIGNAL)
        self.assertEqual(grid, ["100", "", "250"])
        held = "--window tumbling:1h --agg twa_fill_forward --max-gap 15min"
        self.assertEqual(self.column("twa_fill_forward", held, SIGNAL), ["200", "200"])


class Sampling(ProgramTest):
    def test_modulus_and_head(self):
        self.assertEqual(self.column("value", "--sample modulus:2", ORDERS), ["2", "4"])
        self.assertEqual(self.column("value", "--sample head:2", ORDERS), ["1", "2"])

    def test_rows_are_sampled_before_they_are_windowed(self):
        self.assertEqual(
            self.column("sum", "--sample modulus:2 --window tumbling:1h --agg sum", ORDERS), ["6"]
        )

    def test_the_seed_decides_the_picks(self):
        for sampler, fewest, most in (("uniform:0.1", 60, 140), ("reservoir:100", 100, 100)):
            first, again, other = (self.rows(f"{ON_SITES} --sample {sampler} --seed {s}") for s in (1, 1, 2))
            self.assertEqual(first, again)
            self.assertNotEqual(first, other)
            self.assertTrue(fewest <= len(first) <= most, len(first))

    def test_universe_keeps_the_same_whole_keys_in_any_order(self):
        lines = [f"key{key},2024-01-01,1" for key in range(100)] * 2
        arguments = "--by key --sample universe:0.5"
        forward = self.column("key", arguments, "\n".join(["key,timestamp,value", *lines]))
        backward = self.column("key", arguments, "\n".join(["key,timestamp,value", *reversed(lines)]))
        self.assertEqual(forward, backward[::-1])
        self.assertEqual(len(forward), 2 * len(set(forward)))
        self.assertTrue(30 <= len(set(forward)) <= 70)
