"""Image against Pillow, in both directions and on files that are bad; and pictures with channels in Display.image."""

import io

import numpy as np
from PIL import Image, ImageOps
from test_archives import messages
from test_files import over_white, png_bytes

NOISE = Image.fromarray(np.random.default_rng(2).integers(0, 256, (13, 21, 4), "u1"))
SMOOTH = NOISE.convert("RGB").resize((84, 52), Image.Resampling.BICUBIC)


def encoded(image, format, **options):
    stream = io.BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


def loaded(isarek, files, labels=""):
    """The samples of each file. All are called .JPG, since the content decides."""
    for number, contents in enumerate(files):
        (isarek.folder / f"{number}.JPG").write_bytes(contents)
    isarek.output(";".join(f'Npy.save "{n}.npy" (Image.load {labels} Int32 "{n}.JPG")' for n in range(len(files))))
    return [np.load(isarek.folder / f"{number}.npy").tolist() for number in range(len(files))]


def test_a_png_keeps_its_channels_and_samples(isarek):
    images = [NOISE.convert(mode) for mode in ["RGBA", "RGB", "LA", "L", "1"]]
    images.append(Image.fromarray(np.asarray(images[3]).astype("u2") * 251))
    cases = {encoded(image, "PNG"): np.asarray(image).tolist() for image in images}
    palette = images[1].quantize(11)
    cases[encoded(palette, "PNG")] = np.asarray(palette.convert("RGB")).tolist()
    palette.info["transparency"] = bytes(range(0, 250, 25))
    cases[encoded(palette, "PNG")] = np.asarray(palette.convert("RGBA")).tolist()
    cases[png_bytes(2, 1, b"\0\x70", depth=2, tRNS=b"\0\1")] = [[1, 3]]
    cases[png_bytes(2, 1, b"\0\xf3", depth=4, gAMA=b"\0\0\xb1\x8f")] = [[15, 3]]
    cases[png_bytes(1, 1, bytes([0, 1, 2, 3, 4, 5, 6]), depth=16, colour_type=2)] = [[[0x102, 0x304, 0x506]]]
    cases[png_bytes(2, 2, bytes([0, 0x10, 0, 0x20, 0, 0x34]), interlace=1, depth=4)] = [[1, 2], [3, 4]]
    assert loaded(isarek, cases) == list(cases.values())


def test_a_jpeg_has_pillows_colours(isarek):
    inks = NOISE.resize(SMOOTH.size).tobytes()
    files = [encoded(SMOOTH, "JPEG"), encoded(SMOOTH, "JPEG", progressive=True), encoded(SMOOTH.convert("L"), "JPEG")]
    files += [encoded(Image.frombytes("CMYK", SMOOTH.size, inks), "JPEG"), files[0] + b"a film that follows"]
    for contents, samples in zip(files, loaded(isarek, files), strict=True):
        image = Image.open(io.BytesIO(contents))
        expected = np.asarray(image.convert("RGB") if image.mode == "CMYK" else image, int)
        np.testing.assert_allclose(samples, expected, atol=2, strict=True)


def test_a_photograph_is_set_upright(isarek):
    files = []
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif.endian, exif[0x10F], exif[0x112] = "<>"[orientation % 2], "maker", orientation
        files += [encoded(NOISE.convert("L"), "JPEG", exif=exif), encoded(NOISE, "PNG", exif=exif)]
    images = [Image.open(io.BytesIO(contents)) for contents in files]
    for samples, image in zip(loaded(isarek, files), images, strict=True):
        np.testing.assert_allclose(samples, np.asarray(ImageOps.exif_transpose(image), int), atol=2, strict=True)
    assert loaded(isarek, files[-1:], "~upright:false") == [np.asarray(NOISE).tolist()]


def test_pillow_reads_what_is_saved(isarek):
    arrays = {f"{mode}.png": np.asarray(NOISE.convert(mode)) for mode in ["RGBA", "RGB", "LA", "L", "1"]}
    arrays |= {
        "16.PNG": arrays["L.png"] * np.uint16(251),
        "RGB.JPG": np.asarray(SMOOTH),
        "L.jpeg": np.asarray(SMOOTH)[..., 0],
    }
    kinds, code = {"uint8": "UInt8", "uint16": "UInt16", "bool": "Bool"}, ""
    for name, array in arrays.items():
        np.save(
            isarek.folder / f"{name}.npy", np.ascontiguousarray(array[::-1]) > 0 if array.dtype == bool else array[::-1]
        )
        code += f"""let v = Npy.load {kinds[array.dtype.name]} "{name}.npy";;
            Image.save "{name}" (Vector.slice ~step:(-1) v {len(array) - 1} {len(array)});;"""
    isarek.output(code)
    for name, array in arrays.items():
        image = Image.open(isarek.folder / name)
        is_lossy = "png" not in name.lower()
        assert image.format == ("JPEG" if is_lossy else "PNG") and np.asarray(image).dtype == array.dtype
        np.testing.assert_allclose(np.asarray(image).astype(int), array.astype(int), atol=20 * is_lossy, strict=True)


def test_bad_pictures_name_the_file_and_the_cause(isarek):
    jpeg = encoded(SMOOTH, "JPEG")
    cases = [
        (jpeg[:-200], "truncated"),
        (encoded(SMOOTH, "JPEG", progressive=True)[:-200], "truncated"),
        (jpeg[:-200] + jpeg[-2:], "damaged"),
        (jpeg.replace(bytes([8, 0, 52, 0, 84]), bytes([8, 200, 0, 200, 0])), "the limit is 268435456"),
        (jpeg.replace(bytes([8, 0, 52, 0, 84]), bytes([12, 0, 52, 0, 84])), "cannot be read"),
        (encoded(NOISE, "PNG")[:-100], "truncated"),
        (png_bytes(100000, 100000, b""), "the limit is 268435456"),
        (png_bytes(1, 1, b"\0\1\0", depth=16), "is 256, which does not fit uint8"),
        (encoded(NOISE, "GIF"), "but GIF"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "but WebP"),
        (b"<html>", "not a PNG or JPEG"),
    ]
    for number, (contents, _) in enumerate(cases):
        (isarek.folder / f"{number}.png").write_bytes(contents)
    found = messages(isarek, [f'Image.load UInt8 "{number}.png"' for number in range(len(cases))])
    for number, (text, (_, cause)) in enumerate(zip(found, cases, strict=True)):
        assert text.startswith(f"{number}.png: ") and cause in text


def test_what_is_no_picture_is_not_saved(isarek):
    cases = {
        '"a.gif" (Vector.create UInt8 (2, 2))': "must end in",
        '"a.png" (Vector.create UInt8 4)': "but this has (4",
        '"a.png" (Vector.create UInt8 (3, 8, 8))': "1 to 4 channels",
        '"a.png" (Vector.create Float32 (2, 2))': "Parallel.map_to UInt8",
        '"a.jpg" (Vector.create UInt8 (2, 2, 4))': "no alpha",
        '"a.jpg" (Vector.create UInt16 (2, 2))': "save a PNG",
        '"a.jpg" (Vector.create UInt8 (1, 70000))': "at most 65500",
        '~quality:0 "a.jpg" (Vector.create UInt8 (2, 2))': "from 1 to 100",
    }
    found = messages(isarek, [f"Image.save {arguments}" for arguments in cases])
    assert [text for text, cause in zip(found, cases.values(), strict=True) if cause not in text] == []
    assert not list(isarek.folder.glob("a.*"))


def test_channels_are_shown_as_colours(isarek):
    rgba = np.asarray(NOISE)
    floats = rgba[..., :3] / 255
    floats[0, 0] = -3, 7, np.nan
    clipped = np.round(255 * np.nan_to_num(floats).clip(0, 1))
    cases = [
        ("(Npy.load UInt8", rgba, over_white(rgba)),
        ("(Npy.load UInt8", rgba[..., 2:], over_white(rgba[..., [2, 2, 2, 3]])),
        ("(Npy.load UInt16", rgba * np.uint16(257), over_white(rgba)),
        ("(Npy.load Float32", floats, clipped),
        ("~range:(0., 255.) (Npy.load Float64", rgba[..., :3], rgba[..., :3]),
    ]
    for number, (_, array, _) in enumerate(cases):
        np.save(isarek.folder / f"{number}.npy", array)
    calls = [f'Display.image {start} "{number}.npy")' for number, (start, _, _) in enumerate(cases)]
    result = isarek.run(";".join([*calls, 'Display.image (Npy.load Float32 "4.npy")']))
    assert result.stderr.count("far above 1") == 1, result.stderr
    for number, (_, _, expected) in enumerate(cases, 1):
        np.testing.assert_array_equal(Image.open(isarek.folder / f"isarek-{number}.png").convert("RGB"), expected)
