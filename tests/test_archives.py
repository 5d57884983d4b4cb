"""Npz against NumPy and SciPy, and records as structured arrays, in both directions and on files that are bad."""

import io
import struct
import zipfile

import numpy as np
import pytest
import scipy.sparse

TYPES = """
type point = { x : float32; y' : float64 } [@@sarek.type]
type state = Well | Sick [@@sarek.type]
type mark = Bare | Spot of point | Pair of int * bool [@@sarek.type]
type thing = { at : point; alive : bool; span : int32 * int64; wave : complex32; state : state; mark : mark }
  [@@sarek.type]
type star = { mass : float32; unit_price : int; at : point } [@@sarek.type];;
"""
POINT = [("x", "f4"), ("y'", "f8")]
MARK = [("tag", "i4"), ("Spot", POINT), ("Pair", "i4,?")]
THING = [("at", POINT), ("alive", "?"), ("span", "i4,i8"), ("wave", "c8"), ("state", "i4"), ("mark", MARK)]


def messages(isarek, calls):
    """What each call raises."""
    attempt = 'try ignore ({}); print_endline "nothing" with Failure m | Invalid_argument m -> print_endline m'
    return isarek.output(TYPES + ";".join(f"({attempt.format(call)})" for call in calls)).splitlines()


def test_records_go_both_ways(isarek):
    things = np.zeros((2, 3), THING)
    things[0, 1] = ((1.5, 0.1), True, (-2, 2**40), 1 - 2j, 1, (2, (0, 0), (7, True)))
    things[1, 0]["mark"] = (1, (3, 4), (0, False))
    np.save(isarek.folder / "in.npy", np.asfortranarray(things.astype(np.dtype(THING, align=True).newbyteorder())))
    output = isarek.output(f"""{TYPES}
        let v = Npy.load thing_custom "in.npy"
        let wanted = {{ at = {{ x = 1.5; y' = 0.1 }}; alive = true; span = (-2l, 0x10000000000L);
                       wave = {{ Complex.re = 1.; im = -2. }}; state = Sick; mark = Pair (7, true) }};;
        Npy.save "out.npy" (Vector.transpose v);
        Printf.printf "%b %b" (v.(0, 1) = wanted) (v.(1, 0).mark = Spot {{ x = 3.; y' = 4. }})""")
    assert output == "true true"
    np.testing.assert_array_equal(np.load(isarek.folder / "out.npy"), things.T, strict=True)


def test_a_record_takes_the_fields_that_it_names(isarek):
    dtype = [("shape", "U5"), ("at", "f8", 2), ("Unit Price", "u1"), ("é€", "M8[s]"), (("a title", "MASS"), ">f8")]
    with pytest.warns(UserWarning, match="format 3.0"):
        np.save(isarek.folder / "a.npy", np.array([("round", (1, 2), 200, 5, 0.5)] * 2, dtype))
    code = """let s = (Npy.load star_custom "a.npy").(1) in
        Printf.printf "%g %d %g %g" s.mass s.unit_price s.at.x s.at.y'"""
    assert isarek.output(TYPES + code) == "0.5 200 1 2"


def test_records_that_do_not_fit_are_explained(isarek):
    cases = {
        "has no field y'": (np.zeros(1, [("x", "f4"), ("z", "f4")]), "point"),
        "its field x holds text": (np.zeros(1, [("x", "S2"), ("y'", "f4")]), "point"),
        "the field x of element 0 is 1e+100": (np.array([(1e100, 0)], [("x", "f8"), ("y'", "f4")]), "point"),
        "is not a structured array": (np.zeros((3, 2)), "point"),
        "is 2, which does not fit state": (np.array([0, 2]), "state"),
        "the field Pair.f1 of element 0 is 2": (
            np.array([(2, (0, 0), (1, 2))], [*MARK[:2], ("Pair", "i4,i4")]),
            "mark",
        ),
    }
    for number, (array, _) in enumerate(cases.values()):
        np.save(isarek.folder / f"{number}.npy", array)
    found = messages(isarek, [f'Npy.load {kind}_custom "{n}.npy"' for n, (_, kind) in enumerate(cases.values())])
    assert [text for text, cause in zip(found, cases, strict=True) if cause not in text] == []


@pytest.mark.parametrize("compress", [False, True])
def test_archives_go_both_ways(isarek, compress):
    deep = np.asfortranarray(np.arange(2 * 3 * 4 * 5 * 6 * 101, dtype="i4").reshape(2, 3, 4, 5, 6, 101))
    arrays = {"deep": deep, "a/é.npy": np.array([1 + 2j]), "none": np.zeros((0, 2)), "points": np.ones(3, POINT)}
    (np.savez_compressed if compress else np.savez)(isarek.folder / "in.npz", **arrays, step=7, note="naïve 𝄞")
    output = isarek.output(f"""{TYPES}
        let load kind = Npz.load kind "in.npz";;
        print_string (String.concat " " (Npz.names "in.npz"));
        Npz.save ~compress:{str(compress).lower()} ~texts:["note", Npz.text "in.npz" "note"; "empty", ""] "out.npz"
          ["deep", Vec (Vector.slice ~axis:5 ~step:(-1) (load Int32 "deep") 100 101); "none", Vec (load Float64 "none");
           "a/é.npy", Vec (load Complex64 "a/é.npy"); "points", Vec (load point_custom "points");
           "step", Int (load UInt8 "step").(0); "time", Float 0.1; "short", Float32 0.5; "done", Bool true]""")
    assert output == "deep a/é.npy none points step note"
    arrays |= {"deep": deep[..., ::-1], "step": 7, "time": 0.1, "short": np.float32(0.5), "done": True}
    arrays |= {"note": "naïve 𝄞", "empty": ""}
    with np.load(isarek.folder / "out.npz") as saved:
        assert sorted(saved.files) == sorted(arrays)
        for name, array in arrays.items():
            np.testing.assert_array_equal(saved[name], np.asarray(array), name, strict=True)
        assert saved.zip.getinfo("deep.npy").compress_type == (zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED)


def test_sparse_matrices_go_both_ways(isarek):
    matrix = scipy.sparse.random(20, 30, 0.2, "csr", random_state=1)
    scipy.sparse.save_npz(isarek.folder / "in.npz", matrix)
    isarek.output("""
        let load kind name = (name, Vec (Npz.load kind "in.npz" name))
        let doubled = Parallel.map (fun x -> 2.0 *. x) (Npz.load Float64 "in.npz" "data");;
        Npz.save ~texts:["format", Npz.text "in.npz" "format"] "out.npz"
          [load Int32 "indptr"; load Int32 "indices"; load Int64 "shape"; ("data", Vec doubled)]""")
    np.testing.assert_array_equal(scipy.sparse.load_npz(isarek.folder / "out.npz").toarray(), 2 * matrix.toarray())


def npy_bytes(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def archive(member, name="x.npy", method=zipfile.ZIP_STORED, claimed_size=None):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as file:
        file.writestr(name, member)
    contents = stream.getvalue()
    if claimed_size:
        contents = contents.replace(
            struct.pack("<IH", len(member), len(name)), struct.pack("<IH", claimed_size, len(name))
        )
    return contents


def test_bad_archives_name_the_file_and_the_cause(isarek):
    good = npy_bytes(np.arange(5000))
    boastful = good.replace(b"(5000,), }     ", b"(500000000,), }")
    packed = archive(good, method=zipfile.ZIP_DEFLATED)
    cases = {
        "truncated or damaged": archive(good)[:-30],
        "a checksum is wrong": archive(good).replace(struct.pack("<q", 4321), struct.pack("<q", 4322)),
        "the archive is damaged": packed[:40] + bytes(30) + packed[70:],
        'array "x": the file is truncated': archive(boastful),
        "which it cannot hold": archive(boastful, method=zipfile.ZIP_DEFLATED, claimed_size=4_000_000_128),
        "the most that a vector holds": archive(good.replace(b"(5000,), }      ", b"(5000000000,), }")),
        "goes on after its elements": archive(good + b"\0"),
        'no array "x"; the arrays are "y"': archive(good, "y.npy"),
        "holds no npy files": archive(b"<xml>", "word/document.xml"),
        "Python objects": archive(npy_bytes(np.array([None]))),
        "which Npy.load reads": good,
        "not an npz archive": b"x,y\n1,2\n",
    }
    for number, contents in enumerate(cases.values()):
        (isarek.folder / f"{number}.npz").write_bytes(contents)
    found = messages(isarek, [f'Npz.load Int64 "{number}.npz" "x"' for number in range(len(cases))])
    for number, (text, cause) in enumerate(zip(found, cases, strict=True)):
        assert text.startswith(f"{number}.npz: ") and cause in text


def test_a_refused_save_leaves_the_old_archive(isarek):
    (isarek.folder / "old").write_text("kept")
    cases = {
        "no arrays": "[]",
        'two arrays are called "a"': '["a", Int 1; "b", Int 2; "a", Int 3]',
        "does not fit Int32": '["a", Int32 (1 lsl 40)]',
        "not text in UTF-8": '["\\255", Int 1]',
    }
    found = messages(isarek, [f'Npz.save "old" {arrays}' for arrays in cases.values()])
    assert [text for text, cause in zip(found, cases, strict=True) if cause not in text] == []
    assert (isarek.folder / "old").read_text() == "kept"
