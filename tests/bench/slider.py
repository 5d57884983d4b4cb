"""The time of a frame while a slider zooms the README's Mandelbrot: from a page's update to the picture's arrival."""

import base64
import io

import numpy as np
from notebook_kernels import started
from peers import Isarek, best_of, clock

DRAG = [1.0 + step / 4 for step in range(1, 13)]
ISAREK_CELL = """
let%kernel mandelbrot (picture : float64 vector) (zoom : float64) =
  let column = get_global_id 0 and row = get_global_id 1 and step = 7.4e-6 /. zoom in
  let cx = -0.745142 +. step *. float (column - 420) and cy = 0.112498 -. step *. float (row - 180) in
  let rec escape n x y =
    let r = x *. x +. y *. y in
    if r > 256.0 then float n -. log2 (log r)
    else if n = 1000 then 1000.0
    else escape (n + 1) (x *. x -. y *. y +. cx) (2.0 *. x *. y +. cy) in
  picture.(row, column) <- log (escape 0 0.0 0.0)

let picture = Vector.create Float64 (360, 840)
let () = Display.interact (fun ui ->
  mandelbrot ~threads:(840, 360) picture (Ui.float ui "zoom" (1.0, 10.0));
  Display.image ~cmap:"magma" ~range:(3.4, 6.9) picture)
"""
# As fast as Python is usually made: no figure is drawn, and the PNG has a palette and zlib's fastest level.
PYTHON_CELL = """
import io, math, ipywidgets, matplotlib, numba, numpy as np, PIL.Image
from IPython.display import Image, display

@numba.njit(parallel=True)
def mandelbrot(picture, zoom):
    step = 7.4e-6 / zoom
    for row in numba.prange(360):
        for column in range(840):
            cx, cy = -0.745142 + step * (column - 420), 0.112498 - step * (row - 180)
            n, x, y = 0, 0.0, 0.0
            while x * x + y * y <= 256.0 and n < 1000:
                n, x, y = n + 1, x * x - y * y + cx, 2.0 * x * y + cy
            r = x * x + y * y
            value = math.log(n - math.log2(math.log(r)) if r > 256.0 else 1000.0)
            picture[row, column] = min(max((value - 3.4) / 3.5, 0.0), 1.0) * 255 + 0.5

picture = np.empty((360, 840), np.uint8)
palette = matplotlib.colormaps["magma"](np.arange(256), bytes=True)[:, :3].tobytes()

@ipywidgets.interact(zoom=ipywidgets.FloatSlider(1.0, min=1.0, max=10.0))
def show(zoom):
    mandelbrot(picture, zoom)
    image, file = PIL.Image.fromarray(picture), io.BytesIO()
    image.putpalette(palette)
    image.save(file, "png", compress_level=1)
    display(Image(file.getvalue()))
"""


def contents_until_idle(client, request):
    while True:
        message = client.get_iopub_msg(timeout=120)
        if message["parent_header"].get("msg_id") == request:
            if message["content"].get("execution_state") == "idle":
                return
            yield message["content"]


def move(client, slider, zoom):
    """The picture that follows, in base64. It comes as a display, or among the outputs of an Output widget."""
    update = {"method": "update", "state": {"value": zoom}, "buffer_paths": []}
    request = client.session.msg("comm_msg", {"comm_id": slider, "data": update})
    client.shell_channel.send(request)
    shown = [content.get("data", {}) for content in contents_until_idle(client, request["msg_id"])]
    shown += [output.get("data", {}) for data in shown for output in data.get("state", {}).get("outputs", [])]
    return next(data["image/png"] for data in shown if "image/png" in data)


def check(png, zoom):
    """Against NumPy, on every twelfth pixel. Near the set's edge, rounding alone changes a few."""
    import matplotlib
    import PIL.Image

    rows, columns = np.mgrid[0:360:12, 0:840:12]
    c = -0.745142 + 0.112498j + 7.4e-6 / zoom * (columns - 420 - 1j * (rows - 180))
    z, times = np.zeros_like(c), np.full(c.shape, 1000.0)
    for n in range(1000):
        escapes = abs(z) > 16
        times[escapes] = n - np.log2(np.log(abs(z[escapes]) ** 2))
        z = np.where(times < 1000, 0, z * z + c)
    expected = matplotlib.colormaps["magma"]((np.log(times) - 3.4) / 3.5, bytes=True)[..., :3]
    pixels = np.asarray(PIL.Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB"), int)
    if np.mean(abs(pixels[::12, ::12] - expected).max(axis=2) > 12) > 0.03:
        raise ValueError("the picture is wrong")


def frame(peer, seconds):
    """The mean over a drag."""
    with started(peer) as (client, _, _):
        contents = contents_until_idle(client, client.execute(ISAREK_CELL if isinstance(peer, Isarek) else PYTHON_CELL))
        models = {each["data"]["state"]["_model_name"]: each["comm_id"] for each in contents if "target_name" in each}
        slider = models["FloatSliderModel"]
        check(move(client, slider, DRAG[-1]), DRAG[-1])
        best = best_of(lambda: clock(lambda: [move(client, slider, zoom) for zoom in DRAG]), seconds)
    yield best / len(DRAG)
