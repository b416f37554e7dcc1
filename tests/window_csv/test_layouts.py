"""One table, saved in the ways that people save it."""

from program import ECHO, ProgramTest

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

    def test_a_header_alone_gives_a_header(self):
        self.assertEqual(self.output("--window tumbling:1h --agg avg", "timestamp,value"), "start,end,avg\n")

    def test_letter_case_tells_columns_apart_when_it_must(self):
        self.assertEqual(self.column("value", ECHO, "timestamp,VALUE,value\n2024-01-01,1,2\n"), ["2"])

    def test_rows_across_the_reader_s_blocks(self):
        row = "2024-01-01,7," + "x" * 100_000
        text = "timestamp,value,note\r\n" + "\r\n".join([row] * 520)
        self.assertEqual(self.column("sum", "--window snapshot --agg sum", text), [str(7 * 520)])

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
        self.assert_refused(BY_SITE, PLAIN + "2024-01-02,a,12\x0034\n", "line 4", "NUL")
        self.assert_refused(BY_SITE, PLAIN.encode("utf-16"), "UTF-8")

    def test_a_file_that_cannot_be_read(self):
        self.assert_refused(f"no-such-file.csv {ECHO}", "", "no-such-file.csv", "No such file")
        self.assert_refused(f". {ECHO}", "", "directory")
