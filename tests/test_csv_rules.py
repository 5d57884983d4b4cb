"""The rules by which Csv reads a file: a case for each, with the numbers that it gives and the warning, if any."""

import re

import numpy as np
import pytest

LATE = "1.000\t1\n" * 300
# The text of a file; the column, after any labels; its numbers; and what each warning says.
CASES = {
    # Decimal marks
    "a list in another column": ('x,parts\n7.125,"3,4"\n8.250,6\n', '"x"', "7.125 8.25"),
    "the same between tabs": ("x\tparts\n7.125\t3,4\n", '"x"', "7.125"),
    "a decimal comma in the column": ("x\ty\n7.125\t1\n3,4\t2\n", '"x"', "7125 3.4"),
    "a decimal comma far down": (f"x\ty\n{LATE}3,4\t2\n", '"x"', "1000 " * 300 + "3.4"),
    "thousands beside fractions": ('x,y\n"1,234",0.5\n', '"x"', "1234"),
    "semicolons": ("x;y\n1.234;0,5\n", '"x"', "1234"),
    # The first and last rows
    "a short first row, and no header": ("1.5,2\n3,4,5\n6,7,8\n", '"column3"', "nan 5 8"),
    "a note that fills two cells": ("k;x\na;1\nQuelle: Amt; 2020\n", '"x"', "1 2020", "row 3, the last, begins like"),
    "labels on every row": ("k;x\nAmt: a;1\nAmt: b;2\n", '"x"', "1 2"),
    "the end of a DOS file": ("x,y\r\n1,2\r\n\x1a", '"y"', "2"),
    # Values
    "missing words": ("x,y\nna,1\nN/a,1\n#n/a,1\nnull,1\nNONE,1\n?,1\n,1\n2,1\n", '"x"', "nan " * 7 + "2"),
    "a lone empty cell": ('x\n""\n1\n""\n', '"x"', "nan 1 nan"),
    "cells left off": ("a,b,x\n1\n1,2\n1,2,3\n1", '"x"', "nan nan 3 nan"),
    "listed": ("x,y\n-999,1\n-999.00,1\n-,1\n-99,1\n", '~missing:["-999"; "-"] "x"', "nan nan nan -99"),
    "listed, and no sign of a mark": ("x;y\n-9.9;1\n1,5;1\n", '~missing:["-9.9"] "x"', "nan 1.5"),
    "truth": ("x,y\nTrue,1\nFALSE,1\ntrue,\n", '"x"', "1 0 1"),
    "a name that is a missing word": ("NA,EU\n1,2\nNA,NA\n3,4\n", '"NA"', "1 nan 3"),
    # Headers
    "no header": ("5.5,3,a\n4,2,b\n", '"column2"', "3 2"),
    "no header, one column": ("1.0e+00\n2.0e+00\n", '"column1"', "1 2"),
    "no header, semicolons": ("1,5;2,5\n3,5;4,5\n", '"column2"', "2.5 4.5"),
    "no header, under a title": ("Readings\n1.5,2\n3.5,4\n", '"column1"', "1.5 3.5"),
    "no header, a short first row": ("1.5,2\n3.5,4,5\n6.5,7,8\n", '"column3"', "nan 5 8"),
    "no header, missing at first": ("?,1.5\n2,3.5\n", '"column1"', "nan 2"),
    "no header, a last column seldom filled": ("1.5,2,\n3.5,4,\n5.5,6,7\n", '"column3"', "nan nan 7"),
    "the name again in the data": ("k,x,unit\nx,NA,m\ny,1,m\nz,2,m\n", '"x"', "nan 1 2"),
    "said to have none": ("1,2\n3,4\n", '~header:false "column1"', "1 3"),
    "said to have none, with words": ("a,1\nb,2\n", '~header:false "column2"', "1 2"),
    "decimal commas alone": ("1,5\n2,5\n", "~header:false ~decimal:',' \"column1\"", "1.5 2.5"),
    "a fraction for the name": ("run,0.5\na,4\n", '"0.5"', "4"),
    "a fraction beside the name": ("x,0.5\n3,4\n", '"x"', "3"),
    # Spaces
    "spaces": ("  t   x\n  1   2.5 \n 10 \t12\n", '"x"', "2.5 12"),
    "spaces and quotes": ('"a b" "x"\n"c d" 1\n"" NA\n', '"x"', "1 nan"),
    "spaces and decimal commas": ("t x\n1,5 2,5\n", '"x"', "2.5"),
    "spaces without a header": ("1.5 2\n3 4\n", '"column2"', "2 4"),
    "spaces between title and note": ("Some fine data\nt x\n1 2\n3 4\n\nSource: us, 2020\n", '"x"', "2 4"),
    "spaces in one column": ("unit price\n1 234\n2 345\n", '"unit price"', "1234 2345"),
    # Comments
    "a comment for header": ("# made by hand\n# x,y\n1,2\n3,4\n", '"x"', "1 3"),
    "the same with spaces": ("# x y\r\n1 2\r\n", '"x"', "1"),
    "a comment above no header": ("# made here\n1.5,2\n", '"column1"', "1.5"),
    "a quote in a comment": ('# a "b\n# a,"b\nx,y\n1,2\n# c,d,"e\r\n3,4\n# "', '"x"', "1 3"),
    "many comments": ("# x,y\n" * 500 + "y,x\n1,2\n", '"x"', "2"),
    "a name with a hash": ("#id,x\n1,2\n", '"#id"', "1"),
    "a hash for a name": ("#,name,x\n1,a,2\n", '"#"', "1"),
    "a quoted hash": ('k,x\n"#1",2\n', '"x"', "2"),
    "a hash within quotes": ('k,x\n"a\n#b",2\n', '"x"', "2"),
    "a row commented out": ("x,y\n1,2\n# paused\n#3,4\n5,6\n", '"x"', "1 5", "row 4 starts with #"),
    "a first row commented out": ("#1.5,2\n3.5,4\n", '"column2"', "4", "row 1 starts with #"),
    # The end of the table
    "notes": ("k,x\na,1\nSource: us,\n\n* provisional\n1) estimated\n", '"x"', "1"),
    "a rule below": ("k,x\na,1\n-----\n", '"x"', "1"),
    "a note with a comma": ("k,y,x\na,1,1\n\nSource: us, and them\n", '"x"', "1"),
    "a total that is no thousand": ("k,x\na,500\nb,500\nTotal,1.000\n", '"x"', "500 500 1"),
    "a note or a row": ("k,x\na,1\nb,\n", '"x"', "1", "row 3 has only text"),
    "no note above data": ("k,x\na\nb,\nc,1\n", '"x"', "nan nan 1"),
    "a date is no note": ("day,x\n2024-01-01,1\n2024-01-02T10:00,\n", '"x"', "1 nan"),
    "totals": ("k,x,y\na,1.26,x\nb,NA,y\nc,2.26,z\nSum,3.5,9\nSource: us\n", '"x"', "1.26 nan 2.26", "row 5, the last"),
    "totals with commas": ("k;x;y\na;1;1.000,5\nb;2;0,5\n;;\nTotal;3;1.001\n", '"x"', "1 2", "row 5, the last"),
    "totals of float64s": ("k,x\na,0.1\nb,0.2\nTotal,0.30000000000000004\n", '"x"', "0.1 0.2", "row 4, the last"),
    "a last row named Total": ("firm,x\nShell,3\nEni,5\nTotal,2\n", '"x"', "3 5 2"),
    "off in its last digit": ("k,x\na,1.1\nb,2.2\nTotal,3.4\n", '"x"', "1.1 2.2 3.4"),
    "off in another column": ("k,x,y\na,1,1\nb,2,1\nTotal,3,7\n", '"x"', "1 2 3"),
    "only a Total": ("k,x\nTotal,0\n", '"x"', "0"),
    "a blank row": ("x,y\r\n1,2\r\n\r\n,\r\n,\r\n3,4\r\n,\r\n", '"x"', "1 3", "row 4 has only separators"),
    "blank rows at the end": ("x,y\n1,2\n,\n,\n", '"x"', "1"),
    "blank rows kept": ("x,y\n,\n1,2\n,\n3,4\n,\n", '~keep_blank:true "x"', "nan 1 nan 3 nan"),
    # Names that Csv.save has written without quotes
    "an empty name": ("\n1.5\nnan\n", '""', "1.5 nan"),
    "an empty last name": ("x,\n1.5,2\n", '""', "2"),
    "beside an empty last name": ("x,\n1.5,2\n", '"x"', "1.5"),
    "a name like a comment": ("# of items\n1\n2\n", '"# of items"', "1 2"),
    "a name like a comment, beside its twin": ("# a,a\n1,2\n", '"a"', "2"),
    "a name like a comment, and no rows": ("#a,b\n", '"b"', ""),
    "a name like a comment, beside one of two lines": ('#a,"b\nc"\n1,2\n', '"#a"', "1"),
    "a name like its data": ("#a,1\n1,1\n2,3\n", '"1"', "1 3"),
    "two empty names": (",\n1,2\n3,4\n", '"column2"', "2 4"),
    "two empty names, and no rows": (",\n", '"column2"', ""),
    "a blank name, and no rows": (" \n", '" "', ""),
    "a repeated name": ("a,a\n1,2\n", '"column2"', "2"),
    "a name like a missing value": ("nan\nnan\n1\n", '"nan"', "nan 1"),
}


@pytest.mark.parametrize("case", CASES)
def test_rule(isarek, case):
    text, arguments, numbers, *warnings = CASES[case]
    (isarek.folder / "a.csv").write_bytes(text.encode())
    result = isarek.run(f'Vector.iter (Printf.printf "%g ") (Csv.column Float64 "a.csv" {arguments})')
    assert (result.returncode, result.stdout.split()) == (0, numbers.split()), result.stderr
    found = re.findall(r"^Warning: a\.csv: (.*)", result.stderr, re.MULTILINE)
    assert len(found) == len(warnings) and all(map(str.startswith, found, warnings)), result.stderr


NAMES = {
    "# x y\n1.5 2\n": "x|y",
    "# x,y\n1.5,2\n": "x|y",
    "#id,name\n1,Ann\n": "#id|name",
    "# from here, today\nx,y\n1,2\n": "x|y",
    "1.5,a\n2.5,b\n": "column1|column2",
    "Readings\n1.5,2.5\n3.5,4.5\n": "column1|column2",
    "unit price\n1.5\n2\n": "unit price",
    "price\n1,234.5\n2,345.5\n": "price",
    "0,1\n1.5,2\n": "0|1",
    "x,\n1,2\n": "x|",
    "x,y,\n1,2,\n": "x|y",
    "country,2019,2020\nPeru,1.5,2\n": "country|2019|2020",
}


def test_names(isarek):
    for number, text in enumerate(NAMES):
        (isarek.folder / f"{number}.csv").write_text(text)
    paths = "; ".join(f'"{number}.csv"' for number in range(len(NAMES)))
    output = isarek.output(f'List.iter (fun n -> print_endline (String.concat "|" n)) (List.map Csv.names [{paths}])')
    assert dict(zip(NAMES, output.splitlines(), strict=True)) == NAMES


@pytest.mark.parametrize("encoding", ["CP1252", "UTF-16", "UTF-16BE", "GB18030"])
def test_encodings(isarek, encoding):
    """The file is several chunks long, so that characters are cut in two."""
    text = "lieu;°C\r\n" + "".join(f"Süd€{'é' * (i % 7)};{i},5\r\n" for i in range(20000))
    (isarek.folder / "a.csv").write_bytes(text.encode(encoding))
    output = isarek.output(f"""let encoding = "{encoding}";;
        Npy.save "a.npy" (Csv.column ~encoding Float64 "a.csv" "°C");
        List.iter print_string (Csv.names ~encoding "a.csv")""")
    assert output == "lieu°C"
    np.testing.assert_array_equal(np.load(isarek.folder / "a.npy"), np.arange(20000) + 0.5)


@pytest.mark.parametrize(
    ("encoding", "message"),
    [("UTF-8", "the text at byte 4 is not in ~encoding"), ("UTF-16", "at byte 6"), ("Elvish", "is unknown")],
)
def test_a_wrong_encoding_is_named(isarek, encoding, message):
    (isarek.folder / "a.csv").write_bytes(b"x\n1\n\xb0C\n")
    report = isarek.error(f'Csv.column ~encoding:"{encoding}" Float64 "a.csv" "x"')
    assert message in report and encoding in report.splitlines()[0]


def test_integers_are_read_exactly_in_any_notation(isarek):
    (isarek.folder / "a.csv").write_text("x\n9.007199254740993e15\n1200e-2\n-0.0\n-9223372036854775808\nTrue\n")
    code = 'Vector.iter (Printf.printf "%Ld ") (Csv.column Int64 "a.csv" "x")'
    assert isarek.output(code) == "9007199254740993 12 0 -9223372036854775808 1 "


def test_saved_names_read_back(isarek):
    code = """
    let v = Vector.of_list Float64 [nan; 1.5; 7.]
    let check names =
      Csv.save "a.csv" (List.map (fun name -> (name, v)) names);
      let is_whole name = compare (Vector.to_list (Csv.column Float64 "a.csv" name)) (Vector.to_list v) = 0 in
      Printf.printf "%b " (List.for_all is_whole names && Csv.names ~header:true "a.csv" = names)
    let () = List.iter check [[""]; ["# a"]; ["#"; "b"]; ["a"; ""]; ["0.5"; "1.5"]; ["NA"]; ["a b"; "Total"]]"""
    assert isarek.output(code) == "true " * 7
