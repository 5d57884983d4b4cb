"""What Display, and a vector as a cell's result, send to a notebook."""

import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from clients import Kernel, parent_of
from PIL import Image, ImageSequence

SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = "<b onclick='x'>&\"$1$"


@pytest.fixture(scope="module")
def kernel(_kernelspec):
    with Kernel() as kernel:
        yield kernel


def outputs(kernel, code, kind="display_data"):
    exchange = kernel.execute(code)
    assert exchange.reply["status"] == "ok", exchange.reply
    # What a program shows has an id, and the answers to its phrases have none.
    bundles = [
        content["data"] for content in exchange.contents(kind) if kind != "display_data" or "transient" in content
    ]
    assert all(bundle["text/plain"] for bundle in bundles)
    return bundles


def shown(kernel, code):
    (bundle,) = outputs(kernel, code)
    return bundle


def decode(bundle):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(bundle["image/png"]))).convert("RGB")).astype(int)


def pixels(bundle):
    """One for each element, which must fill a whole square where the picture is enlarged."""
    width, height = map(int, re.search(r"<image (\d+) x (\d+)", bundle["text/plain"]).groups())
    whole = decode(bundle)
    side = len(whole) // height
    own = whole[::side, ::side]
    assert own.shape == (height, width, 3)
    np.testing.assert_array_equal(own.repeat(side, 0).repeat(side, 1), whole)
    return own


def cells(bundle):
    return [[cell.text or "" for cell in row] for row in ElementTree.fromstring(bundle["text/html"]).iter("tr")]


def labels(bundle):
    return [text.text for text in ElementTree.fromstring(bundle["image/svg+xml"]).iter(f"{SVG}text")]


def marks(bundle):
    """The outline of the last thing drawn."""
    return list(ElementTree.fromstring(bundle["image/svg+xml"]).iter(f"{SVG}path"))[-1].get("d")


def points(outline):
    return np.array(re.findall(r"[ML]([\d.]+) ([\d.]+)", outline), float)


def test_image_has_one_pixel_an_element(kernel):
    code = """Display.image ~cmap:"grey" ~range:(0.0, 255.0) ~width:3
                (Vector.of_list Float32 [0.0; 17.0; 255.0; -9.0; infinity; nan])"""
    bundle = shown(kernel, code)
    assert pixels(bundle).tolist() == [[[0] * 3, [17] * 3, [255] * 3], [[0] * 3, [255] * 3, [255, 0, 255]]]
    assert bundle["text/plain"] == "<image 3 x 2, from -9 to 255, 1 NaN, 1 infinite>"


@pytest.mark.parametrize("name", ["viridis", "magma", "inferno", "plasma", "grey"])
def test_colour_map_grows_lighter_and_lacks_the_colour_of_nan(kernel, name):
    ramp = "Vector.init Float64 65 (fun i -> if i = 64 then nan else float (i - 32) *. 5e306)"
    *colours, nan = pixels(shown(kernel, f'Display.image ~cmap:"{name}" ~width:65 ({ramp})'))[0]
    assert (np.diff((np.array(colours) / 255) ** 2.2 @ [0.2126, 0.7152, 0.0722]) > 0).all()
    assert np.linalg.norm(colours - nan, axis=1).min() > 50


def test_pictures_take_their_size_from_the_shape(kernel):
    image, rgb, painted = outputs(
        kernel,
        """let v = Vector.init Int32 24 Int32.of_int;;
           Display.image (Vector.reshape v [4; 6]);
           Display.rgb (Vector.reshape (Vector.init UInt8 24 Fun.id) [2; 4; 3]);
           Display.image (Display.to_rgb ~width:6 v)""",
    )
    assert pixels(image).shape == (4, 6, 3)
    np.testing.assert_array_equal(pixels(rgb), np.arange(24).reshape(2, 4, 3))
    np.testing.assert_array_equal(pixels(painted), pixels(image))


def test_only_a_small_picture_is_enlarged(kernel):
    code = "List.iter (fun size -> Display.image (Vector.create Int32 size)) [4, 4; 1, 100; 200, 300]"
    assert [decode(bundle).shape[:2] for bundle in outputs(kernel, code)] == [(256, 256), (10, 1000), (200, 300)]


def test_a_picture_of_many_colours_keeps_them_all(kernel):
    bundle = shown(kernel, "Display.rgb ~width:20 (Vector.init UInt8 1200 (fun i -> i * i / 7 mod 256))")
    np.testing.assert_array_equal(pixels(bundle).ravel(), np.arange(1200) ** 2 // 7 % 256)


def test_a_title_and_a_colour_bar_frame_the_picture(kernel):
    bundle = shown(kernel, f"Display.image ~title:{{|{HOSTILE}|}} ~colorbar:true (Vector.init Float32 9 float)")
    assert labels(bundle) == [HOSTILE, *"012345678"]
    svg = ElementTree.fromstring(bundle["image/svg+xml"])
    assert svg.find(f"{SVG}image").get("href") == "data:image/png;base64," + bundle["image/png"]
    stops = [stop.get("stop-color") for stop in svg.iter(f"{SVG}stop")]
    assert [stops[0], stops[-1]] == ["#" + bytes(pixels(bundle)[at, at].tolist()).hex() for at in (0, 2)]


def test_animation_is_saved_as_a_gif(isarek):
    code = """Display.animate ~save:"grey.gif" ~cmap:"grey" ~range:(0.0, 255.0) ~width:2 ~frames:3 (fun i ->
                Vector.of_list Float32 [1.0; float (100 + i)]);
              Display.animate ~save:"rgb.GIF" ~frames:1 (fun _ ->
                let channel i = [| i / 96; i / 3 mod 32; 9 |].(i mod 3) * 8 in
                Vector.reshape (Vector.init UInt8 3072 channel) [32; 32; 3])"""
    assert isarek.output(code) == "grey.gif\nrgb.GIF\n"
    with Image.open(isarek.folder / "grey.gif") as film:
        assert film.info["loop"] == 0
        frames = [(np.asarray(f.convert("L")).tolist(), f.info["duration"]) for f in ImageSequence.Iterator(film)]
    assert frames == [([[1, 100]], 30), ([[1, 101]], 40), ([[1, 102]], 30)]
    with Image.open(isarek.folder / "rgb.GIF") as film:
        assert np.abs(np.asarray(film.convert("RGB"))[:, :, 0] - 8 * np.arange(32)[:, None]).max() <= 16


@pytest.mark.parametrize(("frame", "cause"), [("(2, 2 + i)", "frame 1 differs in size"), ("(2, 2 / (1 - i))", "zero")])
def test_a_film_that_fails_leaves_the_old_file(isarek, frame, cause):
    (isarek.folder / "a.gif").write_text("old")
    assert cause in isarek.error(f'Display.animate ~save:"a.gif" ~frames:2 (fun i -> Vector.create Int32 {frame})')
    assert {path.name for path in isarek.folder.iterdir()} == {"a.gif", "main.ml"}
    assert (isarek.folder / "a.gif").read_text() == "old"


def test_animation_updates_one_output_and_widens_its_range(kernel):
    code = 'Display.animate ~cmap:"grey" ~width:2 ~frames:3 (fun i -> Vector.of_list Float32 [0.0; float (5 - i)])'
    exchange = kernel.execute(code)
    (first,), updates = exchange.contents("display_data"), exchange.contents("update_display_data")
    assert [update["transient"] for update in updates] == [first["transient"]] * 2
    assert [pixels(frame["data"])[0, 1, 0] for frame in [first, *updates]] == [255, 204, 153]


def test_animation_can_be_interrupted(kernel):
    request = kernel.begin("Display.animate ~fps:1 ~frames:1000 (fun _ -> Vector.create Float32 (2, 2))")
    kernel.await_published(lambda message: parent_of(message) == request and "data" in message["content"])
    kernel.manager.interrupt_kernel()
    assert kernel.finish(request).reply["status"] == "error"


@pytest.mark.parametrize("x", ["", "~x:(Vector.init Float32 1_000_000 (fun i -> sin (float i)))"])
def test_plot_of_a_million_points_keeps_its_peaks(kernel, x):
    spikes = "Vector.init Float32 1_000_000 (function 333_333 -> 1.0 | 777_777 -> -1.0 | _ -> 0.0)"
    bundle = shown(kernel, f"Display.plot {x} ({spikes})")
    assert len(bundle["image/svg+xml"]) < 300_000
    top, middle, bottom = np.unique(points(marks(bundle))[:, 1])
    assert middle - top == pytest.approx(bottom - middle, abs=0.2)
    assert {"-1.0", "0", "1.0"} <= set(labels(bundle))


def test_plot_leaves_a_gap_at_nan(kernel):
    bundle = shown(kernel, "Display.plot (Vector.init Float32 100 (fun i -> if i = 50 then nan else 1.0))")
    assert marks(bundle).count("M") == 2 and len(points(marks(bundle))) == 99


@pytest.mark.parametrize(
    "values", ["", "1.0", "nan; infinity", "-1.7e308; 1.7e308", "0.0; 5e-324", "1e15; 1e15 +. 0.125", "max_float"]
)
def test_charts_of_awkward_ranges_are_well_formed(kernel, values):
    code = f"""let v = Vector.of_list Float64 [{values}] in
               [false; true] |> List.iter (fun log ->
                 Display.plot ~log_x:log ~log_y:log v; Display.scatter ~log_x:log ~equal:true v v;
                 Display.histogram ~log_x:log ~log_y:log v;
                 Display.bars ~log_y:log (List.map (fun x -> "", x) (0.0 :: List.filter Float.is_finite [{values}])))"""
    bundles = outputs(kernel, code)
    assert len(bundles) == 8
    for bundle in bundles:
        assert not re.search(r"nan|inf", bundle["image/svg+xml"])


def test_logarithmic_axes_straighten_a_power_and_skip_zero(kernel):
    code = """Display.plot ~log_x:true ~log_y:true ~xlabel:"size" ~ylabel:"time"
                (Vector.init Float64 101 (fun i -> float (i * i)))"""
    bundle = shown(kernel, code)
    x, y = points(marks(bundle)).T
    assert len(x) == 100 and np.corrcoef(x, y)[0, 1] < -0.99999
    assert " ".join(labels(bundle)) == "1 2 5 10 20 50 100 1 10 100 1000 10000 size time"
    assert "time (logarithmic): from 1 to 10000, 1 not positive" in bundle["text/plain"]


def test_equal_scales_keep_a_square_square(kernel):
    bundle = shown(kernel, "let v = Vector.of_list Float32 [0.0; 3.0] in Display.scatter ~equal:true v v")
    width, height = np.ptp(points(marks(bundle)), axis=0)
    assert width == pytest.approx(height, abs=0.2)


def test_a_plot_is_saved_as_it_is_shown(kernel, tmp_path):
    bundle = shown(kernel, f'Display.plot ~save:"{tmp_path}/a.svg" ~title:"\\255é" (Vector.create Int32 3)')
    assert (tmp_path / "a.svg").read_text() == bundle["image/svg+xml"]


def test_bars_are_in_proportion(kernel):
    bundle = shown(kernel, 'Display.bars ["up", 3.0; "none", nan; "down", -1.5]')
    up, down = (float(base) - float(end) for base, end in re.findall(r"M\S+ ([\d.]+)V([\d.]+)", marks(bundle)))
    assert up == pytest.approx(-2 * down, abs=0.3) and up > 100
    assert labels(bundle)[-6:] == ["up", "none", "down", "3", "nan", "-1.5"]
    assert [line.count("█") for line in bundle["text/plain"].splitlines()] == [0, 40, 0, 20]


def test_markup_is_passed_on(kernel):
    code = r'Display.html "<b>\027</b>"; Display.markdown "# a\nb"; Display.latex "x^2"; Display.latex "so $y$"'
    assert outputs(kernel, code) == [
        {"text/html": "<b>\x1b</b>", "text/plain": "<b> </b>"},
        {"text/markdown": "# a\nb", "text/plain": "# a\nb"},
        {"text/latex": "$$x^2$$", "text/plain": "x^2"},
        {"text/latex": "so $y$", "text/plain": "so $y$"},
    ]


def test_histogram_counts(kernel):
    integers, floats = outputs(
        kernel,
        """Display.histogram (Vector.of_list Int32 [-1l; 1l; 1l; 2l]);
           Display.histogram ~bins:2 ~range:(0.0, 1.0) (Vector.of_list Float32 [0.0; 0.5; 1.0; 2.0; nan])""",
    )
    assert re.findall(r"^ *(\S+) +(\d+)", integers["text/plain"], re.M) == [
        ("-1", "1"),
        ("0", "0"),
        ("1", "2"),
        ("2", "1"),
    ]
    assert marks(integers).count("z") == 3
    assert re.findall(r"^ *(\S+) +(\d+)", floats["text/plain"], re.M) == [("0", "1"), ("0.5", "2")]
    assert "1 NaN, 1 outside the range" in floats["text/plain"]


def test_tables_follow_shapes_and_fields(kernel):
    cube, records, long = outputs(
        kernel,
        """type mark = Blank | Dot of float32 * int32 [@@sarek.type]
           type spot = { seen : bool; mark : mark } [@@sarek.type];;
           Display.table (Vector.reshape (Vector.init UInt8 4 Fun.id) [2; 1; 2]);
           Display.table
             (Vector.of_list spot_custom [{ seen = true; mark = Dot (0.1, 2l) }; { seen = false; mark = Blank }]);
           Display.table ~rows:2 (Vector.init Int64 9 (fun i -> Int64.sub Int64.max_int (Int64.of_int i)))""",
    )
    assert cells(cube) == [["", "0", "1"], ["0, 0", "0", "1"], ["1, 0", "2", "3"]]
    assert cells(records) == [["", "seen", "mark"], ["0", "true", "Dot (0.1, 2)"], ["1", "false", "Blank"]]
    assert cells(long) == [["", "int64"], ["0", str(2**63 - 1)], ["…", "…"], ["8", str(2**63 - 9)]]


def test_a_vector_as_a_result_shows_its_ends_and_range(kernel):
    code = "let v = Vector.create Float32 10_000_000 in v.(5000) <- -2.5; v.(7000) <- nan; v.(9_999_999) <- 8.0; v"
    (bundle,) = outputs(kernel, code, "execute_result")
    assert "float32 vector, 10000000 elements, from -2.5 to 8, 1 NaN" in bundle["text/html"]
    indices, values = cells(bundle)
    assert (indices[0], indices[-1], values[0], values[-1]) == ("0", "9999999", "0", "8")


def test_users_text_stays_text(kernel):
    table, lines, histogram, bars = outputs(
        kernel,
        f"""let text = {{|{HOSTILE}|}} and v = Vector.create Float32 2;;
            Display.rows ~title:text [text] [["\\027[2J" ^ text]];
            Display.lines ~title:text ~xlabel:text ~ylabel:text [(text, v)];
            Display.histogram ~title:text v;
            Display.bars [(text, 1.0)]""",
    )
    assert cells(table) == [[HOSTILE], [" [2J" + HOSTILE]] and "\x1b" not in table["text/plain"]
    assert [labels(chart).count(HOSTILE) for chart in (lines, histogram, bars)] == [4, 1, 1]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("Display.image (Vector.create Float32 10)", "give ~width"),
        ("Display.image ~width:3 (Vector.create Float32 10)", "the width 3 does not divide the vector's length, 10"),
        ("Display.image ~width:0 (Vector.create Float32 10)", "must be positive"),
        ("Display.image (Vector.create Float32 0)", "empty"),
        ("Display.image (Vector.create UInt8 (8192, 8192))", "the limit is 33554432"),
        ('Display.image ~cmap:"jet" (Vector.create Float32 4)', "viridis"),
        ("Display.image ~range:(1.0, 1.0) (Vector.create Float32 4)", "ascending"),
        ("Display.rgb ~width:1 (Vector.create UInt8 4)", "3 bytes a pixel"),
        ("Display.plot ~x:(Vector.create Int32 3) (Vector.create Float32 4)", "x has 3 elements, but y has 4"),
        ('Display.lines ["a", Vector.create Int32 3; "b", Vector.create Int32 4]', r"\"b\" has 4 elements, but"),
        ("type r = { x : int32 } [@@sarek.type];; Display.plot (Vector.create r_custom 1)", "numbers, not of r"),
        ("Display.histogram ~bins:1_000_000 (Vector.create Float32 4)", "limit of 4096"),
        ("Display.histogram ~log_x:true ~range:(0.0, 1.0) (Vector.create Float32 4)", "must be positive"),
        ('Display.plot ~save:"a.png" (Vector.create Float32 4)', "ends in .svg"),
        ('Display.animate ~save:"a.mp4" ~frames:1 (fun _ -> Vector.create Float32 4)', "ends in .gif"),
        ('let rec ring = ("a", 1.0) :: ring in Display.bars ring', "limit of 256 bars"),
        ('Display.rows ["a"] [["b"; "c"]]', "row 1 has 2 cells"),
    ],
)
def test_a_wrong_call_names_its_cause(isarek, code, cause):
    message = isarek.error(code)
    assert "Invalid_argument" in message and cause in message
