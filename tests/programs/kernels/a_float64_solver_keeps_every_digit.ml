(* Jacobi's iteration for Poisson's equation, with the constants, conversions and divisions that such a solver has. *)
let n = 16
let h = 1.0 /. float (n - 1)

let%kernel relax (u : float64 vector) (next : float64 vector) =
  let x = global_idx_x and y = global_idx_y in
  if x > 0 && y > 0 && x < n - 1 && y < n - 1 then begin
    let source = 19.739208802178716 *. sin (Float.pi *. float x *. h) *. sin (Float.pi *. float y /. float (n - 1)) in
    let around = u.(y - 1, x) +. u.(y + 1, x) +. u.(y, x - 1) +. u.(y, x + 1) in
    let settled = (around /. (h *. h) +. source) /. (4.0 /. (h *. h)) in
    next.(y, x) <- 0.1 *. u.(y, x) +. sqrt 0.81 *. settled
  end

let solve device =
  let u = Vector.create Float64 (n, n) and next = Vector.create Float64 (n, n) in
  for _ = 1 to 20 do
    relax ~device ~threads:(n, n) u next;
    relax ~device ~threads:(n, n) next u
  done;
  u

let () =
  let u = solve (Device.get_default ()) in
  Printf.printf "%.6f %b\n" u.(8, 8) (u = solve (Device.get_device_by_backend "interpreter"))

(* stdout {|
0.544201 true
|} *)
