"""One table, saved in the ways that people save it."""

import subprocess
import tempfile
from pathlib import Path

from program import ECHO, PROGRAM, ProgramTest

PLAIN = "timestamp,site,value\n2024-01-01 00:00:00,a,1.5\n2024-01-01 00:05:00,b,-2.25\n"
EXPECTED = "site,timestamp,value\na,2024-01-01 00:00:00,1.5\nb,2024-01-01 00:05:00,-2.25\n"
BY_SITE = f"{ECHO} --by site"

SAME_TABLE = {
    "plain": PLAIN,
    "byte-order mark and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "CR alone": PLAIN.replace("\n", "\r"),
    "no final line end": PLAIN.rstrip(),
    "semicolons": PLAIN.replace(",", ";"),
    "semicolons and decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "tabs": PLAIN.replace(",", "\t"),
    "tabs and decimal commas": PLAIN.replace(",", "\t").replace(".", ","),
    "quotes": "".join('"' + line.replace(",", '","') + '"\n' for line in PLAIN.splitlines()),
    "spaces after separators": PLAIN.replace(",", ", "),
    "header case and spaces": PLAIN.replace("timestamp,site,value", ' TimeStamp , "SITE" ,Value '),
    "titles": 'Export of "timestamp, site\nvalue;2024\n"open\n\nsep=,\n' + PLAIN,
    "empty rows": PLAIN.replace("\n", "\n\n  \n,,\n"),
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "a name with a line break": (
        'id,"Temp\n(C)",created,timestamp,site,pressure,value,note\n'
        "1,9,2020-01-01,2024-01-01 00:00:00,a,7,1.5,\n2,9,2020-01-01,2024-01-01 00:05:00,b,7,-2.25,\n"
    ),
    "a header quoted in a title": '"Columns:\nvalue,site,timestamp\nin any order"\n' + PLAIN,
    "other columns": (
        'note,value,site,timestamp\n"two\nlines, ""quoted""",1.5,a,2024-01-01 00:00:00\n'
        '5" pipe,-2.25,b,2024-01-01 00:05:00\n'
    ),
}


class Layouts(ProgramTest):
    def test_every_layout_gives_the_same_table(self):
        for name, text in SAME_TABLE.items():
            with self.subTest(name):
                self.assertEqual(self.output(BY_SITE, text), EXPECTED)

    def test_rows_above_the_header_are_no_title(self):
        sorted_file = "east,2024-01-01,3\nsite,timestamp,value\nsouth,2024-01-01,2\n"
        self.assert_refused(BY_SITE, sorted_file, "line 1 is a row", "header is on line 2")
        self.assert_refused(f"{ECHO} --value a,b", "2024-01-01,,1\ntimestamp,a,b\n", "line 1 is a row")
        joined = "time,value\n2024-01-01,1\n\nSecond export\ntimestamp,value\n2024-01-02,4\n"
        self.assert_refused(ECHO, joined, "line 2 is a row")
        self.assertEqual(
            self.column("value", ECHO, "2024-01-31,Export\ntimestamp,value\n2024-01-02,4\n"), ["4"]
        )

    def test_a_missing_column_is_not_sought_in_a_padded_title(self):
        self.assert_refused(ECHO, "Report,\n,\nTime,Reading\n2024-01-31,1\n", 'line 3 has "Time", "Reading"')

    def test_an_unquoted_comma_does_not_cut_a_number_short(self):
        self.assert_refused(
            ECHO, "timestamp,value,note\n2024-01-01,1,234,\n2024-01-02,9,ok\n", "line 2", "1,234"
        )
        self.assert_refused(
            ECHO, "timestamp,value,note\n2024-01-01,9,ok\n2024-01-02,1,234,\n", "line 3", "1,234"
        )
        self.assert_refused(ECHO, "timestamp,value,\n2024-01-01,12,5,\n", "12,5 may be one number")
        self.assert_refused(ECHO, "timestamp,value,note\n2024-01-01,1,234.5,\n2024-01-02,9,\n", "1,234.5")
        spare_separators = "timestamp,value,count\n2024-01-01,1,234,\n2024-01-02,9,5,\n"
        self.assertEqual(self.column("value", ECHO, spare_separators), ["1", "9"])

    def test_one_column_s_decimal_mark_casts_doubt_on_another_s(self):
        both = "--value a,b --window snapshot --agg sum"
        self.assert_refused(both, "timestamp\ta\tb\n2024-01-01\t2,5\t1.234\n", '"1.234"', "--decimal")
        settled = "timestamp\ta\tb\n2024-01-01\t2,5\t1.234\n2024-01-02\t2\t1.5\n"
        self.assertEqual(self.column("b_sum", both, settled), ["1.234", "1.5"])

    def test_a_header_alone_gives_a_header(self):
        self.assertEqual(self.output("--window tumbling:1h --agg avg", "timestamp,value"), "start,end,avg\n")

    def test_letter_case_tells_columns_apart_when_it_must(self):
        self.assertEqual(self.column("value", ECHO, "timestamp,VALUE,value\n2024-01-01,1,2\n"), ["2"])

    def test_rows_across_the_reader_s_blocks(self):
        row = "2024-01-01,7," + "x" * 100_000
        text = "timestamp,value,note\r\n" + "\r\n".join([row] * 520)
        self.assertEqual(self.column("sum", "--window snapshot --agg sum", text), [str(7 * 520)])

    def test_a_long_file_is_written_back_in_order_with_its_lines_counted(self):
        rows = [f'1970-01-01 00:00:00,{row},"a\r\n""{row}"""\r\n' for row in range(25_000)]
        text = "timestamp,value,note\r\n" + "".join(rows)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "long.csv")
            file.write_bytes(text.encode())
            written = [(row["value"], row["note"]) for row in self.rows(f"{file} {ECHO} --by note")]
            self.assertEqual(written, [(str(row), f'a\r\n"{row}"') for row in range(25_000)])
            file.write_bytes((text + "never,1,a\r\n" + text).encode())
            self.assert_refused(f"{file} {ECHO}", "", "line 50002", '"never"')

    def test_the_longest_row(self):
        longest = "2024-01-01,7,".ljust(16 * 2**20, "x")
        self.assertEqual(self.column("value", ECHO, f"timestamp,value,note\n{longest}\n"), ["7"])
        self.assert_refused(ECHO, f"timestamp,value,note\n{longest}{'x' * 2**20}\n", "line 2", "16 MiB")

    def test_a_pipe_s_rows_are_read_as_they_come(self):
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen([PROGRAM, *ECHO.split()], **pipes) as program:
            program.stdin.write(b"timestamp,value\n2024-01-01,1\n2024-01-02,x\n")
            program.stdin.flush()
            self.assertEqual(program.wait(timeout=60), 1)
            self.assertIn(b"line 3", program.stderr.read())

    def test_a_column_whose_name_has_a_line_break(self):
        text = 'timestamp;"Temp\n(C)"\n2024-01-01;5\n'
        self.assertEqual(self.column("Temp\n(C)", f"{ECHO} --value 'Temp\n(C)'", text), ["5"])
        self.assert_refused(f"{ECHO} --value 'Temp\n(C)'", text + "x;1\n", "line 4")

    def test_a_missing_column_is_named_beside_those_that_exist(self):
        self.assert_refused(f"{ECHO} --by town", "Title\n" + PLAIN, '"town"', "line 2", '"site"', "--by")

    def test_two_columns_of_one_name(self):
        self.assert_refused(ECHO, "timestamp,value,value\n", "columns 2 and 3", '"value"')

    def test_an_empty_input(self):
        self.assert_refused(ECHO, "", "empty")

    def test_a_row_of_another_width(self):
        self.assert_refused(BY_SITE, PLAIN + "2024-01-02,a\n", "3 fields but line 4 has 2")
        self.assert_refused(BY_SITE, PLAIN + "2024-01-02,a,1,5\n", "3 fields but line 4 has 4")

    def test_a_stray_quote_swallows_no_rows(self):
        self.assert_refused(BY_SITE, PLAIN + '2024-01-02,"a,1\n2024-01-03,a,1\n', "line 4", "quote")
        self.assert_refused(BY_SITE, PLAIN + '2024-01-02,"a,1\n2024-01-03,"a,1\n', "line 4", "quote")

    def test_a_nul_byte_cuts_no_value_short(self):
        self.assert_refused(BY_SITE, PLAIN + "2024-01-02,a,12\x0034\n", "line 4", r"12\x0034", "NUL")
        self.assert_refused(BY_SITE, PLAIN + "2024-01-02,a\x00b,1\n", "line 4", "NUL")
        self.assert_refused(BY_SITE, PLAIN.encode("utf-16"), "UTF-8")

    def test_a_file_that_cannot_be_read(self):
        self.assert_refused(f"no-such-file.csv {ECHO}", "", "no-such-file.csv", "No such file")
        self.assert_refused(f". {ECHO}", "", "directory")


class SeveralValues(ProgramTest):
    TEXT = 'timestamp;a;b;"flow, l/s"\n2024-01-01 01:30;2;;7\n2024-01-01 00:00;1.5;2,5;8\n'

    def lines(self, arguments):
        return self.output(arguments, self.TEXT).replace("2024-01-01 ", "").splitlines()

    def test_each_column_gets_each_aggregator(self):
        for values in ("--value a,b", "--value a --value b", "--value 'a, b'"):
            with self.subTest(values):
                self.assertEqual(
                    self.lines(f"{values} --window tumbling:1h --agg sum,count"),
                    [
                        "start,end,a_sum,a_count,b_sum,b_count",
                        "00:00:00,01:00:00,1.5,1,2.5,1",
                        "01:00:00,02:00:00,2,1,,0",
                    ],
                )

    def test_frames_grids_and_samples(self):
        self.assertEqual(
            self.lines("--value a,b --window rows:-1,0 --agg sum"),
            ["timestamp,a_sum,b_sum", "01:30:00,3.5,2.5", "00:00:00,1.5,2.5"],
        )
        self.assertEqual(
            self.lines("--value b,a --window every:45min --agg linear"),
            ["timestamp,b_linear,a_linear", "00:00:00,2.5,1.5", "00:45:00,2.5,1.75", "01:30:00,2.5,2"],
        )
        self.assertEqual(self.lines("--value b,a --sample head:1"), ["timestamp,b,a", "01:30:00,,2"])

    def test_a_name_with_a_comma_is_one_column(self):
        self.assertEqual(
            self.lines("--value 'flow, l/s' --value a --sample head:1"),
            ['timestamp,"flow, l/s",a', "01:30:00,7,2"],
        )

    def test_an_error_names_its_column(self):
        self.assert_refused(f"{ECHO} --value a,c", self.TEXT, 'the column "c"')
        self.assert_refused(f"{ECHO} --value a,b", self.TEXT + "2024-01-02;1;x;1\n", 'line 4, column "b"')
