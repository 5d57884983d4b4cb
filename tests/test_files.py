"""Npy, Png and Csv against NumPy, Pillow and Python's csv, in both directions, and on files that are bad."""

import csv
import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

KINDS = {"Float32": "f4", "Float64": "f8", "Int32": "i4", "Int64": "i8", "UInt8": "u1"}


def failure(isarek, expression):
    """The message of the exception that the expression raises."""
    handler = "Failure m | Sys_error m | Invalid_argument m -> print_string m"
    return isarek.output(f"try ignore ({expression}) with {handler}")


def extremes(dtype):
    dtype = np.dtype(dtype)
    if dtype.kind != "f":
        return np.array([0, 1, np.iinfo(dtype).min, np.iinfo(dtype).max], dtype)
    info = np.finfo(dtype)
    noise = np.frombuffer(np.random.default_rng(1).bytes(400 * dtype.itemsize), dtype)
    edges = [0, -0.0, 0.1, 1 / 3, info.max, info.smallest_subnormal, np.inf, -np.inf, np.nan]
    return np.concatenate([np.array(edges, dtype), noise[np.isfinite(noise)]])


def test_npy_loads_every_dtype_in_every_order(isarek):
    arrays = {}
    for dtype in ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]:
        values = (np.arange(24).reshape(2, 3, 4) - 7 * (dtype[0] in "if")) / (8 if dtype[0] == "f" else 1)
        arrays[f"{dtype}_little"] = values.astype(f"<{dtype}")
        arrays[f"{dtype}_big_fortran"] = np.asfortranarray(values.astype(f">{dtype}"))
    arrays |= {"halves": extremes("f2"), "empty": np.zeros((0, 3)), "long": np.asfortranarray(np.eye(300)[:, 10:])}
    for name, array in arrays.items():
        np.save(isarek.folder / f"{name}.npy", array)
    isarek.output(";".join(f'Npy.save "{name}_out.npy" (Npy.load Float64 "{name}.npy")' for name in arrays))
    for name, array in arrays.items():
        np.testing.assert_array_equal(np.load(isarek.folder / f"{name}_out.npy"), array.astype("f8"), name, strict=True)


@pytest.mark.parametrize("kind", KINDS)
def test_npy_saves_the_bytes_that_numpy_does(isarek, kind):
    np.save(isarek.folder / "in.npy", extremes(KINDS[kind]))
    isarek.output(f'Npy.save "out.npy" (Npy.load {kind} "in.npy")')
    assert (isarek.folder / "out.npy").read_bytes() == (isarek.folder / "in.npy").read_bytes()


def test_npy_shapes(isarek):
    np.save(isarek.folder / "scalar.npy", 2.5)
    with open(isarek.folder / "four.npy", "wb") as file:
        np.lib.format.write_array(file, np.arange(24).reshape(1, 2, 3, 4), version=(3, 0))
    output = isarek.output("""
        let show axes = print_endline (String.concat "x" (List.map string_of_int axes))
        let v = Npy.load Int32 "four.npy";;
        show (Npy.shape "scalar.npy"); show (Vector.shape (Npy.load Float32 "scalar.npy"));
        show (Npy.shape "four.npy"); show (Vector.shape v);
        Npy.save ~shape:[4; 1; 3; 2] "out.npy" v""")
    assert output == "\n1\n1x2x3x4\n1x2x3x4\n"
    np.testing.assert_array_equal(np.load(isarek.folder / "out.npy"), np.arange(24).reshape(4, 1, 3, 2))


def npy_bytes(array, save=np.save):
    stream = io.BytesIO()
    save(stream, array)
    return stream.getvalue()


BAD_NPY = {
    "fraction": (npy_bytes([1.0, 2.5]), "Int32", "element 1 is 2.5"),
    "too wide": (npy_bytes([2**31]), "Int32", "2147483648"),
    "negative byte": (npy_bytes([-1]), "UInt8", "is -1"),
    "integer that rounds": (npy_bytes([2**24 + 1]), "Float32", "16777217"),
    "overflow": (npy_bytes([np.inf, -1e300]), "Float32", "element 1 is -1.0000000000000001e+300, which does not fit"),
    "huge unsigned": (npy_bytes(np.array([2**64 - 1], "u8")), "Int64", "18446744073709551615"),
    "truncated": (npy_bytes(np.arange(10))[:-9], "Int64", "truncated: it has 8 of its 10"),
    "truncated header": (npy_bytes([1])[:30], "Int64", "truncated"),
    "lying header": (npy_bytes([1]).replace(b"(1,), }      ", b"(9999999,), }"), "Int64", "truncated"),
    "damaged header": (npy_bytes([1]).replace(b"shape", b"shope"), "Int64", "no valid 'shape'"),
    "complex": (npy_bytes([1j]), "Float64", "complex"),
    "text": (npy_bytes(["a"]), "Float64", "text"),
    "structured": (npy_bytes(np.zeros(1, [("x", "f4")])), "Float32", "structured"),
    "archive": (npy_bytes([1], np.savez), "Int64", "zip archive"),
    "foreign": (b"x,y\n1,2\n", "Int64", "not an npy file"),
    "empty": (b"", "Int64", "empty"),
}


@pytest.mark.parametrize("case", BAD_NPY)
def test_bad_npy_names_the_file_and_the_cause(isarek, case):
    contents, kind, cause = BAD_NPY[case]
    (isarek.folder / "bad.npy").write_bytes(contents)
    message = failure(isarek, f'Npy.load {kind} "bad.npy"')
    assert message.startswith("bad.npy: ") and cause in message


def over_white(rgba, top=255):
    colour, alpha = rgba[..., :3] / top, rgba[..., 3:] / top
    return np.round(255 * (colour * alpha + 1 - alpha))


def test_png_loads_what_pillow_saves(isarek):
    colours = Image.fromarray(np.random.default_rng(2).integers(0, 256, (13, 21, 4), "u1"))
    images = {mode: colours.convert(mode) for mode in ["RGBA", "RGB", "LA", "L", "1"]}
    images["P"] = images["RGB"].quantize(11)
    images["P"].info["transparency"] = bytes(range(0, 250, 25))
    expected = {mode: over_white(np.asarray(image.convert("RGBA"))) for mode, image in images.items()}
    images["16"] = Image.fromarray(np.asarray(images["L"]).astype("u2") * 257)
    expected["16"] = expected["L"]
    code = ""
    for mode, image in images.items():
        image.save(isarek.folder / f"{mode}.png")
        code += f'let (w, h, v) = Png.load "{mode}.png";; assert ((w, h) = (21, 13)); Png.save "{mode}_out.png" v;;\n'
    isarek.output(code)
    for mode, pixels in expected.items():
        np.testing.assert_array_equal(np.asarray(Image.open(isarek.folder / f"{mode}_out.png")), pixels, mode)


def png_bytes(width, height, rows, interlace=0, depth=8, colour_type=0, **chunks):
    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlace)
    chunks = {"IHDR": header, **chunks, "IDAT": zlib.compress(rows), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(name.encode(), body) for name, body in chunks.items())


WHITE = [255, 255, 255]
# A row of two pixels: its bits, its colour type, its bytes, its other chunks, and the colours that it shows.
TRANSPARENT = {
    "grey key": (8, 0, "0708", {"tRNS": "0007"}, [WHITE, [8, 8, 8]]),
    "grey key, 1 bit": (1, 0, "40", {"tRNS": "0000"}, [WHITE, WHITE]),
    "grey key, 2 bits": (2, 0, "60", {"tRNS": "0001"}, [WHITE, [170, 170, 170]]),
    "grey key, 16 bits": (16, 0, "0707 0708", {"tRNS": "0707"}, [WHITE, [7, 7, 7]]),
    "colour key": (8, 2, "010203 010204", {"tRNS": "0001 0002 0003"}, [WHITE, [1, 2, 4]]),
    "colour key, 16 bits": (16, 2, "0101 0202 0303 0101 0202 0304", {"tRNS": "0101 0202 0303"}, [WHITE, [1, 2, 3]]),
    "palette": (4, 3, "01", {"PLTE": "0000ff 090807", "tRNS": "33"}, [[204, 204, 255], [9, 8, 7]]),
    "grey and alpha, 16 bits": (16, 4, "0000 3333 1234 0000", {}, [[204, 204, 204], WHITE]),
    "alpha, 16 bits": (16, 6, "0000 0000 ffff 3333 0101 0202 0303 ffff", {}, [[204, 204, 255], [1, 2, 3]]),
    "gamma": (8, 6, "0000ff33 405060ff", {"gAMA": "0000b18f"}, [[204, 204, 255], [64, 80, 96]]),
    "sRGB": (8, 3, "0001", {"sRGB": "00", "PLTE": "0000ff 405060", "tRNS": "33"}, [[204, 204, 255], [64, 80, 96]]),
    "gamma, opaque": (8, 0, "4080", {"gAMA": "0000b18f"}, [[64, 64, 64], [128, 128, 128]]),
    "a background of its own": (8, 4, "0000 0033", {"bKGD": "0000"}, [WHITE, [204, 204, 204]]),
}


@pytest.mark.parametrize("case", TRANSPARENT)
def test_png_lies_over_white(isarek, case):
    depth, colour_type, row, chunks, colours = TRANSPARENT[case]
    chunks = {name: bytes.fromhex(body) for name, body in chunks.items()}
    (isarek.folder / "a.png").write_bytes(png_bytes(2, 1, bytes.fromhex("00" + row), 0, depth, colour_type, **chunks))
    isarek.output('let (_, _, v) = Png.load "a.png" in Npy.save "a.npy" v')
    assert np.load(isarek.folder / "a.npy").tolist() == [colours]


def test_png_loads_interlaced_rows(isarek):
    (isarek.folder / "a.png").write_bytes(png_bytes(2, 2, bytes([0, 10, 0, 20, 0, 30, 40]), 1, tRNS=bytes([0, 20])))
    isarek.output('let (_, _, v) = Png.load "a.png" in Npy.save "a.npy" v')
    assert np.load(isarek.folder / "a.npy")[:, :, 1].tolist() == [[10, 255], [30, 40]]


BAD_PNG = {
    "truncated": (png_bytes(2, 2, bytes(6))[:45], "truncated"),
    "damaged": (png_bytes(2, 2, bytes(6)).replace(b"IHDR\0\0\0\2", b"IHDR\0\0\0\3"), "damaged"),
    "huge": (png_bytes(100000, 100000, b""), "the limit is 268435456"),
    "jpeg": (b"\xff\xd8\xff\xe0\0\x10JFIF", "JPEG"),
    "foreign": (b"x,y\n1,2\n", "not a PNG"),
}


@pytest.mark.parametrize("case", BAD_PNG)
def test_bad_png_names_the_file_and_the_cause(isarek, case):
    contents, cause = BAD_PNG[case]
    (isarek.folder / "bad.png").write_bytes(contents)
    message = failure(isarek, 'Png.load "bad.png"')
    assert message.startswith("bad.png: ") and cause in message


@pytest.mark.parametrize("kind", KINDS)
def test_csv_goes_both_ways_exactly(isarek, kind):
    values, name = extremes(KINDS[kind]), 'a "b", c'
    with open(isarek.folder / "in.csv", "w", newline="") as file:
        csv.writer(file).writerows([["note", name], *(["two\nlines", value.item()] for value in values)])
    isarek.output(f"""
        let v = Csv.column {kind} "in.csv" {{|{name}|}};;
        Csv.save "out.csv" [({{|{name}|}}, v); ("=1+1", v)];
        Npy.save "again.npy" (Csv.column {kind} "out.csv" "=1+1")""")
    with open(isarek.folder / "out.csv", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == [name, "'=1+1"]
    np.testing.assert_array_equal(np.array([values.dtype.type(row[0]) for row in rows]), values, strict=True)
    assert np.load(isarek.folder / "again.npy").tobytes() == values.tobytes()


def test_csv_saves_columns_of_different_kinds(isarek):
    isarek.output("""Csv.save_mixed "a.csv"
        ["id", Vec (Vector.of_list Int64 [Int64.max_int; -1L]); "x", Vec (Vector.of_list Float32 [0.1; 2.]);
         "byte", Vec (Vector.of_list UInt8 [0; 255])]""")
    assert (isarek.folder / "a.csv").read_text() == f"id,x,byte\n{2**63 - 1},0.1,0\n-1,2,255\n"


SPREADSHEETS = {
    "bom_crlf": "\ufeffunit price,id\r\n1.5,1\r\n,2\r\n-2000.25,3\r\n",
    "old_mac": "id,unit price\r1,1.5\r2,\r3,-2000.25",
    "semicolons": "id;unit price\n1;1,5\n2;\n3;-2.000,25\n",
    "tabs": "id\tunit price\n1\t1.5\n2\t\n3\t-2000.25\n",
    "quotes": '"id","unit price"\n"1","1.5"\n"2",""\n"3","-2,000.25"\n',
    "title": "Prices, in May\n\nid,unit price,shop\n1,1.5,a\n2,,b\n3,-2000.25,c\n",
    "padded_title": "Prices;;\n;;\nid;unit price;shop\n1;1,5;a\n2;;b\n3;-2 000,25;c\n;;\n",
    "empty_rows": "\nid,unit price\n\n1,1.5\n,\n2,\n3,-2000.25\n\n\n",
    "header_spelling": "ID , Unit_Price \n1, 1.5\n2, \n3, -2000.25\n",
    "lone_column": 'unit price\n1,5\n""\n-2000,25\n',
}


def test_csv_as_spreadsheets_save_it(isarek):
    for name, text in SPREADSHEETS.items():
        (isarek.folder / f"{name}.csv").write_bytes(text.encode())
    isarek.output(";".join(f'Npy.save "{n}.npy" (Csv.column Float64 "{n}.csv" "unit price")' for n in SPREADSHEETS))
    for name in SPREADSHEETS:
        np.testing.assert_array_equal(np.load(isarek.folder / f"{name}.npy"), [1.5, np.nan, -2000.25], name)
    assert isarek.output('print_string (String.concat "|" (Csv.names "padded_title.csv"))') == "id|unit price|shop"


BAD_CSV = {
    "unknown column": (b"id,cost\n1,2\n", "Float64", 'no column "x"; the columns are "id", "cost"'),
    "no header": (b"1,2\n3,4\n", "Float64", "no header, give ~header:false"),
    "twice": (b"x,x\n1,2\n", "Float64", "ambiguous"),
    "word": (b"id,x\n1,2\n\n2,two\n", "Float64", 'row 4, column "x": "two" is not a number'),
    "subtotal": (b"x,y\n1,2\nTotal,2\n3,4\n", "Float64", 'row 3, column "x": "Total" is not a number'),
    "fraction": (b"id,x\n1,2.5\n", "Int32", '"2.5" does not fit int32'),
    "empty integer": (b"id,x\n1,\n", "Int32", "row 2"),
    "long row": (b"id,x\n1,2\n2,3\n3,4,5\n", "Float64", "row 4 has 3 cells"),
    "open quote": (b'id,x\n1,2\n"2,3\n', "Float64", "never closed"),
    "thousands or decimals": (b'id,x\n1,"1,234"\n', "Float64", "~decimal"),
    "mixed marks": (b"id;x\n1;1,5\n2;2.5\n", "Float64", "row 3"),
    "utf-16": ("id,x\n1,2\n".encode("utf-16"), "Float64", '~encoding:"UTF-16"'),
    "name in another encoding": ("x°,y\n1,2\n".encode("cp1252"), "Float64", "the header is not in UTF-8"),
    "cell in another encoding": ("x;y\n1\u00a0234,5;2\n".encode("cp1252"), "Float64", "~encoding"),
    "a list in another column": (b'x,y\n"1,234","3,4"\n', "Float64", "~decimal"),
    "a version in another column": (b"x;y\n1,234;3.4\n", "Float64", "~decimal"),
    "fractions for names": (b"0.5,y\n1,2\n", "Float64", "~header:true"),
    "rows with another separator": (b"id,x\n1;2\n3;4\n", "Float64", "row 2 is set apart by ';'"),
    "a gap between spaces": (b"id x\n" + b"1 2\n" * 300 + b"3\n", "Float64", "row 302 has 1 cells"),
    "a formula's error": (b"x,y\n1,2\n#DIV/0!,3\n", "Float64", '"#DIV/0!" is not a number'),
    "a slip in the last row": (b"x\n1\n2O\n", "Float64", '"2O" is not a number'),
    "only words": (b"x\nred\nblue\n", "Float64", '"red" is not a number'),
    "too many cells": (b"x,y\n1,2\n" + b"," * 2**20 + b"\n", "Float64", "the limit of 1048576 cells"),
    "missing integer": (b"x\n1\nNA\n", "Int32", '"NA" is a missing value'),
    "integer that rounds": (b"x\n-16777217\n", "Float32", "does not fit float32"),
    "grouped integer that rounds": (b"x\n16 777 217\n", "Float32", "does not fit float32"),
    "long integer that rounds": (b"x\n1" + b"0" * 23 + b"\n", "Float64", "does not fit float64"),
    "overflow": (b"x\n1e39\n", "Float32", "does not fit float32"),
    "overflow of a float64": (b"x\n-1e999\n", "Float64", "does not fit float64"),
    "fraction that rounds to an integer": (b"x\n1.00000000000000000001e0\n", "Int64", "does not fit int64"),
    "fraction that underflows": (b"x\n1e-9999\n", "Int32", "does not fit int32"),
    "past int64": (b"x\n-9223372036854775809\n", "Int64", "does not fit int64"),
}


@pytest.mark.parametrize("case", BAD_CSV)
def test_bad_csv_names_the_file_and_the_cause(isarek, case):
    contents, kind, cause = BAD_CSV[case]
    (isarek.folder / "bad.csv").write_bytes(contents)
    message = failure(isarek, f'Csv.column {kind} "bad.csv" "x"')
    assert message.startswith("bad.csv: ") and cause in message


@pytest.mark.parametrize(
    "text",
    [
        "firm,x\nShell,1\nTotal,2\nEni,3\nTOTAL,6\n\n",
        "x,y\n1,5\n2,5\n3,5\nTotal,15\n",
        "firm,x,y\na,1,5\nb,2,5\nc,3,5\nSum,,15\n",
    ],
    ids=["a sum", "the label", "an empty cell"],
)
def test_csv_leaves_out_a_last_row_of_totals_whatever_the_column_has_there(isarek, text):
    (isarek.folder / "a.csv").write_text(text)
    result = isarek.run('Vector.iter (Printf.printf "%ld ") (Csv.column Int32 "a.csv" "x")')
    assert result.stdout == "1 2 3 ", result.stderr
    assert "a.csv: row 5, the last, is labelled as totals" in result.stderr


def test_csv_takes_the_decimal_mark_it_is_given(isarek):
    (isarek.folder / "a.csv").write_text('id,x\n1,"1,234"\n')
    code = """List.iter (fun decimal -> Printf.printf "%g " (Csv.column ~decimal Float64 "a.csv" "x").(0)) ['.'; ',']"""
    assert isarek.output(code) == "1234 1.234 "


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ('Npy.save ~shape:[2; 2] "old" (Vector.create Int32 5)', "has 4 elements, but the vector has 5"),
        ('Png.save ~width:4 "old" (Vector.create UInt8 30)', "does not divide"),
        ('Csv.save "old" [("a", Vector.create Int32 1); ("b", Vector.create Int32 2)]', 'column "b" has 2 elements'),
        ('Csv.save_mixed "old" [("a", Vec (Vector.create Int32 1)); ("b", Float 1.)]', 'column "b" must be a Vec'),
        ('Npy.save "old/new" (Vector.create Int32 1)', "Not a directory"),
        ('Npy.save "old\\000er" (Vector.create Int32 1)', "NUL"),
        ('Npy.load Int32 "older"', "No such file"),
    ],
)
def test_a_refused_call_leaves_files_alone(isarek, call, cause):
    (isarek.folder / "old").write_text("kept")
    message = failure(isarek, call)
    assert "old" in message and cause in message
    assert (isarek.folder / "old").read_text() == "kept"
    assert sorted(file.name for file in isarek.folder.iterdir()) == ["main.ml", "old"]


def test_a_save_replaces_the_file_whole(isarek):
    target, link = isarek.folder / "a.npy", isarek.folder / "link.npy"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    with open(target) as reader:
        isarek.output('Npy.save "link.npy" (Vector.of_list Int32 [7l])')
        assert reader.read() == "old"
    assert np.load(target).tolist() == [7]
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o640
